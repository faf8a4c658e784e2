import { closeSync, constants, openSync, readvSync } from "node:fs";
import { errnoOf } from "../base/errors.ts";
import { statFields } from "./process-table.ts";

/** The terminal that a process belongs to. */
function terminalPath(pid: number): string {
  const device = Number(statFields(pid)[4]);
  if (!device) throw new Error("It has no terminal yet.");
  return `/dev/pts/${(device & 0xff) | ((device >>> 12) & 0xfff00)}`;
}

/**
 * Whether some process is blocked in a read of the terminal of process `pid`. False where that cannot be told.
 * Linux lets one reader in at a time, so a read of no bytes is refused exactly when another is waiting.
 */
export function hasWaitingReader(pid: number): boolean {
  let fd: number | undefined;
  try {
    fd = openSync(terminalPath(pid), constants.O_RDONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
    // readSync would skip the system call.
    readvSync(fd, [Buffer.alloc(0)]);
    return false;
  } catch (error) {
    return errnoOf(error) === "EAGAIN";
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
