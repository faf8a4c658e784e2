import { MAX_DELAY_MS } from "../base/ranges.ts";
import { withSecrets } from "../input/check-steps.ts";
import type { ExitStatus } from "../pty/exit-status.ts";
import { Snapshot } from "../render/snapshot.ts";
import { cropFrame } from "../screen/crop.ts";
import type { Match } from "../screen/find.ts";
import type { Highlight } from "../screen/highlights.ts";
import type { Rectangle } from "../screen/image.ts";
import { marksText } from "../screen/marks.ts";
import { compileRegion, formatArea, narrowRegion, type RegionQuery } from "../screen/region.ts";
import { screenText } from "../screen/text.ts";
import {
  type CloseRequest,
  type CommandOutput,
  type Controls,
  DEFAULTS,
  type ExecRequest,
  type ExpectRequest,
  type FindRequest,
  type MatchScreenRequest,
  type Pattern,
  type ReadRequest,
  type ScreenRequest,
  type SendRequest,
  type Status,
  type View,
  type WaitRequest,
  type WaitResult,
} from "../session/contract.ts";
import { type RecordingPaths, saveRecording } from "../session/record/save-recording.ts";
import { screenCursor } from "../session/shown.ts";

export interface WaitOptions
  extends Omit<WaitRequest, keyof Pattern | "texts" | "gone" | "change" | "exit" | "prompt"> {
  signal?: AbortSignal;
}

export interface SendOptions extends Omit<SendRequest, "steps" | "secrets" | "agent"> {
  signal?: AbortSignal;
}

export interface ExecOptions extends Omit<ExecRequest, "line" | "prompt" | "flags" | "agent"> {
  /** Matches the end of a prompt that is not recognized without it. A string is a regular expression too. */
  prompt?: string | RegExp;
  signal?: AbortSignal;
}

export interface ReadOptions extends Omit<ReadRequest, "grep" | "flags" | "agent"> {
  /** Only the lines that match. A string is a regular expression too. */
  grep?: string | RegExp;
}

export interface SettleOptions extends Omit<ScreenRequest, "scrollback" | "marks" | "output" | "agent"> {
  signal?: AbortSignal;
}

export type FindOptions = Omit<FindRequest, keyof Pattern>;

/** A part of a session's screen, from `within` or `pane`. Its methods look only there. Positions stay the screen's. */
export type Region = Session;

type Text = string | RegExp;

function patternOf(text: string | RegExp): Pattern {
  return typeof text === "string" ? { text } : { text: text.source, regex: true, flags: text.flags };
}

const regexOf = (regex: string | RegExp | undefined) =>
  typeof regex === "object" ? regex : { source: regex, flags: undefined };

const isList = (text: Text | readonly Text[]): text is readonly Text[] => Array.isArray(text);
const textsOf = (text: Text | readonly Text[]) => (isList(text) ? { texts: text.map(patternOf) } : patternOf(text));

/** A program in a terminal. A wait that fails throws a TrecError that shows the screen. */
export class Session implements AsyncDisposable {
  readonly #controls: Controls;
  readonly #release: () => Promise<unknown>;
  #closed: Promise<ExitStatus> | undefined;
  #region: RegionQuery = {};
  #whole: Session = this;

  /** @internal */
  constructor(controls: Controls, release: () => Promise<unknown> = () => this.close()) {
    this.#controls = controls;
    this.#release = release;
  }

  /** The rectangle of cells, as a region. */
  within(x: number, y: number, width: number, height: number): Region;
  within(rectangle: Rectangle): Region;
  within(x: number | Rectangle, y = 0, width = 0, height = 0): Region {
    return this.#narrowed({ within: formatArea(typeof x === "object" ? x : { x, y, width, height }) });
  }

  /** The inside of the box whose border holds this title, as a region. Each call and each check looks it up afresh. */
  pane(title: string): Region {
    return this.#narrowed({ pane: title });
  }

