import type { Harness } from "../../harness.ts";
import { hookResult } from "./calls.ts";
import { earlierHistory, peekCwd, readHeader, sessionFiles, subagentFiles } from "./files.ts";
import { codexInstaller } from "./install.ts";
import { BOOKKEEPING, parseRecord } from "./records.ts";
import { type CodexState, newState } from "./state.ts";
import { describeCall } from "./tools.ts";

export const harness: Harness<CodexState> = {
  name: "codex-cli",
  installer: codexInstaller,
  sessionFiles,
  header: readHeader,
  peekCwd,
  earlierHistory,
  newState,
  bookkeeping: BOOKKEEPING,
  parse: parseRecord,
  subagents: subagentFiles,
  describeCall,
  hookResult,
};
