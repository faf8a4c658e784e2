/** Where state lives. */

import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { cannotRun } from "../base/errors.ts";
import { fileError } from "../files/errors.ts";
import { makeFolder } from "../files/folders.ts";

/** A path under `TREC_HOME`, which defaults to `~/.trec`. Nothing is created. */
export function homePath(...segments: string[]): string {
  return resolve(process.env.TREC_HOME || join(homedir(), ".trec"), ...segments);
}

/** Creates a folder under `TREC_HOME` that only its owner can enter, and returns its path. */
export function homeFolder(...segments: string[]): string {
  const path = homePath(...segments);
  try {
    makeFolder(path, 0o700);
  } catch (error) {
    const { code, message, details } = fileError(error, "write", path);
    throw cannotRun(code, message, "Set TREC_HOME to a folder that can be written.", details);
  }
  return path;
}
