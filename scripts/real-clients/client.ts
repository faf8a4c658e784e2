/** What the scenarios need from an agent's client, and from the API that it speaks. */

import type { HarnessName } from "../../src/agents/harness-names.ts";

/** One response of the mock model. Paths are absolute. `mcp` names a tool of the server `trec`. */
export type Step =
  | { say: string }
  | { mcp: string; input: object }
  | { shell: string }
  | { read: string }
  | { edit: string; oldLine: string; newLine: string };

/** What the mock reports for every response. `input` leaves out `cacheRead`. */
export const RESPONSE_TOKENS = { input: 100, cacheRead: 900, output: 20 };

export type ServerEvent = { type: string } & Record<string, unknown>;

export interface Client {
  harness: HarnessName;
  npmPackage: string;
  /** The command's name, and its file under node_modules. */
  program: string;
  installedAt: string;
  /** Points the client at the mock. Returns its environment. */
  configure(home: string, modelUrl: string): Record<string, string>;
  /** The arguments of one turn with no terminal. */
  turnArguments(prompt: string, options: TurnOptions): string[];
  /** Answers the questions of a first start. Gives the arguments for its own interface, and text that shows it ready. */
  interactive(home: string, project: string): { args: string[]; readyText: string };
  sessionIdIn(stdout: string): string;
  /** The arguments of `trec import` for the session's native file. */
  importArguments(nativePath: string): string[];
  /** The path that the client posts to. */
  endpoint: string;
  /** `id` is new for each response. */
  respond(step: Step, id: string, model: string): ServerEvent[];
}

export interface TurnOptions {
  /** The session to go on with. */
  resume?: string;
  /** Run only the hooks that were approved in the client. */
  approvedHooksOnly?: boolean;
  /** Lets commands write outside the project, as the user's approval of one does. */
  unconfined?: boolean;
}
