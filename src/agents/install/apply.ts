import { rmdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { onFile } from "../../files/errors.ts";
import { writeFiles } from "../../files/write.ts";
import { homeFolder } from "../../home/paths.ts";
import type { InstallPlan } from "./plan.ts";

/** Every new text is on the disk before any file is replaced, so a failure changes no file. */
export function applyPlan({ target, changes, receipt }: InstallPlan): void {
  if (receipt?.after) homeFolder("installs");
  // The receipt holds a copy of the settings, which may hold keys.
  const files = [...(receipt ? [{ ...receipt, mode: 0o600 }] : []), ...changes.map((c) => ({ ...c, mode: undefined }))];
  writeFiles(files.flatMap(({ path, after, mode }) => (after === null ? [] : { path, data: after, mode })));

  // The user's own folder stays even when empty: a harness may refuse to start without it.
  const keep = target.scope === "project" ? dirname(target.folder) : target.folder;
  for (const { path, after } of files.reverse()) {
    if (after !== null) continue;
    onFile("write", path, () => rmSync(path));
    if (path !== receipt?.path) removeEmptyFolders(dirname(path), keep);
  }
}

function removeEmptyFolders(innermost: string, keep: string): void {
  try {
    for (let folder = innermost; folder !== keep; folder = dirname(folder)) rmdirSync(folder);
  } catch {
    // This folder is not empty, so its parents are not empty either.
  }
}
