/** How a command reaches sessions: through their keepers, or over SSH. */

import { callingAgent } from "../agents/terminals/caller.ts";
import { asAgent } from "../control/as-agent.ts";
import type { Caller } from "../control/caller.ts";
import { namedSessions } from "../control/named-sessions.ts";

export const NAME_ARGUMENT = { help: "The session" } as const;

export const SSH_FLAG = {
  type: "string",
  value: "[USER@]HOST",
  help: "Work on that machine's sessions, through ssh and the trec installed there",
} as const;

type Use<T> = (call: Caller) => Promise<T>;

export async function withCaller<T>(ssh: string | undefined, local: Caller, use: Use<T>): Promise<T> {
  if (ssh === undefined) return use(asAgent(local, callingAgent()));
  const { call, close } = (await import("../control/ssh.ts")).connectSsh(ssh);
  return use(call).finally(close);
}

export const withSessions = <T>(ssh: string | undefined, use: Use<T>) => withCaller(ssh, namedSessions, use);
