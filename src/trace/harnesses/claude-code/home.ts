import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** Where Claude Code keeps the user's settings and transcripts. */
export function claudeHome(env = process.env): string {
  return resolve(env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"));
}
