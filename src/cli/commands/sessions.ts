import { HARNESS_NAMES } from "../../agents/harness-names.ts";
import { listSessions } from "../../agents/sessions/choose.ts";
import { type ListedSession, sessionTable } from "../../agents/sessions/table.ts";
import { readShareStatus, shareState } from "../../agents/spool/share-status.ts";
import { troubleNotice } from "../../agents/spool/trouble.ts";
import { terminalUsage } from "../../agents/terminals/store.ts";
import { defineCommand } from "../command.ts";

export default defineCommand({
  group: "Agent traces",
  summary: "List this repository's agent sessions, newest first",
  description:
    "Sessions are found in the harnesses' own files, so no hooks are needed. Those of subfolders and worktrees " +
    "are listed; those of nested repositories are not. Outside git, only the current folder counts.",
  flags: {
    harness: { type: "choice", choices: HARNESS_NAMES, help: "List only this harness's sessions" },
    limit: { type: "integer", min: 1, default: 50, help: "List at most this many" },
    all: { type: "boolean", help: "List them all" },
  },
  examples: ["trec sessions", "trec sessions --harness codex-cli --all --json"],
  run({ harness, limit, all }, context) {
    const sessions: ListedSession[] = [];
    let hasMore = false;
    for (const session of listSessions({ harness, onUnreadable: (error) => context.notice(error.message) })) {
      hasMore = !all && sessions.length === limit;
      if (hasMore) break;
      const share = readShareStatus(session.id);
      sessions.push({
        ...session,
        url: share?.url,
        live: share !== undefined && shareState(share) === "live",
        stuck: share?.stuck,
        terminals: terminalUsage(session.id),
      });
    }
    const trouble = troubleNotice();
    const table = sessions.length > 0 ? sessionTable(sessions, process.stdout.columns || undefined) : "";
    context.result({ sessions, hasMore, trouble }, table);
    if (context.json) return;
    if (sessions.length === 0) context.notice(`No ${harness ?? "agent"} session has run in this repository.`);
    if (hasMore) context.notice("There are older sessions. Add --all to list them.");
    if (trouble) context.notice(trouble);
  },
});
