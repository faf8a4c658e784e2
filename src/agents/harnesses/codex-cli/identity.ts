import type { HarnessIdentity } from "../../identity.ts";

export const identity: HarnessIdentity = {
  title: "Codex",
  sessionField: "session_id",
  // In a subagent the thread is its own, and the session is the one that the person started.
  sessionVariables: ["CODEX_SESSION_ID", "CODEX_THREAD_ID"],
  callVariable: "CODEX_TOOL_CALL_ID",
};