  /** @internal The session that a region is a part of. */
  get whole(): Session {
    return this.#whole;
  }

  /**
   * Runs a line in a shell or REPL, and returns its output once the prompt is back. A command that fails or is still
   * running at the timeout is not an error: see `exit` and `state`.
   */
  exec(line: string, { prompt, signal, ...options }: ExecOptions = {}): Promise<CommandOutput> {
    const { source, flags } = regexOf(prompt);
    return this.#controls.exec({ ...options, line, prompt: source, flags }, signal);
  }

  /** The output that no `exec` or `read` has returned yet. It does not wait. */
  read({ grep, ...options }: ReadOptions = {}): Promise<CommandOutput> {
    const { source, flags } = regexOf(grep);
    return this.#controls.read({ ...options, grep: source, flags });
  }

  /** Performs steps in order, such as `send("text:hello", "enter", "wait:Saved")`. If one is invalid, none is sent. */
  send(...steps: string[]): Promise<void>;
  send(steps: readonly string[], options?: SendOptions): Promise<void>;
  async send(...args: string[] | [readonly string[], SendOptions?]): Promise<void> {
    const [steps, { signal, ...options } = {}] = (Array.isArray(args[0]) ? args : [args]) as [string[], SendOptions?];
    await this.#controls.send({ ...withSecrets(steps), ...this.#confined(options) }, signal);
  }

  type(text: string, options?: SendOptions): Promise<void> {
    return this.send([`text:${text}`], options);
  }

  paste(text: string, options?: SendOptions): Promise<void> {
    return this.send([`paste:${text}`], options);
  }

  click(x: number, y: number, button: "left" | "middle" | "right" = "left"): Promise<void> {
    return this.send(`click:${x},${y},${button}`);
  }

  /** Waits for the text, and clicks it. Several matches are an error, unless `nth` picks one. */
  clickText(text: string, options?: SendOptions): Promise<void> {
    return this.send([`click-text:${text}`], options);
  }

  resize(cols: number, rows: number): Promise<void> {
    return this.send(`resize:${cols}x${rows}`);
  }

  /** Waits until the text is visible, and returns its first match. Fails at once if the program ends without it. */
  waitForText(text: string | RegExp, options?: WaitOptions): Promise<Match>;
  /** Waits for the first of the texts to show. `index` says which it is. */
  waitForText(texts: readonly (string | RegExp)[], options?: WaitOptions): Promise<Match & { index: number }>;
  async waitForText(text: Text | readonly Text[], options?: WaitOptions): Promise<Match> {
    const { match, index } = await this.#wait(textsOf(text), options);
    return { ...(match as Match), ...(index !== undefined && { index }) };
  }

  /** Waits until the text, or each of the texts, is absent. */
  async waitForGone(text: string | RegExp | readonly (string | RegExp)[], options?: WaitOptions): Promise<void> {
    await this.#wait({ ...textsOf(text), gone: true }, options);
  }

  /** Waits for a pane to be drawn, and returns it. */
  async waitForPane(title: string, options?: WaitOptions): Promise<Region> {
    const pane = this.pane(title);
    await pane.#wait({}, options);
    return pane;
  }

  async waitForPaneGone(title: string, options?: WaitOptions): Promise<void> {
    await this.pane(title).#wait({ gone: true }, options);
  }

  /** Waits for a screen unlike the one before the last input. */
  async waitForChange(options?: WaitOptions): Promise<void> {
    await this.#wait({ change: true }, options);
  }

  /** Waits for a shell or REPL to be back at its prompt. */
  async waitForPrompt(options?: WaitOptions): Promise<void> {
    await this.#wait({ prompt: true }, options);
  }

  async waitForIdle(options?: WaitOptions): Promise<void> {
    await this.#wait({ idle: true }, options);
  }

