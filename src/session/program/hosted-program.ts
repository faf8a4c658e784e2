/** A program joined to an emulator: the state that steps act on and waits look at. */

import { cannotRun } from "../../base/errors.ts";
import type { RunIdentity } from "../../block/identity.ts";
import type { ExitStatus } from "../../pty/exit-status.ts";
import { Pty } from "../../pty/pty.ts";
import type { Frame, Size } from "../../screen/frame.ts";
import { SYNCHRONIZED_TIMEOUT_MS, Terminal } from "../../terminal/terminal.ts";
import { CommandTracker } from "../commands/tracker.ts";
import type { LaunchRequest } from "../contract.ts";
import type { InputContext, InputWriter, Recorder } from "../observer.ts";
import { EchoMask, isDistinctive } from "../secrets/echo-mask.ts";
import { RecentOutput } from "../waits/recent-output.ts";
import { type WaitCheck, Watcher } from "../waits/watcher.ts";
import { hostedEnvironment } from "./environment.ts";
import { FirstDraw } from "./first-draw.ts";
import { identityOf } from "./identity.ts";
import { OutputPacer } from "./output-pacer.ts";
import { RetainedOutput } from "./retained-output.ts";

/** Replies to terminal queries are dropped while this many bytes of input are unread. */
const MAX_PENDING_REPLIES = 1024 * 1024;

/** Stands for a secret among the keys of a typed line, so that its value is not kept. */
const UNKNOWN_KEY = Uint8Array.of(0);

export type ProgramSettings = Required<Omit<LaunchRequest, "record" | "force" | "keepRecording">>;

export class HostedProgram {
  readonly terminal: Terminal;
  readonly pty: Pty;
  readonly retained: RetainedOutput;
  readonly recorder: Recorder | undefined;
  readonly commands: CommandTracker;
  readonly recentOutput = new RecentOutput();
  readonly isLenient: boolean;
  readonly #settings: ProgramSettings;
  /** Called with each chunk of output, secrets masked. */
  readonly outputListeners = new Set<(chunk: Buffer) => void>();
  /** Times are those of `performance.now()`. */
  readonly startedAt = performance.now();
  lastOutputAt: number | undefined;
  /** Whether the screen has shown anything. Output that only sets the terminal up does not count. */
  hasDrawn = false;
  lastInputAt: number | undefined;
  frameBeforeInput: Frame;
  exit: ExitStatus | null = null;
  /** Rises whenever the screen or the modes may have changed. */
  revision = 0;
  isStopped = false;

