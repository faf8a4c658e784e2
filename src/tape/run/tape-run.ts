/** One run of a tape's terminal: sends the input of its commands, and waits for what they expect. */

import { checkFailed, TrecError } from "../../base/errors.ts";
import type { Block } from "../../block/block.ts";
import { blockDifference } from "../../block/difference.ts";
import type { RunFacts } from "../../block/volatile/rules.ts";
import type { Step } from "../../input/steps.ts";
import { activityOf } from "../../pty/activity.ts";
import { describeExit, shellStatus } from "../../pty/exit-status.ts";
import { loadTheme } from "../../render/theme-file.ts";
import type { FrameDiff } from "../../screen/diff.ts";
import { lineText } from "../../screen/text.ts";
import { LiveSession } from "../../session/live-session.ts";
import { factsOfFolder } from "../../session/program/folder-facts.ts";
import type { HostedProgram } from "../../session/program/hosted-program.ts";
import { factsOfRun } from "../../session/program/run-facts.ts";
import { isNeedless } from "../../session/steps/recorded-steps.ts";
import { failure } from "../../session/waits/failures.ts";
import { LiveScreens } from "../../session/waits/live-screens.ts";
import { blockMatcher } from "../../session/waits/match-block.ts";
import { MAX_HOLD_MS, patiently, staysIdle } from "../../session/waits/patience.ts";
import { withinTimeLimit } from "../../session/waits/pattern.ts";
import type { Recheck } from "../../session/waits/watcher.ts";
import type { Tape, TapeCommand } from "../language/tape.ts";
import { fixtureOf } from "./fixture.ts";
import type { PreparedRun } from "./prepare.ts";
import { gridOf } from "./size.ts";

export interface TapeRunOptions {
  secrets: Record<string, string>;
  signal: AbortSignal;
}

/** A `Screen` that did not come. */
export class ScreenDiffers extends TrecError {
  readonly diff: FrameDiff;

  constructor(message: string, diff: FrameDiff, code = "screen_differs") {
    super(1, { code, message, hint: "" });
    this.diff = diff;
  }
}

/** After a line is entered, the next input waits this long for a program to read it, or longer while one works. */
const READER_WAIT_MS = { idle: 1000, working: 10_000 };
/** Any other input waits this long for the program to finish with the one before. */
const ANSWER_WAIT_MS = { silent: 30, working: 250 };
/** A script that starts one program after another seems idle for a moment between them, but not for this long. */
const RESTED_MS = 20;
/** A screen that matches must stay this long if the program has a timer set. */
const TIMED_HOLD_MS = 100;
/** A shell that has been back at its prompt for this long will show nothing more. */
const FINAL_QUIET_MS = 1000;

const isKey = (step: Step, key: string, ctrl = false) => step.kind === "key" && step.key === key && step.ctrl === ctrl;

export class TapeRun {
  readonly session: LiveSession;
  readonly program: HostedProgram;
  readonly screens: LiveScreens;
  readonly facts: RunFacts;
  readonly #options: TapeRunOptions;
  readonly #timeoutMs: number;
  /** A program was started or a line was entered, and nothing has shown since that it is ready for more. */
  #awaitsReader = true;
  #sentRevision = -1;

  private constructor(tape: Tape, run: PreparedRun, session: LiveSession, options: TapeRunOptions) {
    const typed = tape.commands.map((command) => (command.kind === "type" ? command.text : "")).join("\n");
    this.session = session;
    this.program = session.program;
    this.screens = new LiveScreens(this.program);
    this.facts = {
      ...factsOfRun(this.program, run.env),
      ...factsOfFolder(run.cwd, fixtureOf(tape.path)),
      wasTyped: (text) => typed.includes(text),
    };
    this.#options = options;
    this.#timeoutMs = tape.settings.WaitTimeout;
  }

  static async start(tape: Tape, run: PreparedRun, options: TapeRunOptions): Promise<TapeRun> {
    const { Profile: host } = tape.settings;
    const session = await LiveSession.launch({
      ...run,
      ...gridOf(tape.settings),
      host,
      theme: loadTheme(tape.settings.Theme),
      maxBytes: 0,
    });
    return new TapeRun(tape, run, session, options);
  }

  get signal(): AbortSignal {
    return this.#options.signal;
  }

  /** Whether the shell has told that it is at its prompt. */
  get isAtPrompt(): boolean {
    const { commands, pty, lastInputAt = 0, lastOutputAt = 0 } = this.program;
    const isReading = commands.phase === "prompt" && lastOutputAt > lastInputAt && pty.hasWaitingReader !== false;
    // The shell prints its prompt after the mark, so the prompt may not be on the screen yet.
    return isReading && !pty.hasUnreadOutput;
  }

