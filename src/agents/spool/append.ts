/** Adds one hook call to its session's spool. Many hooks may do so at once. */

import { closeSync, constants, fchmodSync, fstatSync, openSync, readSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { blockFor } from "../../base/block.ts";
import { badInput, cannotRun, errnoOf, type TrecError } from "../../base/errors.ts";
import { parseObject } from "../../base/json.ts";
import { onFile } from "../../files/errors.ts";
import { makeFolder } from "../../files/folders.ts";
import type { HarnessName } from "../harness-names.ts";
import { IDENTITIES } from "../harnesses/identities.ts";
import { spoolPath } from "./paths.ts";
import { SPOOL_VERSION, UNKNOWN_SESSION } from "./record.ts";
import { type HookInput, MAX_INPUT_BYTES } from "./stdin.ts";

interface HookCall {
  harness: HarnessName;
  event: string;
  input: HookInput;
  /** Overrides the session id in the payload. */
  sessionId?: string;
}

interface SpoolEntry {
  sessionId: string;
  /** A `SpoolRecord` and a line feed. */
  line: string;
  /** What was wrong with a call that is recorded all the same. */
  flaw?: TrecError;
}

/** A file that has not grown for this long is not in the middle of a write. */
const STALLED_MS = 50;

export function toEntry({ harness, event, input: { text, isTooLarge }, sessionId: given }: HookCall): SpoolEntry {
  const payload = isTooLarge ? undefined : parseObject(text);
  // Harnesses put the id first, so it can still be read from a payload that was cut short.
  const readable = payload ?? parseObject(`${/^\{\s*"\w+"\s*:\s*"[\w-]{1,128}"/.exec(text)?.[0]}}`);
  const sent = readable?.[IDENTITIES[harness].sessionField ?? ""];
  const sessionId = given || (typeof sent === "string" && sent) || UNKNOWN_SESSION;
  const raw = payload || text === "" ? undefined : text;
  const time = new Date().toISOString();
  const head = JSON.stringify({ version: SPOOL_VERSION, time, harness, event, sessionId, raw });
  // The payload's own text is kept, so no number is rounded. In valid JSON a line break is only spacing.
  const line = `${head.slice(0, -1)},"payload":${payload ? text.replace(/[\r\n]/g, "") : "{}"}}\n`;

  const withFlaw = (
    code: string,
    what: string,
    hint = "Check that the hook's command passes its stdin on to trec.",
  ) => {
    return { sessionId, line, flaw: badInput(code, `The input of a ${event} hook ${what}.`, hint) };
  };
  if (isTooLarge) {
    const what = `was over ${MAX_INPUT_BYTES / 2 ** 20} MiB, so only its start was kept`;
    return withFlaw("hook_input_too_large", what, "The agent's own transcript is not affected.");
  }
  if (raw !== undefined) return withFlaw("bad_hook_input", "was not a JSON object, and was kept as text");
  return sessionId === UNKNOWN_SESSION ? withFlaw("no_session_id", "named no session") : { sessionId, line };
}

/** Returns the spool's path. */
export function appendEntry({ sessionId, line }: SpoolEntry, folder?: string): string {
  const path = spoolPath(sessionId, folder);
  onFile("write", path, () => {
    const fd = openSpool(path);
    try {
      const { mode, size } = fstatSync(fd);
      if (mode & 0o077) fchmodSync(fd, 0o600);
      // One write to a file in append mode: the kernel never interleaves it with another hook's.
      const bytes = Buffer.from(endsInTornLine(fd, size) ? `\n${line}` : line);
      if (writeSync(fd, bytes) < bytes.length) {
        throw cannotRun("cannot_write", `Only part of a record fit in ${path}.`, 'Free some space: try "trec prune".');
      }
    } finally {
      closeSync(fd);
    }
  });
  return path;
}

function openSpool(path: string): number {
  const { O_RDWR, O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK } = constants;
  const open = () => openSync(path, O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK, 0o600);
  try {
    return open();
  } catch (error) {
    if (errnoOf(error) !== "ENOENT") throw error;
    makeFolder(dirname(path), 0o700);
    return open();
  }
}

/** Whether a killed hook or a full disk left half a line, which would spoil the next record too. */
function endsInTornLine(fd: number, size: number): boolean {
  if (size === 0) return false;
  const last = Buffer.alloc(1);
  readSync(fd, last, 0, 1, size - 1);
  if (last[0] === 0x0a) return false;
  blockFor(STALLED_MS);
  const sizeNow = fstatSync(fd).size;
  return sizeNow === size || endsInTornLine(fd, sizeNow);
}