  async waitForExit(options?: WaitOptions): Promise<ExitStatus> {
    return (await this.#wait({ exit: true }, options)).exit as ExitStatus;
  }

  /**
   * Yields the screen as it is now, and again whenever it may have changed. It ends when the program does, or after
   * `timeoutMs`. This is the way to wait for anything that the other waits cannot express.
   * A region yields only its part, and nothing while it is not on the screen.
   */
  async *screens({
    timeoutMs = DEFAULTS.timeoutMs,
    signal,
  }: Pick<WaitOptions, "timeoutMs" | "signal"> = {}): AsyncGenerator<View> {
    const deadline = performance.now() + timeoutMs;
    const locate = compileRegion(this.#region);
    const partOf = (view: View): View[] => {
      if (!locate) return [view];
      const { area } = locate(view.frame);
      return area ? [{ ...view, frame: cropFrame(view.frame, area), region: area }] : [];
    };
    let view = await this.#controls.watch({}, signal);
    yield* partOf(view);
    while (!view.exit && performance.now() < deadline) {
      const leftMs = Math.min(Math.max(Math.ceil(deadline - performance.now()), 0), MAX_DELAY_MS);
      view = await this.#controls.watch({ after: view.revision, timeoutMs: leftMs }, signal);
      yield* partOf(view);
    }
  }

  /** Every match on the screen as it is now, in reading order. */
  async find(text: string | RegExp, options: FindOptions = {}): Promise<Match[]> {
    return this.#controls.find({ ...this.#confined(options), ...patternOf(text) });
  }

  /** The settled screen as text. `deadlineMs: 0` takes it as it is now. */
  async text({
    signal,
    ...options
  }: SettleOptions & Pick<ScreenRequest, "scrollback" | "marks"> = {}): Promise<string> {
    const screen = await this.#controls.screen(this.#confined(options), signal);
    const { frame, scrollback, marks } = screen;
    return screenText([...scrollback, ...frame.lines]) + (marks ? marksText(screenCursor(screen), marks) : "");
  }

  /** The text that the settled screen selects or highlights, in reading order. */
  async marks({ signal, ...options }: SettleOptions = {}): Promise<Highlight[]> {
    return (await this.#controls.screen({ ...this.#confined(options), marks: true }, signal)).marks ?? [];
  }

  /** The settled screen. `deadlineMs: 0` takes it as it is now. */
  async snapshot({ signal, ...options }: SettleOptions = {}): Promise<Snapshot> {
    return new Snapshot(await this.#controls.screen({ ...this.#confined(options), output: true }, signal));
  }

  /** Writes what `keepRecording` has kept as `STEM.trec`, and its player as `STEM.html`. It works after `close` too. */
  async saveRecording(stem: string, { title }: { title?: string } = {}): Promise<RecordingPaths> {
    return saveRecording(await this.#controls.recording(), stem, title);
  }

  /** @internal For the matchers. */
  expect(request: ExpectRequest): Promise<void> {
    return this.#controls.expect(request.exit === undefined ? this.#confined(request) : request);
  }

  /** @internal For the matchers. */
  matchScreen(request: MatchScreenRequest): Promise<string> {
    return this.#controls.matchScreen(this.#confined(request));
  }

  status(): Promise<Status> {
    return this.#controls.status();
  }

  /** Stops the program and every process that it started, and returns how it ended. */
  close(options: CloseRequest = {}): Promise<ExitStatus> {
    this.#whole.#closed ??= this.#controls.close(options);
    return this.#whole.#closed;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#release();
  }

  #wait(request: WaitRequest, { signal, ...options }: WaitOptions = {}): Promise<WaitResult> {
    return this.#controls.wait({ ...this.#confined(options), ...request }, signal);
  }

  #narrowed(query: RegionQuery): Region {
    // Disposing of a region leaves its session running.
    const region = new Session(this.#controls, async () => {});
    region.#region = narrowRegion(this.#region, query);
    region.#whole = this.#whole;
    return region;
  }

  #confined<Options extends RegionQuery>(options: Options): Options {
    return { ...options, ...narrowRegion(this.#region, options) };
  }
}
