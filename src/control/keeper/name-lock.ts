/** Lets only one keeper use a name. It is a kernel lock on the record file, so it is freed if its holder is killed. */

import { closeSync, constants, fstatSync, ftruncateSync, openSync, rmSync, writeFileSync } from "node:fs";
import { cannotRun } from "../../base/errors.ts";
import { fileError, onFile } from "../../files/errors.ts";
import { statFile } from "../../files/folders.ts";
import { native } from "../../pty/native.ts";
import { ownTreeId, ProcessTree } from "../../pty/process-tree.ts";
import { type KeeperFiles, type KeeperRecord, readRecord, SANDBOX_HINT } from "./files.ts";

async function stopProcesses(files: KeeperFiles): Promise<void> {
  const { mark: treeId, keeperPid } = readRecord(files) ?? {};
  // A keeper that locks its name again may find a copy of its own record, and must not kill itself.
  if (treeId && !(keeperPid === process.pid && treeId === ownTreeId())) await new ProcessTree(treeId).stop();
}

function isOpenAs(path: string, fd: number): boolean {
  const [named, open] = [statFile(path), fstatSync(fd)];
  return named !== undefined && named.ino === open.ino && named.dev === open.dev;
}

export class NameLock {
  readonly #files: KeeperFiles;
  readonly #fd: number;

  private constructor(files: KeeperFiles, fd: number) {
    this.#files = files;
    this.#fd = fd;
  }

  /** Undefined when another process holds the name. Removes the processes and socket that a killed keeper left. */
  static async take(files: KeeperFiles): Promise<NameLock | undefined> {
    let fd: number;
    try {
      fd = openSync(files.record, constants.O_RDWR | constants.O_CREAT, 0o600);
    } catch (error) {
      throw cannotRun("no_runtime_dir", fileError(error, "write", files.record).message, SANDBOX_HINT);
    }
    const isLocked = native().tryLock(fd);
    // The last holder may have removed the file between our open and our lock.
    const isCurrent = isOpenAs(files.record, fd);
    if (!isLocked || !isCurrent) {
      closeSync(fd);
      return isCurrent ? undefined : NameLock.take(files);
    }
    await stopProcesses(files);
    ftruncateSync(fd);
    rmSync(files.socket, { force: true });
    return new NameLock(files, fd);
  }

  /** Frees a name by killing its keeper. False if the keeper cannot be killed, as from inside a sandbox. */
  static async revoke(files: KeeperFiles): Promise<boolean> {
    await stopProcesses(files);
    const lock = await NameLock.take(files);
    lock?.release();
    return lock !== undefined;
  }

  /** False once the record file has been removed or replaced. The name is then free, or another keeper's. */
  get isHeld(): boolean {
    try {
      return isOpenAs(this.#files.record, this.#fd);
    } catch {
      // An error other than "not found" does not show that the record is gone.
      return true;
    }
  }

  publish(record: KeeperRecord): void {
    onFile("write", this.#files.record, () => writeFileSync(this.#fd, JSON.stringify(record)));
  }

  release(): void {
    ftruncateSync(this.#fd);
    if (this.isHeld) {
      rmSync(this.#files.socket, { force: true });
      rmSync(this.#files.record, { force: true });
    }
    closeSync(this.#fd);
  }
}
