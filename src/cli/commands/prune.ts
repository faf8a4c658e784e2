import { basename } from "node:path";
import { describeStored, planPrune, removeStored } from "../../agents/spool/prune.ts";
import { terminalUsage } from "../../agents/terminals/store.ts";
import { totalBytes } from "../../base/iterables.ts";
import { defineCommand } from "../command.ts";

export default defineCommand({
  group: "Agent traces",
  summary: "Delete old spools, terminals and previews to free the disk",
  description: `Spools are unredacted copies of what the hooks saw, terminals are those that agents drove, and previews are what "trec share" wrote under
shares/. The agents' own transcripts and hosted shares are not touched, nor is a session that is being shared live.
Drafts that a killed command left, in TREC_HOME or in this folder, go whatever their age.`,
  flags: {
    olderThanDays: { type: "number", min: 0, default: 30, help: "Delete what has not changed for this long" },
    all: { type: "boolean", help: "Delete them whatever their age" },
    dryRun: { type: "boolean", help: "List what would go, and delete nothing" },
  },
  examples: ["trec prune", "trec prune --older-than-days 7 --dry-run"],
  async run({ olderThanDays, all, dryRun }, context) {
    const { stale, kept } = planPrune(all ? 0 : olderThanDays);
    if (!dryRun) {
      // What a terminal hides in tool results is saved before it goes, or its spool, which ties it to its calls.
      const sessionIds = stale.flatMap(({ noun, folder }) =>
        noun === "terminal" || noun === "spool" ? basename(folder) : [],
      );
      for (const id of new Set(sessionIds)) {
        if (terminalUsage(id).count > 0) (await import("../../publish/before-prune.ts")).keepCoveredResults(id);
      }
      removeStored(stale);
    }
    const removed = stale.flatMap(({ paths }) => paths);
    const summary = dryRun
      ? [...removed, `Would delete ${describeStored(stale)} and keep ${describeStored(kept)}.`]
      : [`Deleted ${describeStored(stale)} and kept ${describeStored(kept)}.`];
    const sizes = { freedBytes: totalBytes(stale), kept: kept.length, keptBytes: totalBytes(kept) };
    context.result({ dryRun, removed, ...sizes }, summary.join("\n"));
  },
});
