import type { Harness } from "../../harness.ts";
import { readHeader, sessionFiles, subagentFiles } from "./files.ts";
import { claudeInstaller } from "./install.ts";
import { BOOKKEEPING, parseLine } from "./lines.ts";
import { parseRecord } from "./records.ts";
import { type ClaudeState, newState } from "./state.ts";
import { describeCall, hookResult } from "./tools.ts";

export const harness: Harness<ClaudeState> = {
  name: "claude-code",
  installer: claudeInstaller,
  sessionFiles,
  header: readHeader,
  newState,
  bookkeeping: BOOKKEEPING,
  parseLine,
  parse: parseRecord,
  holdsTitle: ({ summaries }) => summaries.size > 0,
  subagents: subagentFiles,
  describeCall,
  hookResult,
};
