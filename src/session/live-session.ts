/** A session that runs in this process. `capture`, the library, the driver and each keeper are built on it. */

import { resolve } from "node:path";
import { badInput, TrecError } from "../base/errors.ts";
import { inRange } from "../base/ranges.ts";
import { didYouMean } from "../base/suggest.ts";
import { checkWritable } from "../files/write.ts";
import { checkPositions, takeSecrets } from "../input/check-steps.ts";
import { parseStep, type Step } from "../input/steps.ts";
import { programFiles } from "../outputs/program-files.ts";
import { checkOutputs } from "../outputs/rule.ts";
import type { ExitStatus } from "../pty/exit-status.ts";
import type { RecordingHeader } from "../recording/events.ts";
import { describeFolder } from "../recording/folder.ts";
import type { Match } from "../screen/find.ts";
import { compileRegion } from "../screen/region.ts";
import { DEFAULT_THEME } from "../screen/theme.ts";
import { PROFILE_NAMES } from "../terminal/profiles.ts";
import { exec, read } from "./commands/exec.ts";
import type { LineKeys } from "./commands/line-keys.ts";
import type * as Contract from "./contract.ts";
import { Display, type DisplayOutput } from "./display/display.ts";
import { describeExpectation, eventually } from "./expect/eventually.ts";
import { expectationOf } from "./expect/expectations.ts";
import { matchScreen } from "./expect/match-screen.ts";
import { type AgentRecorder, joinRecorders } from "./observer.ts";
import { CLOSE_OPTIONS, SEND_OPTIONS, SETTLE_OPTIONS, WATCH_OPTIONS } from "./options/calls.ts";
import { LAUNCH_OPTIONS } from "./options/launch.ts";
import { HostedProgram, type ProgramSettings } from "./program/hosted-program.ts";
import { KeptRecording } from "./record/kept-recording.ts";
import { userShell } from "./record/recorded-launch.ts";
import { sessionHeader, sessionRecorder } from "./record/recorder.ts";
import { describeWait } from "./record/step-markers.ts";
import { regionOutput, shownPart } from "./shown.ts";
import { Mutex } from "./steps/mutex.ts";
import { awaitPrompt, isNeedless, settingsToRun } from "./steps/recorded-steps.ts";
import { StepRunner } from "./steps/step-runner.ts";
import { areaNow, findNow } from "./waits/look.ts";
import { nthOf } from "./waits/pattern.ts";
import { settle, settleFirst, waitFor } from "./waits/waits.ts";

/** The first input waits for the program to draw and go quiet, for at most this long unless the program is busy. */
const START_WAIT_MS = 1000;

const WAITING_STEPS: Step["kind"][] = ["wait", "see", "sleep", "click-text"];

/** Fills in the defaults, and checks the ranges, because calls from the library skip the driver's validation. */
function settingsOf(request: Contract.LaunchRequest): ProgramSettings {
  const { command = [], cwd = ".", env = {}, host = LAUNCH_OPTIONS.host.default } = request;
  const checked = (name: "cols" | "rows" | "scrollback" | "maxBytes") => {
    const { schema, default: fallback } = LAUNCH_OPTIONS[name];
    return inRange(name, request[name] ?? fallback, schema.minimum, schema.maximum);
  };
  if (!PROFILE_NAMES.includes(host)) {
    const hint = `${didYouMean(host, PROFILE_NAMES)}The profiles are ${PROFILE_NAMES.join(", ")}.`;
    throw badInput("usage", `Unknown host profile ${JSON.stringify(host)}.`, hint);
  }
  const isUserShell = request.userShell || request.command === undefined;
  return {
    command: isUserShell ? [userShell(), ...command] : command,
    cwd: resolve(cwd),
    env,
    host,
    theme: request.theme ?? DEFAULT_THEME,
    cols: checked("cols"),
    rows: checked("rows"),
    scrollback: checked("scrollback"),
    maxBytes: checked("maxBytes"),
    userShell: isUserShell,
    plainShell: request.plainShell ?? false,
    clean: request.clean ?? false,
    lenient: request.lenient ?? false,
    prompts: request.prompts ?? {},
  };
}

