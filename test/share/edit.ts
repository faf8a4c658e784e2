/** Edits a session's trace as a user does, and shares the result. */

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";

/** Writes a changed copy of a trace's text, laid out as `jq` would. */
export function editedCopy(text: string, change: (trace) => void): string {
  const trace = JSON.parse(text);
  change(trace);
  const path = join(scratch(), "edited.json");
  writeFileSync(path, JSON.stringify(trace, null, 2));
  return path;
}

export const without = (text: string) => (trace) => {
  trace.events = trace.events.filter((event) => !JSON.stringify(event).includes(text));
};

export const replacing = (text: string, by: string) => (trace) =>
  Object.assign(trace, JSON.parse(JSON.stringify(trace).replaceAll(text, by)));

export async function imported(transcript: string): Promise<string> {
  const path = join(scratch(), "imported.json");
  await trec(["import", "claude", "--transcript", transcript, "--out", path]);
  return readFileSync(path, "utf8");
}

export async function shareFile(path: string, flags: string[] = []) {
  const { status, stdout } = await trec(["share", "--trace", path, "--json", ...flags]);
  return { status, ...JSON.parse(stdout) };
}
