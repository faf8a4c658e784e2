import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** Where Codex keeps the user's settings and rollouts. */
export function codexHome(): string {
  return resolve(process.env.CODEX_HOME || join(homedir(), ".codex"));
}
