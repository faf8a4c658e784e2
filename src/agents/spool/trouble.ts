/** The log of hook calls that went wrong. A hook must print nothing, so other commands report its errors from this log. */

import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { toTrecError } from "../../base/errors.ts";
import { parseObject } from "../../base/json.ts";
import { orUndefined } from "../../base/or-undefined.ts";
import { plural } from "../../base/plural.ts";
import { removeFile, sizeOf, statFile } from "../../files/folders.ts";
import { homeFolder, homePath } from "../../home/paths.ts";

interface Trouble {
  /** ISO 8601. */
  time: string;
  code: string;
  message: string;
  hint: string;
  sessionId?: string;
}

/** The log starts again past this size, so that a hook failing for months cannot fill the disk. */
const MAX_LOG_BYTES = 64 * 1024;
const MAX_FIELD_LENGTH = 500;
/** Trouble stops being reported when it has not come back for this long. */
const RECENT_MS = 24 * 60 * 60 * 1000;

export const troubleLogPath = () => homePath("spool-trouble.log");

/** Never throws, because a hook has no other way to report an error. */
export function logTrouble(error: unknown, sessionId?: string): void {
  try {
    const { code, message, hint } = toTrecError(error);
    const trouble: Trouble = { time: new Date().toISOString(), code, message, hint, sessionId };
    const line = JSON.stringify(trouble, (_, v) => (typeof v === "string" ? v.slice(0, MAX_FIELD_LENGTH) : v));
    homeFolder();
    const isFull = (sizeOf(troubleLogPath()) ?? 0) > MAX_LOG_BYTES;
    (isFull ? writeFileSync : appendFileSync)(troubleLogPath(), `${line}\n`, { mode: 0o600 });
  } catch {}
}

export const clearTrouble = () => removeFile(troubleLogPath());

/** The trouble of the last day, oldest first. */
export function recentTrouble(): Trouble[] {
  const modified = orUndefined(() => statFile(troubleLogPath())?.mtime);
  const text = modified && orUndefined(() => readFileSync(troubleLogPath(), "utf8"));
  if (!modified || text === undefined) return [];
  const entries = text.split("\n").flatMap((line) => (parseObject(line) as Trouble | undefined) ?? []);
  // A full disk lets the log be created, but not written.
  if (!text.endsWith("\n")) {
    const message = "A hook failed, and could not write down why.";
    entries.push({ time: modified.toISOString(), code: "cannot_write", message, hint: "Check for a full disk." });
  }
  return entries.filter(({ time }) => Date.now() - Date.parse(time) < RECENT_MS);
}

/** One line for a command to pass on to the user, or nothing when all is well. */
export function troubleNotice(): string | undefined {
  const { length } = recentTrouble();
  if (length === 0) return undefined;
  return `${plural(length, "recording hook call")} had trouble in the last day. Run "trec doctor".`;
}
