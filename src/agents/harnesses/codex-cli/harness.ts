import type { Harness } from "../../harness.ts";
import { jsonLinesStore } from "../../import/records.ts";
import { claudeStyleHooks } from "../claude-code/hooks.ts";
import { hookResult } from "./calls.ts";
import { earlierHistory, peekCwd, readHeader, sessionFiles, subagentFiles } from "./files.ts";
import { codexInstaller } from "./install.ts";
import { BOOKKEEPING, parseRecord } from "./records.ts";
import { CodexState } from "./state.ts";
import { describeCall } from "./tools.ts";

export const harness: Harness<CodexState> = {
  importCommand: { word: "codex", flag: "rollout", help: "Codex's rollout, plain or .zst" },
  installer: codexInstaller,
  hooks: claudeStyleHooks({ describeCall, hookResult }),
  store: jsonLinesStore({ readHeader, bookkeeping: BOOKKEEPING, earlierHistory }),
  sessionFiles,
  peekCwd,
  newState: (_path, parent) => new CodexState(parent),
  parse: parseRecord,
  subagents: subagentFiles,
};
