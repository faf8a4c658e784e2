import type { HarnessIdentity } from "../../identity.ts";

export const identity: HarnessIdentity = {
  title: "Claude Code",
  sessionField: "session_id",
  sessionVariables: ["CLAUDE_CODE_SESSION_ID"],
};
