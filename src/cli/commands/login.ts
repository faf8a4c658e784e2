import { badInput, cannotRun } from "../../base/errors.ts";
import { minute } from "../../base/table.ts";
import { chooseDefaultServer, saveToken } from "../../home/config.ts";
import { requirePrivateRoute, serverBase } from "../../share/address.ts";
import { ShareClient } from "../../share/client.ts";
import { readToken } from "../../share/read-token.ts";
import { chooseServer, chooseTarget } from "../../share/target.ts";
import { type Context, defineCommand } from "../command.ts";

export default defineCommand({
  group: "Sharing",
  summary: "Keep a token for a server, or sign a browser in",
  description:
    "Reads the token from stdin, or asks for it without showing it, and keeps it in config.toml. " +
    "It is only ever sent to that server. No server is contacted now. " +
    "With --browser it uses the token that you have, and prints a one-time link that lets a browser read private shares.",
  flags: {
    server: { type: "string", value: "URL", help: "The server that the token is for; optional with --browser" },
    default: { type: "boolean", help: "Also share to this server when no other is named" },
    browser: { type: "boolean", help: "Print a link that signs a browser in" },
  },
  examples: [
    "trec login --server https://trec.example.com --default",
    "trec login --server URL < token.txt",
    "trec login --browser",
  ],
  async run(input, context) {
    if (input.browser && input.default) {
      throw badInput(
        "usage",
        "--browser and --default do not go together.",
        "Keep the token first, without --browser.",
      );
    }
    if (input.browser) return printSignInLink(input.server, context);
    if (input.server === undefined) {
      throw badInput("usage", "--server is required.", "Give the server that the token is for, or add --browser.");
    }
    const server = serverBase(input.server);
    requirePrivateRoute(server);
    saveToken(server, await readToken(`Token for ${server}: `));
    if (input.default) chooseDefaultServer(server);
    const isDefault = chooseServer() === server;
    const next = isDefault ? "trec share" : `trec share --server ${server}`;
    context.result({ server, default: isDefault }, `Kept the token for ${server}. Share a session with: ${next}`);
  },
});

/** The link is not given to a browser as an argument, which other users of this machine could read. */
async function printSignInLink(server: string | undefined, context: Context): Promise<void> {
  const target = chooseTarget({ server });
  const link = await new ShareClient(target, { patienceMs: 10_000 }).newSignInLink();
  if (!link) {
    const message = `${target.server} is too old for private shares, so there is nothing to sign in to.`;
    throw cannotRun("no_private_shares", message, "Ask its operator to upgrade trec.");
  }
  requirePrivateRoute(link.url);
  if (!context.json) context.notice(`Open this link to sign in. It works once, until ${minute(link.expiresAt)}.`);
  context.result({ server: target.server, ...link }, link.url);
}
