/** Adds the calling coding agent to requests, so that a session can note each call for the agent's trace. */

import type { AgentCall } from "../session/observer.ts";
import type { Caller } from "./caller.ts";
import type { Dispatch } from "./rpc/server.ts";

/** An unnamed session's id starts with this, as in `#1`. A session's name cannot. */
export const UNNAMED_PREFIX = "#";

/** Use it only for sessions on this machine, where the agent's trace is. */
export function asAgent(call: Caller, agent: AgentCall | undefined): Caller {
  return agent ? (method, params, signal) => call(method, { ...params, agent }, signal) : call;
}

/**
 * For the driver of a script that an agent runs. Sessions that the script launches are not recorded, because a test
 * suite may launch thousands. So `agent` is added only to calls that may reach a named session, which may be recorded.
 */
export function asAgentsScript(dispatch: Dispatch, agent: AgentCall | undefined): Dispatch {
  if (!agent) return dispatch;
  return (method, params, signal) => {
    const { session } = (params ?? {}) as { session?: unknown };
    const mayBeRecorded = method === "list" || (typeof session === "string" && !session.startsWith(UNNAMED_PREFIX));
    return dispatch(method, mayBeRecorded ? { ...(params as object), agent } : params, signal);
  };
}
