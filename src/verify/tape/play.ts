/** Runs a tape once for `verify`, and describes the command that failed. */

import { TrecError } from "../../base/errors.ts";
import { diffFrames, type FrameDiff } from "../../screen/diff.ts";
import type { Frame } from "../../screen/frame.ts";
import { isBlank } from "../../screen/text.ts";
import { isExpectation, isInput, placeText, type Tape, type TapeCommand } from "../../tape/language/tape.ts";
import { type PlaceOptions, withPreparedRun } from "../../tape/run/prepare.ts";
import { ScreenDiffers, TapeRun, type TapeRunOptions } from "../../tape/run/tape-run.ts";
import type { VerifyFailure } from "../outcome.ts";

const MAX_INPUTS = 6;

export interface PlayResult {
  /** How many expectations held. */
  checks: number;
  failure?: VerifyFailure;
  lastScreen?: Frame;
}

export function failureAt(
  { commands }: Tape,
  index: number,
  code: string,
  message: string,
  diff: FrameDiff,
): VerifyFailure {
  const { place, source } = commands[index] as TapeCommand;
  const before = commands.slice(0, index);
  const input = before
    .slice(before.findLastIndex(isExpectation) + 1)
    .filter(isInput)
    .slice(-MAX_INPUTS);
  const steps = commands.filter(isExpectation).length;
  const step = Math.min(steps, before.filter(isExpectation).length + 1);
  return {
    code,
    message,
    diff,
    step,
    steps,
    input: input.map((one) => one.source),
    place: placeText(place),
    command: source,
  };
}

/** `perform` does the command at an index. It throws if a check fails. */
export function playTape(
  tape: Tape,
  options: PlaceOptions & TapeRunOptions,
  perform: (run: TapeRun, index: number) => Promise<void>,
): Promise<PlayResult> {
  return withPreparedRun(tape, options, async (prepared) => {
    const run = await TapeRun.start(tape, prepared, options);
    const result: PlayResult = { checks: 0 };
    let index = 0;
    try {
      for (const command of tape.commands) {
        await perform(run, index);
        index++;
        if (!isExpectation(command)) continue;
        result.checks++;
        const frame = run.program.terminal.frame();
        if (!frame.lines.every(isBlank)) result.lastScreen = frame;
      }
      // The last line that was entered gets its time to run.
      if (tape.commands.findLastIndex(isInput) > tape.commands.findLastIndex(isExpectation)) await run.awaitReader();
    } catch (error) {
      if (!(error instanceof TrecError) || error.exitCode !== 1) throw error;
      const frame = run.program.terminal.frame();
      const diff = error instanceof ScreenDiffers ? error.diff : diffFrames(frame, frame);
      result.failure = failureAt(tape, index, error.code, `${error.message} ${error.hint}`.trim(), diff);
    } finally {
      await run.session.close();
    }
    return result;
  });
}