export interface LiveRequest extends Contract.LaunchRequest {
  /** When re-recording: the old header, whose description of the folder is kept in place of one of `cwd`. */
  keepFolderOf?: RecordingHeader;
  /** The recording replaces one that a person may have made, so it is not marked as replaceable. */
  isUpdate?: boolean;
}

interface PerformOptions extends Omit<Contract.SendRequest, "steps"> {
  /** What the kept recording calls each step, in place of its written form. */
  markerName?: string;
}

export class LiveSession implements Contract.Controls {
  readonly program: HostedProgram;
  readonly #settings: ProgramSettings;
  readonly #stepRunner: StepRunner;
  readonly #inputLock = new Mutex();
  readonly #execLock = new Mutex();
  /** The deadline of the wait before the first input. Undefined once that wait is over or not needed. */
  #startsBy: number | undefined;
  #display: Display | undefined;
  readonly #agentRecorder: AgentRecorder | undefined;
  readonly kept: KeptRecording | undefined;

  private constructor(
    settings: ProgramSettings,
    program: HostedProgram,
    agentRecorder: AgentRecorder | undefined,
    kept: KeptRecording | undefined,
  ) {
    this.kept = kept;
    this.#agentRecorder = agentRecorder;
    this.#settings = settings;
    this.program = program;
    this.#stepRunner = new StepRunner(program);
    this.#startsBy = program.startedAt + START_WAIT_MS;
  }

  static async launch(
    request: LiveRequest,
    makeRecorder?: (settings: ProgramSettings) => AgentRecorder | undefined,
  ): Promise<LiveSession> {
    const settings = settingsOf(request);
    const { record } = request;
    const toRun = settingsToRun(settings);
    if (record !== undefined) {
      const outputs = [{ path: record, recording: "trec" } as const];
      checkOutputs({ outputs, ...programFiles(settings.command, settings.cwd), force: request.force });
      checkWritable(record);
    }
    // The folder is described before the program starts and can change it.
    const folder =
      record === undefined || request.keepFolderOf
        ? request.keepFolderOf?.folder
        : describeFolder(record, settings.cwd);
    const replaceable = request.isUpdate ? undefined : true;
    let agentRecorder: AgentRecorder | undefined;
    const kept = request.keepRecording ? new KeptRecording(sessionHeader(settings)) : undefined;
    const program = new HostedProgram(toRun, () => {
      const file = record === undefined ? undefined : sessionRecorder(record, settings, { folder, replaceable });
      agentRecorder = makeRecorder?.(settings);
      return joinRecorders(joinRecorders(file, agentRecorder), kept);
    });
    return new LiveSession(settings, program, agentRecorder, kept);
  }

