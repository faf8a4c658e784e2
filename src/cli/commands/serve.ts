import { once } from "node:events";
import { badInput } from "../../base/errors.ts";
import { ensureDeviceToken } from "../../home/config.ts";
import { parseUserHeader } from "../../server/http/access.ts";
import { Clients } from "../../server/http/clients.ts";
import { parseListen, startServer } from "../../server/server.ts";
import { DATABASE_FLAG, databaseLocation, describeDatabase, openDatabase } from "../../server/store/open.ts";
import { enrolToken } from "../../server/store/tokens.ts";
import { isLoopback, serverBase } from "../../share/address.ts";
import { DEFAULT_LISTEN } from "../../share/protocol.ts";
import { chooseServer, claimAddress } from "../../share/target.ts";
import { defineCommand } from "../command.ts";

export default defineCommand({
  group: "Sharing",
  summary: "Host shared sessions",
  description:
    "It needs no set-up: your own device token is enrolled, and shares are kept in an SQLite file. " +
    'Others upload with a token from "trec admin token add", through a TLS proxy. ' +
    "The address goes to stdout once it is ready, and one JSON line a request to stderr.",
  flags: {
    listen: { type: "string", value: "HOST:PORT", default: DEFAULT_LISTEN, help: "Where to listen; port 0 picks one" },
    database: DATABASE_FLAG,
    publicUrl: { type: "string", value: "URL", help: "The address that links start with, such as a proxy's" },
    quotaMb: { type: "integer", min: 1, default: 2048, help: "How many MiB the shares of one token may take" },
    rateLimit: {
      type: "integer",
      min: 1,
      default: 6000,
      help: "Requests a minute from one token, or one reader's address",
    },
    trustProxy: {
      type: "string",
      value: "RANGES",
      default: "private",
      help: 'Whose X-Forwarded-For to believe: addresses and CIDR ranges with commas between, "private" or "none"',
    },
    membersOnly: { type: "boolean", help: "Make every share private" },
    userHeader: {
      type: "string",
      value: "NAME",
      help: "The header in which a sign-in proxy names a member. The proxy must be on loopback or listed in --trust-proxy",
    },
  },
  examples: ["trec serve", "trec serve --database postgres:///trec --public-url https://trec.example.com"],
  async run({ listen, quotaMb, rateLimit, trustProxy, membersOnly, ...input }, context) {
    const address = parseListen(listen);
    const clients = new Clients(trustProxy);
    const userHeader = input.userHeader === undefined ? undefined : parseUserHeader(input.userHeader);
    if (userHeader && trustProxy.trim().toLowerCase() === "none") {
      throw badInput("usage", "--user-header needs a trusted proxy.", "Give the proxy's address in --trust-proxy.");
    }
    const publicUrl = input.publicUrl === undefined ? undefined : serverBase(input.publicUrl);
    const location = databaseLocation(input.database);
    const signal = context.interruption();
    const token = ensureDeviceToken();
    const database = await openDatabase(location);
    try {
      await enrolToken(database.queries, token, "device");
      // The log is buffered up to 1 MB and then dropped, so a blocked or closed stderr cannot stop the server.
      process.stderr.on("error", () => {});
      const log = (fields: object) => {
        if (process.stderr.writableLength > 1e6) return;
        process.stderr.write(`${JSON.stringify({ time: new Date().toISOString(), ...fields })}\n`);
      };
      const limits = { quotaBytes: quotaMb * 2 ** 20, requestsPerMinute: rateLimit };
      const options = { ...address, ...limits, clients, membersOnly, userHeader, publicUrl, log };
      const { url, close } = await startServer(database, options);
      if (isLoopback(url)) claimAddress(url);
      if (publicUrl) claimAddress(publicUrl);
      const stored = describeDatabase(location);
      const flag = url === chooseServer() ? "" : ` --server ${url}`;
      const next = isLoopback(url) ? `\nShare a session with: trec share${flag}` : "";
      const text = `Listening on ${url}, with shares in ${stored}${next}`;
      context.result({ url, publicUrl: publicUrl ?? null, database: stored, pid: process.pid }, text);
      if (!signal.aborted) await once(signal, "abort");
      await close();
    } finally {
      await database.close();
    }
  },
});