  readonly #watcher = new Watcher();
  readonly #firstDraw = new FirstDraw();
  readonly #mask = new EchoMask((chunk) => this.#show(chunk));
  readonly #pacer = new OutputPacer({
    size: () => this.terminal.size,
    take: (slice) => this.#mask.write(slice),
    pause: () => this.pty.pause(),
    resume: () => this.pty.resume(),
  });
  readonly #inputContext: InputContext = {
    frame: () => this.terminal.frame(),
    modes: () => this.terminal.modes,
    lineSettings: () => this.pty.lineSettings,
  };
  #timedUpdate: number | undefined;
  #updateTimer: NodeJS.Timeout | undefined;
  #stopping: Promise<ExitStatus> | undefined;

  /** `record` is called only once the program has started, so that a failed start replaces no file. */
  constructor(settings: ProgramSettings, record?: () => Recorder | undefined) {
    const { command, cwd, cols, rows, host, theme, scrollback } = settings;
    this.pty = new Pty({
      command,
      cwd,
      cols,
      rows,
      env: hostedEnvironment(host, cwd, settings.env),
      onOutput: (chunk) => this.#stopping ?? this.#pacer.write(chunk),
      onExit: (status) => this.#pacer.afterBacklog(() => this.#exited(status)),
      onInputProgress: () => {
        this.lastInputAt = performance.now();
        this.#watcher.notify();
      },
    });
    this.terminal = new Terminal({
      cols,
      rows,
      scrollback,
      theme,
      profile: host,
      onReply: (text) => this.#reply(text),
      onShellMark: (mark) => this.commands.mark(mark),
      onBracketedPaste: (isOn) => (isOn ? this.commands.editor.noteStart() : this.commands.endEdit()),
    });
    this.commands = new CommandTracker(this.terminal, this.pty, scrollback);
    this.isLenient = settings.lenient;
    this.#settings = settings;
    this.frameBeforeInput = this.terminal.frame();
    this.retained = new RetainedOutput(settings.maxBytes);
    try {
      this.recorder = record?.();
    } catch (error) {
      void this.stop();
      throw error;
    }
  }

  get identity(): RunIdentity {
    return identityOf(this.#settings);
  }

  /** The time since the last input or output. */
  get quietMs(): number {
    return performance.now() - Math.max(this.lastOutputAt ?? 0, this.lastInputAt ?? 0);
  }

  /** Waits on a check that runs whenever the program writes, reads or exits. Undefined means the time ran out. */
  until<T>(check: WaitCheck<T>, timeoutMs: number, signal?: AbortSignal): Promise<T | undefined> {
    const unlessClosed: WaitCheck<T> = (recheckIn) => {
      const result = check(recheckIn);
      if (result !== undefined || !this.isStopped) return result;
      throw cannotRun("session_closed", "The session was closed.", "Launch the program again.");
    };
    return this.#watcher.until(unlessClosed, timeoutMs, signal);
  }

  /** Call before each input, which may take several writes. A wait for a change compares with the screen saved here. */
  beginInput(): void {
    this.frameBeforeInput = this.terminal.frame();
    this.lastInputAt = performance.now();
    this.#watcher.expectOutput();
  }

  write(bytes: Uint8Array, source: InputWriter): void {
    if (this.exit) return;
    if (source !== "reply") {
      this.lastInputAt = performance.now();
      if (bytes.includes(0x0d)) this.#mask.submitted();
      if (this.commands.input(bytes)) this.recentOutput.restart();
    }
    this.recorder?.input(bytes, source, this.#inputContext);
    this.pty.write(bytes);
  }

  /** Masks a secret before it is typed, unless it is so plain a word that its prompt might contain it. */
  expectSecret(secret: string): void {
    if (isDistinctive(secret)) this.#mask.addSecret(secret, false);
  }

  /** Types `bytes`, the encoding of `secret`. The recording gets only a placeholder. */
  writeSecret(secret: string, bytes: Uint8Array): void {
    // Only a program in raw mode can echo part of a secret: the kernel echoes a whole line or none.
    this.#mask.addSecret(secret, !this.pty.lineSettings.canonical);
    this.recorder?.secret();
    this.commands.input(UNKNOWN_KEY);
    this.pty.write(bytes);
  }

  resize(size: Size): void {
    this.beginInput();
    if (!this.exit) this.recorder?.resize(size);
    this.terminal.resize(size);
    this.pty.resize(size);
    this.revision++;
    this.#watcher.notify();
  }

  /** Freezes the screen, and ends the program and all that it started. */
  stop(): Promise<ExitStatus> {
    this.#pacer.discard();
    this.#stopping ??= this.pty.stop().then((status) => {
      this.isStopped = true;
      this.#exited(status);
      return status;
    });
    return this.#stopping;
  }

  #show(chunk: Buffer): void {
    this.retained.add(chunk);
    if (this.commands.entry) this.recentOutput.add(chunk);
    this.recorder?.output(chunk);
    this.terminal.write(chunk);
    this.hasDrawn = this.#firstDraw.check(this.terminal);
    this.revision++;
    for (const listener of this.outputListeners) listener(chunk);
    this.#timeSynchronizedUpdate();
    this.lastOutputAt = performance.now();
    this.#watcher.sawOutput(chunk.length, this.lastOutputAt);
  }

  #reply(text: string): void {
    if (this.pty.pendingInput < MAX_PENDING_REPLIES) this.write(Buffer.from(text), "reply");
  }

  #timeSynchronizedUpdate(): void {
    const update = this.terminal.synchronizedUpdate;
    if (update === this.#timedUpdate) return;
    this.#timedUpdate = update;
    clearTimeout(this.#updateTimer);
    if (update === undefined) return;
    this.#updateTimer = setTimeout(() => {
      this.terminal.endSynchronizedUpdate();
      this.hasDrawn = this.#firstDraw.check(this.terminal);
      this.revision++;
      this.#watcher.notify();
    }, SYNCHRONIZED_TIMEOUT_MS);
  }

  #exited(status: ExitStatus): void {
    if (!this.exit) {
      this.#mask.flush();
      this.exit = status;
      this.revision++;
      clearTimeout(this.#updateTimer);
      this.terminal.endSynchronizedUpdate();
      this.recorder?.exit(status, this.#stopping !== undefined);
    }
    this.#watcher.notify();
  }
}
