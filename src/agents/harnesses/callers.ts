// Written by scripts/build/10-harnesses.ts, from the folders beside this file.

import { caller as claudeCode } from "./claude-code/caller.ts";
import { caller as codexCli } from "./codex-cli/caller.ts";

export const CALLERS = {
  "claude-code": claudeCode,
  "codex-cli": codexCli,
};
