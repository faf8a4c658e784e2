/** `verify --update` for a tape: runs it, with a fixture several times, and rewrites the blocks that differ. */

import { setTimeout } from "node:timers/promises";
import { badInput, checkFailed } from "../../base/errors.ts";
import { NEW_BLOCK } from "../../block/block.ts";
import { blockDifference } from "../../block/difference.ts";
import type { ScreenLines } from "../../block/screen-lines.ts";
import { diffFrames } from "../../screen/diff.ts";
import { textRows } from "../../screen/text.ts";
import { awaitPrompt } from "../../session/steps/recorded-steps.ts";
import { blockMatcher } from "../../session/waits/match-block.ts";
import { rewriteTape, type TapeEdit } from "../../tape/language/rewrite.ts";
import { isInput, placeText, type ScreenCommand, type Tape, type TapeCommand } from "../../tape/language/tape.ts";
import { perform, waitsOn } from "../../tape/run/perform.ts";
import { COPY_NAMES, type PlaceOptions } from "../../tape/run/prepare.ts";
import { ScreenDiffers, type TapeRun, type TapeRunOptions } from "../../tape/run/tape-run.ts";
import type { AddedPlaceholder, VerifyFailure } from "../outcome.ts";
import { confirmDivergence } from "../questions.ts";
import { awaitRest } from "./await-rest.ts";
import { ScreenCalibration } from "./calibration.ts";
import { shareMeasurements } from "./measurements.ts";
import { objectionTo, promptOf } from "./objections.ts";
import { failureAt, type PlayResult, playTape } from "./play.ts";

export interface TapeUpdateOptions extends PlaceOptions, TapeRunOptions {
  keepGoing: boolean;
  hasFixture: boolean;
}

export interface UpdateResult extends PlayResult {
  /** The first difference that was accepted. Absent if the tape is unchanged. */
  change?: VerifyFailure;
  placeholders: AddedPlaceholder[];
  /** The last run still showed something new. */
  isUnsteady?: boolean;
}

const LEAST_RUNS = 3;
/** While each run still shows something new, another follows, up to this many in all. */
const MAX_RUNS = 12;
/** A few random sentences may share words by chance. If one was seen, so many last runs must show nothing new. */
const STEADY_RUNS_AFTER_SENTENCE = 5;
/** So that clocks show another second in each run. */
const RUN_GAP_MS = 1100;

function refuseRepeatedScreens({ commands }: Tape): void {
  const places = commands
    .filter(({ kind }) => kind === "screen" || kind === "exit")
    .map(({ place }) => `${placeText(place)}:${place.column + 1}`);
  const repeated = places.find((place, at) => places.indexOf(place) < at);
  if (repeated === undefined) return;
  const hint = "Each use may show another screen. Move the Screen into the tape that has the Source.";
  throw badInput("bad_tape", `${repeated} is taken in twice, so it cannot be updated.`, hint);
}

class TapeUpdate {
  readonly #tape: Tape;
  readonly #options: TapeUpdateOptions;
  readonly #screens = new Map<TapeCommand, ScreenCalibration>();
  readonly #statuses = new Map<TapeCommand, number>();
  #change: VerifyFailure | undefined;
  #hasLearned = false;
  #isRepeat = false;

  constructor(tape: Tape, options: TapeUpdateOptions) {
    this.#tape = tape;
    this.#options = options;
    for (const command of tape.commands)
      if (command.kind === "screen") this.#screens.set(command, new ScreenCalibration(command));
  }

