/**
 * The commands that trec puts in a harness's settings. They get committed, and run by teammates who lack trec.
 * Never reword one: `uninstall` knows them by their text, and a user's approval of a hook can depend on its text.
 */

import type { HarnessName } from "../harness-names.ts";

/**
 * Silent and successful with or without trec, in sh, bash, zsh and fish (a harness may use the user's shell).
 * `cat` reads the payload when trec does not, because a harness may report a closed pipe as an error.
 */
export function hookCommand(harness: HarnessName, event: string): string {
  const spool = `trec spool --harness ${harness} --event ${event}`;
  return `command -v trec >/dev/null && ${spool} >/dev/null 2>&1 || cat >/dev/null`;
}

/** Whether a shell command runs `trec NAME`, whoever wrote it. */
export function runsTrec(command: unknown, name: "spool" | "statusline"): boolean {
  return typeof command === "string" && new RegExp(String.raw`\btrec(\.cjs)?["']?\s+${name}\b`).test(command);
}
