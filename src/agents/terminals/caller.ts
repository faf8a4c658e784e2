/** Tells from the environment which agent runs this command. Every session command loads this, so it reads no file. */

import type { AgentCall } from "../../session/observer.ts";
import { IDENTITIES } from "../harnesses/identities.ts";

/** Undefined outside an agent's session. One agent can run another, so there may be several ids. */
export function callingAgent(): AgentCall | undefined {
  const harnesses = Object.values(IDENTITIES);
  const sessionIds = harnesses.flatMap(({ sessionVariables }) =>
    sessionVariables.flatMap((name) => process.env[name] || []),
  );
  const callId = harnesses.map(({ callVariable = "" }) => process.env[callVariable]).find(Boolean);
  return sessionIds.length > 0 ? { sessionIds, callId } : undefined;
}
