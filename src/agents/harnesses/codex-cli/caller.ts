import type { HarnessCaller } from "../../identity.ts";
import { fields } from "../../import/fields.ts";

export const caller: HarnessCaller = {
  sandboxVariables: ["CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_SANDBOX"],
  mcp: {
    ids: (meta) => ({
      sessionIds: [fields(meta["x-codex-turn-metadata"]).session_id, meta.threadId],
      callId: meta.callId,
    }),
    hookCallField: "tool_use_id",
  },
};
