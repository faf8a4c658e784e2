import type { AgentCall } from "../session/observer.ts";
import type { Caller } from "./caller.ts";
import type { Dispatch } from "./rpc/server.ts";

/** Makes each call in the agent's name, so that it is tied to the agent's session. For this machine's sessions only. */
export function asAgent(call: Caller, agent: AgentCall | undefined): Caller {
  return agent ? (method, params, signal) => call(method, { ...params, agent }, signal) : call;
}

/**
 * For a script that an agent runs. The terminals that it starts are not recorded, since a test suite may start
 * thousands, but it may reach a named one that is.
 */
export function asAgentsScript(dispatch: Dispatch, agent: AgentCall | undefined): Dispatch {
  if (!agent) return dispatch;
  return (method, params, signal) => {
    const { session } = (params ?? {}) as { session?: unknown };
    const mayBeRecorded = method === "list" || (typeof session === "string" && !session.startsWith("#"));
    return dispatch(method, mayBeRecorded ? { ...(params as object), agent } : params, signal);
  };
}
