/**
 * A draft is a temporary file or folder that holds an output until it is complete. Its name identifies the writing
 * process, `.NAME.trec-MACHINE-PID-START-RANDOM.tmp`, so that drafts left by killed processes can be found and removed.
 */

import { lstatSync, readdirSync, readlinkSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { orUndefined } from "../base/or-undefined.ts";
import { isRunning, processStat } from "./running.ts";

const DRAFT_NAME = /^\..*\.trec-([\da-z]+)-(\d+)-(\d+)-[\da-z]*\.tmp$/s;

/** A process on another machine or container cannot be looked up. Its draft counts as abandoned at this age. */
export const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

let machine: string | undefined;

/** Identifies the host and pid namespace, since a pid has a meaning only within those. */
function thisMachine(): string {
  if (machine !== undefined) return machine;
  const namespace = orUndefined(() => readlinkSync("/proc/self/ns/pid"));
  const host = process.getBuiltinModule("node:os").hostname();
  machine = process.getBuiltinModule("node:zlib").crc32(`${host} ${namespace}`).toString(36);
  return machine;
}

/** Whether `path` is a draft of this user's whose writer has ended. */
function isAbandonedDraft(path: string): boolean {
  const [, owner, pid, start = ""] = DRAFT_NAME.exec(basename(path)) ?? [];
  const stats = owner === undefined ? undefined : orUndefined(() => lstatSync(path));
  if (!stats || stats.uid !== process.getuid?.()) return false;
  if (owner !== thisMachine()) return Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS;
  // Another start time means that the pid has been reused. It is 0 where there is no `/proc`.
  return !isRunning(Number(pid)) || (start !== "0" && processStat(Number(pid)).startTime !== start);
}

/** Empty if the folder cannot be read. */
export function abandonedDraftsIn(folder: string): string[] {
  return (orUndefined(() => readdirSync(folder)) ?? []).map((name) => `${folder}/${name}`).filter(isAbandonedDraft);
}

/** Listing a large folder is slow, so a process cleans each folder only once. */
const sweptFolders = new Set<string>();

/** Ignores errors, which must not stop the output that is about to be written. */
function removeAbandonedDrafts(folder: string): void {
  if (sweptFolders.has(folder)) return;
  sweptFolders.add(folder);
  for (const path of abandonedDraftsIn(folder)) orUndefined(() => rmSync(path, { recursive: true }));
}

/** An unused path in `folder` for a draft of `name`. First removes the drafts that killed processes left there. */
export function newDraftPath(folder: string, name: string): string {
  removeAbandonedDrafts(resolve(folder));
  const writer = [thisMachine(), process.pid, processStat(process.pid).startTime ?? 0].join("-");
  return join(folder, `.${name.slice(0, 50)}.trec-${writer}-${Math.random().toString(36).slice(2)}.tmp`);
}
