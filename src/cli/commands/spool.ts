import { HARNESS_NAMES } from "../../agents/harness-names.ts";
import { appendEntry, toEntry } from "../../agents/spool/append.ts";
import { readHookInput } from "../../agents/spool/stdin.ts";
import { logTrouble } from "../../agents/spool/trouble.ts";
import { orUndefined } from "../../base/or-undefined.ts";
import { defineCommand } from "../command.ts";

export default defineCommand({
  group: "Agent traces",
  summary: "Append a hook's stdin to its session's spool",
  description: `The hooks that "trec init" installs run this. Without --json it prints nothing and exits 0 whatever
happens, so that it cannot disturb the agent; "trec doctor" shows what went wrong.`,
  flags: {
    harness: { type: "choice", choices: HARNESS_NAMES, required: true, help: "The agent that runs the hook" },
    event: { type: "string", value: "NAME", required: true, help: "The hook event" },
    nativeSessionId: { type: "string", value: "ID", help: "The session, instead of the payload's session_id" },
    session: { type: "string", value: "ID", help: "The same as --native-session-id" },
    spoolDir: {
      type: "string",
      value: "DIR",
      path: "state",
      help: "Where spools are kept, instead of spool/ under TREC_HOME",
    },
  },
  examples: [`echo '{"session_id":"s1"}' | trec spool --harness claude-code --event Stop --json`],
  run({ harness, event, nativeSessionId, session, spoolDir }, context) {
    const entry = toEntry({ harness, event, input: readHookInput(), sessionId: nativeSessionId || session });
    const { sessionId, flaw } = entry;
    try {
      const path = appendEntry(entry, spoolDir || undefined);
      context.result({ path, sessionId, harness, event, warning: flaw?.message }, "");
    } catch (error) {
      if (context.json) throw error;
      logTrouble(error, sessionId);
    }
    if (flaw && !context.json) logTrouble(flaw, sessionId);
  },
  absorb(error, context) {
    if (context.json) return false;
    logTrouble(error);
    // stdin is read only to avoid a closed pipe, and the real error is already logged.
    orUndefined(readHookInput);
    return true;
  },
});
