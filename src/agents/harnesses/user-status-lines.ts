// Written by scripts/build/10-harnesses.ts, from the folders beside this file.

import { userStatusLine as claudeCode } from "./claude-code/user-status-line.ts";

export const USER_STATUS_LINES = {
  "claude-code": claudeCode,
};
