/** Runs a tape as a demo, and gives what its outputs are made from. */

import { TrecError } from "../../base/errors.ts";
import { withCuts } from "../../recording/cuts.ts";
import type { Recording } from "../../recording/events.ts";
import { printDiff } from "../../screen/diff-print.ts";
import { placeText, type Tape, type TapeCommand } from "../language/tape.ts";
import { type PlaceOptions, withPreparedRun } from "../run/prepare.ts";
import { gridOf } from "../run/size.ts";
import { ScreenDiffers, TapeRun, type TapeRunOptions } from "../run/tape-run.ts";
import { DemoPlayer } from "./demo-player.ts";

export interface DemoOptions extends PlaceOptions, TapeRunOptions {
  isFast: boolean;
  /** Called before each command, with its index. */
  onCommand(index: number): void;
}

export type Demo = Pick<DemoPlayer, "screenshots" | "texts"> & { recording: Recording; uncut: Recording };

/** The error, with the command that it came from. */
function atCommand(error: TrecError, { place, source }: TapeCommand): TrecError {
  const labels = { expected: "the tape", actual: "this run" };
  const hint = error instanceof ScreenDiffers ? printDiff(error.diff, { color: false, labels }) : error.hint;
  return new TrecError(error.exitCode, {
    ...error.toJSON(),
    message: `${placeText(place)}: ${source}: ${error.message}`,
    hint,
  });
}

export function playDemo(tape: Tape, options: DemoOptions): Promise<Demo> {
  return withPreparedRun(tape, options, async (prepared) => {
    const run = await TapeRun.start(tape, prepared, options);
    const player = new DemoPlayer(run, tape, options.isFast);
    const { recorder, screenshots, texts } = player;
    try {
      await player.start();
      for (const [index, command] of tape.commands.entries()) {
        options.onCommand(index);
        await player.perform(index).catch((error) => {
          throw error instanceof TrecError ? atCommand(error, command) : error;
        });
      }
      recorder.add({ kind: "output", bytes: Buffer.alloc(0) });
    } finally {
      await run.session.close();
    }
    const { Title: title, Profile: profile } = tape.settings;
    const header = {
      ...gridOf(tape.settings),
      shell: false,
      clean: false,
      envNames: [],
      term: "xterm-256color",
      title,
      profile,
    };
    const whole: Recording = { path: tape.path, format: "trec", header, events: () => recorder.events };
    return { recording: await withCuts(whole, recorder.cuts, options.signal), uncut: whole, screenshots, texts };
  });
}
