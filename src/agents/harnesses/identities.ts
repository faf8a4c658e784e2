// Written by scripts/build/10-harnesses.ts, from the folders beside this file.

import { identity as claudeCode } from "./claude-code/identity.ts";
import { identity as codexCli } from "./codex-cli/identity.ts";

export const IDENTITIES = {
  "claude-code": claudeCode,
  "codex-cli": codexCli,
};
