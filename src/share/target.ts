/** Chooses the server to talk to, and the one token that may be sent to it. */

import { badInput, cannotRun } from "../base/errors.ts";
import { ensureDeviceToken, readConfig, saveToken } from "../home/config.ts";
import { serverOrigin } from "../home/config-format.ts";
import { serverBase } from "./address.ts";
import { DEFAULT_LISTEN } from "./protocol.ts";

const DEFAULT_SERVER = `http://${DEFAULT_LISTEN}`;

export interface ServerTarget {
  /** As `serverBase` gives it. */
  server: string;
  token: string;
}

export interface ServerChoice {
  server?: string;
  token?: string;
  /** The server of a link or of an earlier share. `server` overrides it, and it overrides the configured one. */
  implied?: string;
}

export const SERVER_FLAG = {
  type: "string",
  value: "URL",
  help: `The server (default: TREC_SERVER, else config.toml, else ${DEFAULT_SERVER})`,
} as const;

export const TOKEN_FLAG = {
  type: "string",
  value: "T",
  help: 'The token (default: TREC_TOKEN, else the one that "trec login" kept for the server)',
} as const;

const configuredServer = () => process.env.TREC_SERVER || readConfig().server;

export function chooseServer({ server, implied }: ServerChoice = {}): string {
  return serverBase(server ?? implied ?? configuredServer() ?? DEFAULT_SERVER);
}

export function chooseTarget(choice: ServerChoice): ServerTarget {
  const server = chooseServer(choice);
  // TREC_TOKEN goes with the configured server, so a link that points elsewhere does not get it.
  const configured = choice.server === undefined && configuredServer();
  const isElsewhere = configured && serverOrigin(configured) !== serverOrigin(server);
  const token = choice.token ?? ((!isElsewhere && process.env.TREC_TOKEN) || keptToken(server));
  if (token !== undefined) return { server, token: checkToken(token) };
  const hint =
    server === DEFAULT_SERVER && !configuredServer()
      ? `Start a server with "trec serve", or choose one with "trec login --server URL".`
      : `Ask the server's operator for a token, then run "trec login --server ${server}".`;
  throw cannotRun("no_token", `This device has no token for ${server}.`, hint);
}

/** As `chooseTarget`, but creates the device token in case a first `trec serve &` is still starting. */
export function chooseUploadTarget(choice: ServerChoice): ServerTarget {
  const isGiven = choice.token !== undefined || process.env.TREC_TOKEN;
  if (!isGiven && chooseServer(choice) === DEFAULT_SERVER) ensureDeviceToken();
  return chooseTarget(choice);
}

export function checkToken(text: string): string {
  const token = text.trim();
  if (/^[!-~]{1,512}$/.test(token)) return token;
  throw badInput("bad_token", "A token is one word of printable ASCII.", "Check that it was copied whole, and alone.");
}

/** The token in `config.toml` for the server. The device token is used only for addresses of this device's server. */
export function keptToken(server: string): string | undefined {
  const { tokens, deviceToken } = readConfig();
  const origin = serverOrigin(server);
  const numeric = origin.replace(/^http:\/\/localhost(?=:|$)/, "http://127.0.0.1");
  const isOwn = numeric === DEFAULT_SERVER || tokens.get(numeric) === deviceToken;
  return tokens.get(origin) ?? (isOwn ? deviceToken : undefined);
}

/** Notes that this device's own server answers at `server`, unless a token is kept for that address already. */
export function claimAddress(server: string): void {
  if (keptToken(server) === undefined) saveToken(server, ensureDeviceToken());
}
