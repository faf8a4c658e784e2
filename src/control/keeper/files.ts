/** A named session's two files in the runtime folder: its socket, and a record that its keeper holds locked. */

import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { badInput, cannotRun, type TrecError } from "../../base/errors.ts";
import { runtimeFolder } from "../../home/runtime.ts";

/** The content of the record file. It describes the session even after its keeper was killed. */
export interface KeeperRecord {
  version: 1;
  keeperPid: number;
  command: readonly string[];
  cwd: string;
  startedAt: string;
  /** The id of the ProcessTree that holds the keeper and the program. */
  mark?: string;
}

export interface KeeperFiles {
  socket: string;
  record: string;
}

const NAME = /^\w[\w.-]{0,63}$/;
const RECORD_SUFFIX = ".session";

/** A socket's path may have at most 104 bytes on macOS, and 108 on Linux. */
const MAX_SOCKET_PATH_BYTES = 100;

export function keeperFiles(name: string, options?: { create: boolean }): KeeperFiles {
  if (!NAME.test(name)) {
    const hint = "Use up to 64 letters, digits, dots, dashes and underscores, with no dot or dash first.";
    throw badInput("bad_name", `${JSON.stringify(name.slice(0, 80))} cannot be a session's name.`, hint);
  }
  const stem = join(runtimeFolder(options), name);
  return { socket: `${stem}.sock`, record: stem + RECORD_SUFFIX };
}

export function sessionNames(): string[] {
  const folder = runtimeFolder();
  let files: string[] = [];
  try {
    files = readdirSync(folder);
  } catch {
    // The folder does not exist until a session is launched.
  }
  return files
    .filter((file) => file.endsWith(RECORD_SUFFIX))
    .map((file) => basename(file, RECORD_SUFFIX))
    .filter((name) => NAME.test(name))
    .sort();
}

/** Undefined when there is no session, or its keeper is only starting. */
export function readRecord({ record }: KeeperFiles): KeeperRecord | undefined {
  try {
    return JSON.parse(readFileSync(record, "utf8"));
  } catch {
    return undefined;
  }
}

/** Calls `use` with a path short enough to bind or connect to. The path may be relative, so `use` must not defer. */
export function withShortPath<T>(socket: string, use: (path: string) => T): T {
  if (Buffer.byteLength(socket) <= MAX_SOCKET_PATH_BYTES) return use(socket);
  const before = process.cwd();
  process.chdir(dirname(socket));
  try {
    return use(`./${basename(socket)}`);
  } finally {
    process.chdir(before);
  }
}

export const SANDBOX_HINT =
  'Use "trec capture", or "trec mcp" with unnamed sessions: they need no socket and no background process.';

export function socketDenied(error: unknown, socket: string): TrecError {
  const message = `Cannot use the socket ${socket}: ${(error as Error).message}. A sandbox may deny Unix sockets.`;
  return cannotRun("socket_denied", message, SANDBOX_HINT);
}
