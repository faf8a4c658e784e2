import type { Harness } from "../../harness.ts";
import { jsonLinesStore } from "../../import/records.ts";
import { readHeader, sessionFiles, subagentFiles } from "./files.ts";
import { claudeStyleHooks } from "./hooks.ts";
import { claudeInstaller } from "./install.ts";
import { BOOKKEEPING, parseLine } from "./lines.ts";
import { parseRecord } from "./records.ts";
import { ClaudeState } from "./state.ts";
import { describeCall, hookResult } from "./tools.ts";

export const harness: Harness<ClaudeState> = {
  importCommand: { word: "claude", flag: "transcript", help: "Claude Code's transcript" },
  installer: claudeInstaller,
  hooks: claudeStyleHooks({ describeCall, hookResult }),
  store: jsonLinesStore({ readHeader, bookkeeping: BOOKKEEPING, parseLine }),
  sessionFiles,
  newState: (path, parent) => new ClaudeState(path, parent),
  parse: parseRecord,
  hasPendingTitle: ({ summaries }) => summaries.size > 0,
  subagents: subagentFiles,
};
