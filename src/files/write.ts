/** Writes files so that a reader sees the old content or the new, never a part. */

import * as fs from "node:fs";
import { basename, dirname } from "node:path";
import { newDraftPath } from "./drafts.ts";
import { fileError } from "./errors.ts";
import { makeFolder } from "./folders.ts";

type Chunks = Iterable<string | Uint8Array>;
type ReplacementCheck = (paths: readonly string[]) => void;

const replacementChecks = new Set<ReplacementCheck>();

/** Calls `check`, which may throw, before drafts replace any paths. Returns a function that stops this. */
export function beforeReplacing(check: ReplacementCheck): () => void {
  replacementChecks.add(check);
  return () => void replacementChecks.delete(check);
}

/** Runs the registered checks. Code that renames its own drafts must call this first. */
export function checkReplacing(paths: readonly string[]): void {
  for (const check of replacementChecks) check(paths);
}

/** Lets the event loop run, so that a handler of SIGINT can abort `signal`, and throws if it has. */
async function checkSignal(signal: AbortSignal | undefined): Promise<void> {
  await new Promise(setImmediate);
  signal?.throwIfAborted();
}

/** A temporary file beside `path`, which `commit` renames to `path`. */
export class DraftFile {
  readonly path: string;
  /** Where the content is until `commit`, for a writer that needs a path. */
  readonly draftPath: string;
  readonly #target: string;
  readonly #keptMode: number | undefined;
  #fd: number | undefined;

  /** Creates missing folders. A file that is replaced keeps its mode unless one is given, and a link stays a link. */
  constructor(path: string, mode?: number) {
    this.path = path;
    try {
      makeFolder(dirname(path));
      const old = fs.statSync(path, { throwIfNoEntry: false });
      // A device or a pipe cannot be replaced, so it is written in place; a folder fails to open.
      const inPlace = old !== undefined && !old.isFile();
      this.#target = old?.isFile() ? fs.realpathSync(path) : path;
      this.draftPath = inPlace ? path : newDraftPath(dirname(this.#target), basename(this.#target));
      this.#keptMode = mode === undefined && old?.isFile() ? old.mode & 0o777 : undefined;
      // The draft is always writable by its owner, because ffmpeg opens it by path, even if the old file was read-only.
      this.#fd = fs.openSync(this.draftPath, inPlace ? "w" : "wx", mode ?? (this.#keptMode ?? 0o666) | 0o600);
    } catch (error) {
      throw fileError(error, "write", path);
    }
  }

  write(data: string | Uint8Array): void {
    this.#attempt((fd) => fs.writeFileSync(fd, data));
  }

  /** Writes over the first bytes, for a header that is known only at the end. */
  rewriteStart(data: Uint8Array): void {
    this.#attempt((fd) => fs.writeSync(fd, data, 0, data.length, 0));
  }

  async writeAll(chunks: Chunks, signal?: AbortSignal): Promise<void> {
    for (const chunk of chunks) {
      this.write(chunk);
      await checkSignal(signal);
    }
  }

  commit(): void {
    this.#attempt((fd) => {
      checkReplacing([this.path]);
      const kept = this.#keptMode;
      // Restore bits that the umask removed. Skip it when they match, since some file systems refuse chmod.
      if (kept !== undefined && kept !== (fs.fstatSync(fd).mode & 0o777)) fs.fchmodSync(fd, kept);
      fs.renameSync(this.draftPath, this.#target);
    });
    this.#close();
  }

  /** Removes the draft. Does nothing after `commit`, so it suits a `finally`. */
  discard(): void {
    if (this.#fd !== undefined && this.draftPath !== this.#target) fs.rmSync(this.draftPath, { force: true });
    this.#close();
  }

  #close(): void {
    if (this.#fd !== undefined) fs.closeSync(this.#fd);
    this.#fd = undefined;
  }

  #attempt(action: (fd: number) => void): void {
    if (this.#fd === undefined) throw new Error(`The draft of ${this.path} is already closed.`);
    try {
      action(this.#fd);
    } catch (error) {
      this.discard();
      throw fileError(error, "write", this.path);
    }
  }
}

/** Writes every file in full before any is put in place, so a failure leaves no mix of old and new. */
export function writeFiles(files: readonly { path: string; data: string | Uint8Array; mode?: number }[]): void {
  const opened: DraftFile[] = [];
  try {
    for (const { path, data, mode } of files) {
      const draft = new DraftFile(path, mode);
      opened.push(draft);
      draft.write(data);
    }
    checkReplacing(files.map(({ path }) => path));
    for (const draft of opened) draft.commit();
  } finally {
    for (const draft of opened) draft.discard();
  }
}

export function writeFile(path: string, data: string | Uint8Array, mode?: number): void {
  writeFiles([{ path, data, mode }]);
}

/** Lets `write` fill a draft of `path`, and commits it. After an error or an abort, it removes the draft instead. */
export async function inDraft<T>(
  path: string,
  signal: AbortSignal | undefined,
  write: (draft: DraftFile) => Promise<T>,
  mode?: number,
): Promise<T> {
  const draft = new DraftFile(path, mode);
  try {
    const result = await write(draft);
    await checkSignal(signal);
    draft.commit();
    return result;
  } finally {
    draft.discard();
  }
}

export function writeChunks(path: string, chunks: Chunks, { mode, signal }: { mode?: number; signal?: AbortSignal }) {
  return inDraft(path, signal, (draft) => draft.writeAll(chunks, signal), mode);
}

/** Throws if `path` cannot be written, so that long work does not fail at its end. Creates the missing folders. */
export function checkWritable(path: string): void {
  // A named pipe is not tried, because closing it would give its reader an end of file.
  if (!(fs.existsSync(path) && fs.statSync(path).isFIFO())) new DraftFile(path).discard();
}
