import type { HarnessCaller } from "../../identity.ts";

export const caller: HarnessCaller = {
  sandboxVariables: ["SANDBOX_RUNTIME"],
  mcp: { ids: (meta) => ({ sessionIds: [], callId: meta["claudecode/toolUseId"] }), hookCallField: "tool_use_id" },
};
