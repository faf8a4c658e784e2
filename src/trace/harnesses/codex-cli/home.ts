import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** Where Codex keeps the user's settings and rollouts. */
export function codexHome(env = process.env): string {
  return resolve(env.CODEX_HOME || join(homedir(), ".codex"));
}
