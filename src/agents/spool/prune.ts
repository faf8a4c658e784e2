/** Deletes old spools, terminals and share previews, and drafts: the temporary files of commands that were killed. */

import { rmdirSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { totalBytes } from "../../base/iterables.ts";
import { diskSize, plural } from "../../base/plural.ts";
import { ABANDONED_AFTER_MS, abandonedDraftsIn } from "../../files/drafts.ts";
import { onFile } from "../../files/errors.ts";
import { listFolder, type StoredFile, sizeOf, statFile, storedFile } from "../../files/folders.ts";
import { homePath } from "../../home/paths.ts";
import { listTerminals } from "../terminals/store.ts";
import { listSpools } from "./paths.ts";
import { readStatusIn } from "./share-status.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
/** The other files in a share's folder, such as `status.json`, are kept. */
const PREVIEW_FILES = ["trace.json", "redaction-report.json", "preview.html"];

/** The files of one spool, terminal, preview or draft. */
interface StoredItem {
  noun: "spool" | "terminal" | "preview" | "draft";
  paths: string[];
  bytes: number;
  modifiedMs: number;
  /** The session's folder under `shares/`. */
  folder: string;
}

function storedItem(noun: StoredItem["noun"], session: string, files: StoredFile[]): StoredItem {
  const modifiedMs = Math.max(...files.map((file) => file.modifiedMs));
  const paths = files.map(({ path }) => path);
  return { noun, paths, bytes: totalBytes(files), modifiedMs, folder: homePath("shares", session) };
}

export const storedSpools = () => listSpools().map((spool) => storedItem("spool", spool.name, [spool]));

export function storedTerminals(): StoredItem[] {
  return listFolder(homePath("terminals")).flatMap(({ name }) =>
    listTerminals(homePath("terminals", name)).map((terminal) => storedItem("terminal", name, [terminal])),
  );
}

function storedPreviews(): StoredItem[] {
  const folders = listFolder(homePath("shares")).filter((entry) => entry.isDirectory());
  return folders.flatMap(({ name }) => {
    const files = PREVIEW_FILES.flatMap((file) => storedFile(homePath("shares", name, file)) ?? []);
    return files.length > 0 ? storedItem("preview", name, files) : [];
  });
}

/** How release 0.2.0 named drafts. Other programs use such names too, so these are deleted only inside `shares/`. */
const OLD_DRAFT_NAME = /^\..+\.[\da-z]+\.tmp$/;

function isOldAbandonedDraft(path: string): boolean {
  if (!OLD_DRAFT_NAME.test(basename(path))) return false;
  return Date.now() - (statFile(path)?.mtimeMs ?? Date.now()) > ABANDONED_AFTER_MS;
}

/** What killed commands left in trec's own folders and in the current one. */
function abandonedDrafts(): StoredItem[] {
  const within = (folder: string) => listFolder(folder).map(({ name }) => join(folder, name));
  const shareFolders = within(homePath("shares"));
  const folders = [homePath(), ...within(homePath()), ...shareFolders, "."];
  const paths = [...folders.flatMap(abandonedDraftsIn), ...shareFolders.flatMap(within).filter(isOldAbandonedDraft)];
  return [...new Set(paths.map((path) => resolve(path)))].map((path) => {
    const bytes = [path, ...within(path)].reduce((sum, file) => sum + (sizeOf(file) ?? 0), 0);
    return { noun: "draft", paths: [path], bytes, modifiedMs: 0, folder: dirname(path) };
  });
}

/** Stale items have not changed for `days`. A session that is being shared live is always kept. */
export function planPrune(days: number): { stale: StoredItem[]; kept: StoredItem[] } {
  const cutoffMs = days === 0 ? Number.POSITIVE_INFINITY : Date.now() - days * DAY_MS;
  const stale = abandonedDrafts();
  const kept: StoredItem[] = [];
  for (const stored of [...storedSpools(), ...storedTerminals(), ...storedPreviews()]) {
    const isStale = stored.modifiedMs < cutoffMs && readStatusIn(stored.folder)?.pid === undefined;
    (isStale ? stale : kept).push(stored);
  }
  return { stale, kept };
}

export function removeStored(stale: StoredItem[]): void {
  for (const { noun, paths, folder } of stale) {
    onFile("write", paths[0] ?? folder, () => {
      for (const path of paths) rmSync(path, { force: true, recursive: noun === "draft" });
      if (noun === "preview" && listFolder(folder).length === 0) rmdirSync(folder);
      const parent = dirname(paths[0] ?? "");
      if (noun === "terminal" && listTerminals(parent).length === 0) rmSync(parent, { recursive: true, force: true });
    });
  }
}

/** Such as `3 spools, 1 preview (1.2 MB)`. */
export function describeStored(stored: StoredItem[]): string {
  const counts = (["spool", "terminal", "preview", "draft"] as const).flatMap((noun) => {
    const count = stored.filter((one) => one.noun === noun).length;
    return count > 0 || noun === "spool" ? plural(count, noun) : [];
  });
  return `${counts.join(", ")} (${diskSize(totalBytes(stored))})`;
}
