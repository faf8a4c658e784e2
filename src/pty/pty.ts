/** One program on a pseudo-terminal. Every byte that it writes is delivered, and its exit comes after the last. */

import { closeSync, constants, openSync } from "node:fs";
import type { SocketConstructorOpts } from "node:net";
import { ReadStream } from "node:tty";
import { cannotRun, TrecError } from "../base/errors.ts";
import type { Size } from "../screen/frame.ts";
import { checkProgram } from "./check-program.ts";
import { beforeProcessEnds } from "./exit-cleanup.ts";
import type { ExitStatus } from "./exit-status.ts";
import { type Idleness, idlenessOf } from "./idleness.ts";
import { InputQueue } from "./input-queue.ts";
import { type LineSettings, native } from "./native.ts";
import { childlessName, descendants } from "./process-table.ts";
import { ProcessTree } from "./process-tree.ts";
import { type Child, setSize, spawn } from "./spawn.ts";
import { hasWaitingReader, isHeldElsewhere } from "./waiting-reader.ts";

export interface PtyOptions extends Size {
  command: readonly string[];
  /** An absolute path. */
  cwd: string;
  /** The whole environment. */
  env: Record<string, string>;
  /** The chunk is a copy, which the callee may keep. */
  onOutput(chunk: Buffer): void;
  onExit(status: ExitStatus): void;
  /** The program has taken some of the input that was waiting for room. */
  onInputProgress?(): void;
}

/** More than a PTY can hold. It bounds the final read, in case a background job keeps writing. */
const MAX_DRAIN_BYTES = 256 * 1024;

/** The most that Linux gives in one read of a terminal. */
const FULL_READ_BYTES = 4095;

/** Reads finish one at a time and are copied out, so all PTYs share this. */
const readBuffer = Buffer.allocUnsafe(64 * 1024);

export class Pty {
  readonly pid: number;
  readonly #options: PtyOptions;
  readonly #tree = new ProcessTree();
  readonly #master: number;
  /** Held open, because reading the master fails once the last slave closes, even with output unread. */
  readonly #slave: number;
  readonly #slavePath: string;
  readonly #reader: ReadStream;
  readonly #input: InputQueue;
  readonly #exited: Promise<ExitStatus>;
  /** Cancels the cleanup that kills the tree when this process ends. */
  #cancelKill: (() => void) | undefined;
  #isOpen = true;

