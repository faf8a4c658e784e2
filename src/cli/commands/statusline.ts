import { IDENTITIES } from "../../agents/harnesses/identities.ts";
import { describeStatus, sessionStatus } from "../../agents/spool/session-status.ts";
import { readHookInput } from "../../agents/spool/stdin.ts";
import { logTrouble } from "../../agents/spool/trouble.ts";
import { parseObject } from "../../base/json.ts";
import { defineCommand } from "../command.ts";
import { print } from "../context.ts";

export default defineCommand({
  group: "Agent traces",
  summary: "Say whether a session is recording, live, stuck or shared",
  description: `Claude Code's status line runs this, and names the session on stdin. Without --json it always exits 0.`,
  flags: {
    nativeSessionId: { type: "string", value: "ID", help: "The session, instead of the session_id on stdin" },
    inherit: { type: "boolean", help: "First show the user's own status line, which a project's would hide" },
  },
  examples: ["trec statusline --native-session-id 7c1e9a52-40d3-4b6e-9f10-2a8c5d3e7b41"],
  async run({ nativeSessionId, inherit }, context) {
    const input = nativeSessionId && !inherit ? "" : readHookInput().text;
    if (inherit && !context.json) {
      const { USER_STATUS_LINES } = await import("../../agents/harnesses/user-status-lines.ts");
      for (const run of Object.values(USER_STATUS_LINES)) print(1, run(input));
    }
    const payload = parseObject(input) ?? {};
    const sentIds = Object.values(IDENTITIES).map(({ sessionField = "" }) => payload[sessionField]);
    const status = sessionStatus(nativeSessionId || sentIds.find((id) => typeof id === "string"));
    context.result(status, describeStatus(status));
  },
  absorb(error, context) {
    if (!context.json) logTrouble(error);
    return !context.json;
  },
});