  async run(): Promise<UpdateResult> {
    const { hasFixture, signal } = this.#options;
    refuseRepeatedScreens(this.#tape);
    let steadyRuns = 0;
    for (let count = 1; ; count++) {
      this.#hasLearned = false;
      this.#isRepeat = count > 1;
      const options = { ...this.#options, copyName: COPY_NAMES[(count - 1) % COPY_NAMES.length] };
      const result = await playTape(this.#tape, options, (run, index) => this.#perform(run, index));
      if (result.failure) return { ...result, placeholders: [] };
      steadyRuns = this.#hasLearned ? 0 : steadyRuns + 1;
      const hasSentence = [...this.#screens.values()].some((screen) => screen.hasRandomSentence);
      const isSteady = count >= LEAST_RUNS && steadyRuns >= (hasSentence ? STEADY_RUNS_AFTER_SENTENCE : 1);
      const isDone = !hasFixture || count === MAX_RUNS || isSteady;
      if (isDone) return { ...result, ...this.#write(), isUnsteady: hasFixture && steadyRuns === 0 };
      await setTimeout(RUN_GAP_MS, undefined, { signal });
    }
  }

  #write(): Pick<UpdateResult, "change" | "placeholders"> {
    shareMeasurements([...this.#screens.values()]);
    const edits = this.#tape.commands.flatMap((command): TapeEdit[] => {
      const [block, status] = [this.#screens.get(command)?.learned, this.#statuses.get(command)];
      if (command.kind === "screen" && block) return [{ command, block }];
      return command.kind === "exit" && status !== undefined && status !== command.status ? [{ command, status }] : [];
    });
    rewriteTape(edits);
    return { change: this.#change, placeholders: [...this.#screens.values()].flatMap(({ added }) => added) };
  }

  async #perform(run: TapeRun, index: number): Promise<void> {
    const command = this.#tape.commands[index] as TapeCommand;
    if (command.kind === "screen") return this.#learnScreen(run, command, index);
    if (command.kind !== "exit") return perform(run, this.#tape, index);
    const status = await run.awaitExit(command.timeoutMs);
    const earlier = this.#statuses.get(command) ?? status;
    if (status !== earlier)
      throw checkFailed(
        "status_varies",
        `The program exited with status ${earlier} in one run and ${status} in another.`,
        "",
      );
    this.#statuses.set(command, status);
    if (status === command.status) return;
    const frame = run.program.terminal.frame();
    this.#change ??= failureAt(
      this.#tape,
      index,
      "status_differs",
      `The exit status is now ${status}.`,
      diffFrames(frame, frame),
    );
  }

  async #learnScreen(run: TapeRun, command: ScreenCommand, index: number): Promise<void> {
    const calibration = this.#screens.get(command) as ScreenCalibration;
    const { block } = calibration;
    const screens = await awaitRest(run, block, command.timeoutMs, waitsOn(this.#tape, index));
    const screen = screens[0] as ScreenLines;
    if (!block || !blockMatcher(block, run.facts)(screen)) await this.#guard(run, index, calibration, screen);
    // The facts must be those of this moment when a later run is compared with it.
    const [elapsedMs, pids] = [run.facts.elapsedMs(), run.facts.pids?.()];
    const { lastOutputAt = 0, lastInputAt = run.program.startedAt } = run.program;
    const facts = {
      ...run.facts,
      answerMs: lastOutputAt - lastInputAt,
      elapsedMs: () => elapsedMs,
      pids: pids && (() => pids),
    };
    if (!calibration.add(screens.map((one) => ({ screen: one, run: facts })))) return;
    this.#hasLearned = true;
    const differing = screens.find((one) => !block || !blockMatcher(block, facts)(one)) ?? screen;
    this.#change ??= failureAt(
      this.#tape,
      index,
      "screen_differs",
      "The screen changed.",
      blockDifference(block ?? NEW_BLOCK, differing, facts).diff,
    );
  }

  /** Throws if the screen should not be learned, or the input that follows should not be typed. */
  async #guard(run: TapeRun, index: number, { block }: ScreenCalibration, screen: ScreenLines): Promise<void> {
    const { keepGoing, hasFixture, signal } = this.#options;
    const { commands, path, settings } = this.#tape;
    const next = commands.slice(index + 1).find(isInput);
    // An error that only a later run shows comes from what an earlier one left behind, and must not become a placeholder.
    if ((!next || run.program.exit) && !this.#isRepeat) return;
    if (next?.kind === "step" && next.step.kind === "secret")
      await awaitPrompt(run.program, (block && promptOf(block)?.text.trim()) ?? "", settings.WaitTimeout, signal);
    if (!block || keepGoing) return;
    const others = commands.flatMap((other, at) =>
      other.kind === "screen" && other.block && at !== index ? [other.block] : [],
    );
    const reason = objectionTo({ block, screen, identity: run.facts, others, isIsolated: hasFixture });
    if (!reason || (await confirmDivergence(path, reason, textRows(screen.frame.lines), signal))) return;
    const { diff } = blockDifference(block, screen, run.facts);
    throw new ScreenDiffers(`${reason} The rest of the input was not typed.`, diff, "cue_missing");
  }
}

export const updateTape = (tape: Tape, options: TapeUpdateOptions) => new TapeUpdate(tape, options).run();