  /** Shows the program's output from now until the session closes. */
  display(output: DisplayOutput): void {
    this.#display = new Display(output);
    this.program.outputListeners.add(this.#display.show);
  }

  /** Skips the wait before the first input, for a caller that has already waited for the first screen. */
  markStarted(): void {
    this.#startsBy = undefined;
  }

  /**
   * Runs a call, and notes in the agent's recording when it returns. Every result or error that an agent gets must pass
   * through here: redaction can hide text in a tool's result only if it knows what the terminal showed at that time.
   */
  async answer<T>({ agent }: Contract.FromAgent, run: () => Promise<T>): Promise<T> {
    try {
      return await run();
    } catch (error) {
      if (agent && error instanceof TrecError && error.details?.screen) this.#agentRecorder?.visit(agent, true);
      throw error;
    } finally {
      if (agent) this.#agentRecorder?.answer(agent);
    }
  }

  async send(request: Contract.SendRequest, signal?: AbortSignal): Promise<void> {
    if (request.agent) this.#agentRecorder?.visit(request.agent, false);
    await this.perform(request.steps.map(parseStep), request, signal);
  }

  /** `send`, for steps that are parsed already. */
  async perform(steps: readonly Step[], options: PerformOptions, signal?: AbortSignal) {
    const { paceMs = SEND_OPTIONS.paceMs.default, timeoutMs = SEND_OPTIONS.timeoutMs.default } = options;
    const { prompts, lenient } = this.#settings;
    this.program.recorder?.reportFailure();
    const secrets = takeSecrets(steps, options.secrets ?? {});
    checkPositions(steps, this.program.terminal.size);
    const { within, pane, nth } = options;
    // Both throw for a bad value, which must be refused before any step is sent.
    compileRegion(options);
    nthOf(options);
    for (const secret of Object.values(secrets)) this.program.expectSecret(secret);
    let unlock: (() => void) | undefined;
    try {
      for (const step of steps) {
        // Concurrent calls must not interleave their keys, so each holds the lock, except while it waits.
        if (WAITING_STEPS.includes(step.kind)) {
          unlock?.();
          unlock = undefined;
        } else unlock ??= await this.#inputLock.acquire();
        signal?.throwIfAborted();
        if (this.#startsBy !== undefined) await this.#awaitStart(step, timeoutMs, signal);
        if (lenient && isNeedless(step, this.program)) continue;
        if (step.kind === "secret" && Object.hasOwn(prompts, step.name)) {
          await awaitPrompt(this.program, prompts[step.name] ?? "", timeoutMs, signal);
        }
        const how = { secrets, paceMs, timeoutMs, region: { within, pane }, nth, signal };
        const run = () => this.#stepRunner.perform(step, how);
        await (this.kept ? this.kept.markers.step(step, secrets, run, options.markerName) : run());
      }
    } finally {
      unlock?.();
    }
  }

  async #awaitStart({ kind }: Step, timeoutMs: number, signal?: AbortSignal): Promise<void> {
    if (kind === "sleep" || kind === "mark" || kind === "resize") return;
    const leftMs = (this.#startsBy ?? 0) - performance.now();
    if (!WAITING_STEPS.includes(kind)) await settleFirst(this.program, leftMs, timeoutMs, signal);
    this.#startsBy = undefined;
  }

  async wait(request: Contract.WaitRequest, signal?: AbortSignal): Promise<Contract.WaitResult> {
    // One prompt may ask for several secrets. Each still waits until the program is asking for it.
    const isSecretPrompt = Object.values(this.#settings.prompts).some((prompt) => prompt === request.text);
    const result = await this.#marked(
      () => describeWait(request),
      () => waitFor(this.program, isSecretPrompt ? { ...request, visible: true } : request, signal),
    );
    if (!request.gone) this.#startsBy = undefined;
    return result;
  }

  /** Calls take turns. Other input may come while one waits, such as the answer to a question. */
  async exec(request: Contract.ExecRequest, signal?: AbortSignal): Promise<Contract.CommandOutput> {
    if (request.agent) this.#agentRecorder?.visit(request.agent, false);
    const unlock = await this.#execLock.acquire();
    try {
      const type = ({ keys, text }: LineKeys) => {
        this.markStarted();
        return this.perform([{ kind: "bytes", bytes: Buffer.from(keys) }], { markerName: `exec ${text}` }, signal);
      };
      return this.#showing(request, await exec(this.program, request, type, signal));
    } finally {
      unlock();
    }
  }

  async read(request: Contract.ReadRequest): Promise<Contract.CommandOutput> {
    return this.#showing(request, read(this.program, request));
  }

  /** Notes that an agent is given text of the terminal, so that its trace shows the screen under that call. */
  #showing<T>({ agent }: Contract.FromAgent, result: T): T {
    this.program.recorder?.reportFailure();
    if (agent) this.#agentRecorder?.visit(agent, true);
    return result;
  }

  async expect(request: Contract.ExpectRequest, signal?: AbortSignal): Promise<void> {
    const expectation = expectationOf(request, this.#settings.theme);
    const describe = () => `expect ${describeExpectation(expectation, request)}`;
    await this.#marked(describe, () => eventually(this.program, expectation, request, signal));
    if (request.text !== undefined && !request.not) this.#startsBy = undefined;
  }

  matchScreen(request: Contract.MatchScreenRequest, signal?: AbortSignal): Promise<string> {
    const describe = () => `expect the screen ${request.not ? "not " : ""}to match ${request.name}`;
    return this.#marked(describe, () => matchScreen(this.program, request, signal));
  }

  async recording(): Promise<Contract.HeldRecording> {
    if (this.kept) return this.kept.read();
    throw badInput("usage", "The session has kept no recording.", "Launch it with the option to keep one.");
  }

  /** Runs a wait, and marks its end in the kept recording. */
  #marked<T>(describe: () => string, wait: () => Promise<T>): Promise<T> {
    return this.kept ? this.kept.markers.wait(describe, wait) : wait();
  }

  async find(request: Contract.FindRequest): Promise<Match[]> {
    return findNow(this.program, request);
  }

  async screen(request: Contract.ScreenRequest, signal?: AbortSignal): Promise<Contract.SettledScreen> {
    const { program } = this;
    const { settleMs = SETTLE_OPTIONS.settleMs.default, deadlineMs = SETTLE_OPTIONS.deadlineMs.default } = request;
    if (compileRegion(request) && request.scrollback) {
      throw badInput("usage", "A region has no scrollback.", "Leave out --scrollback, or the region.");
    }
    const reason = await settle(program, settleMs, deadlineMs, signal);
    program.recorder?.reportFailure();
    const { shown, parts } = shownPart(program.terminal.frame(), areaNow(program, request), request.marks);
    if (request.agent) this.#agentRecorder?.visit(request.agent, true, parts);
    const drawn = request.output && shown.region ? regionOutput(shown.frame) : undefined;
    return {
      ...shown,
      reason,
      exit: program.exit,
      theme: this.#settings.theme,
      scrollback: request.scrollback ? program.terminal.scrollback() : [],
      output: drawn ?? (request.output ? program.retained.bytes : new Uint8Array()),
      outputBytes: program.retained.total,
    };
  }

  async watch(
    { after, timeoutMs = WATCH_OPTIONS.timeoutMs.default }: Contract.WatchRequest,
    signal?: AbortSignal,
  ): Promise<Contract.View> {
    const { program } = this;
    await program.until(() => program.revision !== after || undefined, timeoutMs, signal);
    const { revision, terminal, exit } = program;
    return { revision, frame: terminal.frame(), modes: terminal.modes, exit, theme: this.#settings.theme };
  }

  async status(): Promise<Contract.Status> {
    const { terminal, pty, exit, retained, startedAt } = this.program;
    const { command, cwd, host } = this.#settings;
    const { title, cursor } = terminal.frame();
    return {
      command,
      cwd,
      pid: pty.pid,
      ...terminal.size,
      host,
      startedAt: new Date(performance.timeOrigin + startedAt).toISOString(),
      title,
      cursor,
      modes: { ...terminal.modes, alternateScreen: terminal.onAlternateScreen },
      outputBytes: retained.total,
      exit,
    };
  }

  async close({ graceMs = CLOSE_OPTIONS.graceMs.default }: Contract.CloseRequest = {}): Promise<ExitStatus> {
    const { program } = this;
    if (graceMs > 0) await program.until(() => program.exit ?? undefined, graceMs);
    this.#display?.end();
    const exit = await program.stop();
    this.#agentRecorder?.close();
    program.recorder?.reportFailure();
    return exit;
  }
}
