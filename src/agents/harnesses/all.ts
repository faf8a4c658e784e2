// Written by scripts/build/10-harnesses.ts, from the folders beside this file.

import type { Harness } from "../harness.ts";
import type { HarnessName } from "../harness-names.ts";
import { harness as claudeCode } from "./claude-code/harness.ts";
import { harness as codexCli } from "./codex-cli/harness.ts";

export const HARNESSES: Record<HarnessName, Harness> = {
  "claude-code": claudeCode,
  "codex-cli": codexCli,
};
