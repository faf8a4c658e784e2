import type { HarnessIdentity } from "../../identity.ts";

export const identity: HarnessIdentity = {
  title: "Claude Code",
  sessionVariables: ["CLAUDE_CODE_SESSION_ID"],
  sandboxVariables: ["SANDBOX_RUNTIME"],
};