  constructor(options: PtyOptions) {
    const { command, cwd, cols, rows } = options;
    // Throws on an unsupported platform, before any other check.
    native();
    const path = checkProgram(command, cwd, options.env);
    const env = Object.entries(this.#tree.environmentWithId(options.env)).map(([name, value]) => `${name}=${value}`);

    let resolveExit: (status: ExitStatus) => void;
    this.#exited = new Promise((resolve) => {
      resolveExit = resolve;
    });
    let child: Child | undefined;
    const onExit = (status: ExitStatus) => child && resolveExit(this.#finish(status));
    try {
      child = this.#tree.start(() => spawn({ path, command, env, cwd, cols, rows, onExit }));
      this.#slave = openSync(child.slavePath, constants.O_RDWR | constants.O_NOCTTY);
    } catch (error) {
      // Closing the master hangs up on the child.
      if (child) closeSync(child.master);
      child = undefined;
      if (error instanceof TrecError) throw error;
      const hint = "The machine may be out of terminals, processes or open files, or a sandbox may deny /dev/ptmx.";
      throw cannotRun("no_pty", `Cannot open a terminal: ${(error as Error).message}`, hint);
    }
    this.pid = child.pid;
    this.#options = options;
    this.#master = child.master;
    this.#slavePath = child.slavePath;
    this.#cancelKill = beforeProcessEnds(() => this.#tree.kill());
    this.#input = new InputQueue(child.master, () => options.onInputProgress?.());
    const onread = { buffer: readBuffer, callback: (length: number) => this.#deliver(this.#readMore(length)) };
    // The stream's end and errors say nothing that the exit will not.
    this.#reader = new ReadStream(child.master, { onread, autoDestroy: false } as SocketConstructorOpts);
    this.#reader.on("error", () => {}).resume();
  }

  /** Bytes given to `write` that the terminal has had no room for. */
  get pendingInput(): number {
    return this.#input.pending;
  }

  /** Whether input is waiting that the program could read now. */
  get hasUnreadInput(): boolean {
    return this.#isOpen && (this.#input.pending > 0 || native().isReadable(this.#slave));
  }

  /** Whether the program has written output that has not been delivered yet. */
  get hasUnreadOutput(): boolean {
    return this.#isOpen && native().isReadable(this.#master);
  }

  /** The id of the process group that may read the terminal. */
  get foregroundGroup(): number {
    return this.#isOpen ? native().foregroundGroup(this.#master) : 0;
  }

  /** Whether a process is waiting to read input. Undefined where that cannot be told. */
  get hasWaitingReader(): boolean | undefined {
    return this.#isOpen && hasWaitingReader(this.pid, this.#slavePath);
  }

  /** Set if the program is known to have finished with the input that it has read. */
  get idleness(): Idleness | undefined {
    return this.#isOpen ? idlenessOf(this.pid, this.#slavePath) : undefined;
  }

  /** Whether a process outside the program's descendants has the terminal open. Slow: it scans all of /proc. */
  get isHeldElsewhere(): boolean {
    return this.#isOpen && isHeldElsewhere(this.pid, this.#slavePath);
  }

  /** Whether the program has started a process that is still there. False where that cannot be told. */
  get hasChildren(): boolean {
    return descendants(this.pid).length > 1;
  }

  get lineSettings(): LineSettings {
    return this.#isOpen ? native().lineSettings(this.#slave) : { echo: false, canonical: false };
  }

  /** The name of the foreground process, such as `vim`. Empty if it has children, which may be the ones reading. */
  get foregroundProgram(): string {
    return this.#isOpen ? childlessName(native().foregroundGroup(this.#master)) : "";
  }

  write(bytes: Uint8Array): void {
    this.#input.write(bytes);
  }

  resize(size: Size): void {
    if (this.#isOpen) setSize(this.#master, size);
  }

  /** Delivers the output that is waiting now, ahead of the event loop. */
  catchUp(): void {
    const length = this.#isOpen && !this.#reader.isPaused() ? native().readNow(this.#master, readBuffer) : 0;
    if (length > 0) this.#deliver(length);
  }

  /** Stops reading output, which in time makes the program wait. What is left is still delivered at the exit. */
  pause(): void {
    this.#reader.pause();
  }

  resume(): void {
    this.#reader.resume();
  }

  /** Ends the program and all that it started, within 4 s. */
  async stop(): Promise<ExitStatus> {
    await this.#tree.stop();
    this.disown();
    // A program that changed to another user cannot be signalled, but closing its terminal hangs it up.
    const giveUp = setTimeout(() => this.#close(), 500);
    let timer: NodeJS.Timeout | undefined;
    const abandoned = new Promise<ExitStatus>((resolve) => {
      timer = setTimeout(resolve, 1000, { code: null, signal: "SIGHUP" });
    });
    return Promise.race([this.#exited, abandoned]).finally(() => {
      clearTimeout(giveUp);
      clearTimeout(timer);
    });
  }

  /** Leaves the program's background jobs to live on after this process, as a terminal window does. */
  disown(): void {
    this.#cancelKill?.();
    this.#cancelKill = undefined;
  }

  /** After a full read more output is likely waiting. Reading on at once saves a turn of the event loop per 4 KiB. */
  #readMore(first: number): number {
    let [length, last] = [first, first];
    while (last >= FULL_READ_BYTES && length + FULL_READ_BYTES <= readBuffer.length) {
      last = native().readNow(this.#master, readBuffer.subarray(length));
      length += last;
    }
    return length;
  }

  #deliver(length: number): void {
    this.#options.onOutput(Buffer.from(readBuffer.subarray(0, length)));
  }

  #finish(status: ExitStatus): ExitStatus {
    for (let drained = 0; this.#isOpen && drained < MAX_DRAIN_BYTES; ) {
      const length = native().readNow(this.#master, readBuffer);
      if (length === 0) break;
      drained += length;
      this.#deliver(length);
    }
    this.#close();
    if (this.#cancelKill) this.#tree.leaderExited();
    this.#options.onExit(status);
    return status;
  }

  #close(): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    this.#input.close();
    this.#reader.destroy();
    closeSync(this.#slave);
  }
}