  /** Waits until the program has dealt with all input and waits for more. False if the time ran out. */
  async awaitAnswer(idleMs: number, workingMs = idleMs): Promise<boolean> {
    const { program } = this;
    const startedAt = performance.now();
    let busyAt = -Infinity;
    const isReady = staysIdle(program, () => {
      const isBusy = activityOf(program.pty.pid) === "running" || program.pty.hasUnreadOutput;
      if (isBusy) busyAt = performance.now();
      const hasReader = program.pty.hasWaitingReader !== false && (program.hasDrawn || !this.#awaitsReader);
      return !isBusy && !program.pty.hasUnreadInput && hasReader;
    });
    const hasRested = () => performance.now() >= Math.max(startedAt + idleMs, busyAt + RESTED_MS);
    const check = (recheckIn: Recheck) => isReady(recheckIn) || (hasRested() ? false : undefined);
    return (await program.until(check, Math.max(idleMs, workingMs), this.#options.signal)) ?? false;
  }

  /** Waits until a program that was started reads input, so that keys are not echoed ahead of its output. */
  async awaitReader(): Promise<void> {
    await this.awaitAnswer(READER_WAIT_MS.idle, READER_WAIT_MS.working);
    this.noteReady();
  }

  /** Call when the tape has waited in its own way, so that the next input need not wait for a reader. */
  noteReady(): void {
    this.#awaitsReader = false;
    this.session.markStarted();
  }

  /** Waits until the step may be sent. */
  async awaitTurn(step: Step): Promise<void> {
    if (step.kind === "mark") return;
    if (isKey(step, "c", true)) await this.awaitAnswer(this.#awaitsReader ? READER_WAIT_MS.idle : 0);
    else if (this.#awaitsReader) await this.awaitReader();
    else await this.#awaitLastKey();
    this.noteReady();
  }

  /** A program may draw a moment after it has read a key, and draw otherwise if the next comes first. */
  async #awaitLastKey(): Promise<void> {
    const { program } = this;
    const hasPrinted = () => program.revision !== this.#sentRevision || undefined;
    await program.until(hasPrinted, Math.max(0, ANSWER_WAIT_MS.silent - program.quietMs), this.signal);
    await this.awaitAnswer(ANSWER_WAIT_MS.silent, ANSWER_WAIT_MS.working);
  }

  async send(step: Step): Promise<void> {
    const { program } = this;
    const { secrets, signal } = this.#options;
    if (isNeedless(step, program)) return;
    await this.session.perform([step], { secrets, timeoutMs: this.#timeoutMs }, signal);
    this.#sentRevision = program.revision;
    this.#awaitsReader ||= isKey(step, "enter") && !program.terminal.onAlternateScreen;
  }

  /** `Wait`, `Expect` and `ExpectGone`. */
  async awaitText(command: Extract<TapeCommand, { kind: "wait" | "expect" }>): Promise<void> {
    const { program } = this;
    const { pattern, timeoutMs } = command;
    const { signal } = this.#options;
    if (command.kind === "expect") {
      const search =
        typeof pattern === "string" ? { text: pattern } : { text: pattern.source, regex: true, flags: pattern.flags };
      // Text that is about to be drawn would count as gone.
      if (command.isGone) await (this.#awaitsReader ? this.awaitReader() : this.#awaitLastKey());
      await this.session.wait({ ...search, gone: command.isGone, timeoutMs }, signal);
      return this.noteReady();
    }
    const shownText = () => {
      const frame = program.terminal.frame();
      const rows = command.scope === "line" ? frame.lines.slice(program.terminal.cursorRow).slice(0, 1) : frame.lines;
      return rows.map((row) => lineText(row).trimEnd()).join("\n");
    };
    const hasCome = () => withinTimeLimit(command.pattern.source, () => command.pattern.test(shownText()));
    await this.awaitAnswer(ANSWER_WAIT_MS.silent, ANSWER_WAIT_MS.working);
    if (await program.until(() => hasCome() || (program.exit ? false : undefined), timeoutMs, signal))
      return this.noteReady();
    const message = `${pattern} did not match ${command.scope === "line" ? "the cursor's line" : "the screen"} within ${timeoutMs} ms.`;
    throw failure(program, "wait_timed_out", message, "If it is only slow, write Wait@1m or raise WaitTimeout.");
  }

  /** Gives the exit status, as a shell would. */
  async awaitExit(timeoutMs: number): Promise<number> {
    const { program } = this;
    const exit = await patiently(program, () => program.exit ?? undefined, timeoutMs, this.#options.signal);
    if (exit) return shellStatus(exit);
    throw failure(
      program,
      "no_exit",
      `The program did not exit within ${timeoutMs} ms.`,
      "If it is only slow, write ExpectExit@1m.",
    );
  }

  /** Makes a check for a screen that matches the block and stays. One that the tape waits past need not stay. */
  matchCheck(block: Block, mayPass: boolean): (recheckIn: Recheck) => boolean {
    const match = blockMatcher(block, this.facts);
    const hold = mayPass
      ? { leastMs: 0, timedMs: 0, mostMs: 0 }
      : { leastMs: 0, timedMs: TIMED_HOLD_MS, mostMs: MAX_HOLD_MS };
    return this.screens.matchCheck(() => match(this.screens.read()) !== undefined, hold);
  }

  /** Call once a screen has been compared. */
  acceptScreen(): void {
    this.screens.accept();
    this.noteReady();
  }

  async awaitScreen(block: Block, timeoutMs: number, mayPass: boolean): Promise<void> {
    const { program } = this;
    const startedAt = performance.now();
    const [hasMatched, match] = [this.matchCheck(block, mayPass), blockMatcher(block, this.facts)];
    const check = (recheckIn: Recheck) => {
      if (hasMatched(recheckIn)) return true;
      recheckIn(FINAL_QUIET_MS / 4);
      const isFinal = program.quietMs >= FINAL_QUIET_MS && this.isAtPrompt && !program.pty.hasChildren;
      return program.exit || (isFinal && !match(this.screens.read())) ? false : undefined;
    };
    const hasCome = () => match(this.screens.read()) !== undefined;
    if (await patiently(program, check, timeoutMs, this.#options.signal, hasCome)) return this.acceptScreen();
    const { diff, remarks } = blockDifference(block, this.screens.read(), this.facts);
    const waited = program.exit
      ? `The program ${describeExit(program.exit)}.`
      : `Waited ${Math.round(performance.now() - startedAt)} ms.`;
    throw new ScreenDiffers(["The screen is not as the tape has it.", waited, ...remarks].join(" "), diff);
  }
}

export const statusDiffers = (expected: number, actual: number) =>
  checkFailed("status_differs", `The program exited with status ${actual}, not ${expected}.`, "");
