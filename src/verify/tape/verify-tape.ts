/** Verifies or updates one tape. */

import { parse } from "node:path";
import { withoutBlockStyles } from "../../block/match.ts";
import { isExpectation, type Tape, type TapeCommand } from "../../tape/language/tape.ts";
import { fixtureOf } from "../../tape/run/fixture.ts";
import { perform } from "../../tape/run/perform.ts";
import type { Outcome } from "../outcome.ts";
import { playTape } from "./play.ts";
import { type TapeUpdateOptions, updateTape } from "./update.ts";

interface TapeVerifyOptions extends Omit<TapeUpdateOptions, "hasFixture"> {
  update: boolean;
  ignoreStyle: boolean;
  masks: readonly unknown[];
}

/** The time that a command takes in a demo, waits aside. */
function playTimeMs(command: TapeCommand): number {
  if (command.kind === "type") return [...command.text].length * command.delayMs;
  if (command.kind === "step") return command.count * command.delayMs;
  return "ms" in command ? command.ms : 0;
}

function withoutStyles(tape: Tape): Tape {
  const commands = tape.commands.map((command) =>
    command.kind === "screen" && command.block ? { ...command, block: withoutBlockStyles(command.block) } : command,
  );
  return { ...tape, commands };
}

export async function verifyTape(written: Tape, options: TapeVerifyOptions): Promise<Omit<Outcome, "durationMs">> {
  const tape = options.ignoreStyle ? withoutStyles(written) : written;
  const { path, commands, notices } = tape;
  const fixture = fixtureOf(path);
  const notes = [
    ...notices,
    !commands.some(isExpectation) && "It has no Screen, Expect or ExpectExit, so nothing was compared.",
    options.masks.length > 0 && "--mask does not apply to a tape. Write a placeholder in its place.",
  ].filter((note) => note !== false);
  const common = {
    file: path,
    fixture,
    notes,
    recordedMs: Math.round(commands.reduce((sum, one) => sum + playTimeMs(one), 0)),
  };
  if (!options.update) {
    const result = await playTape(tape, options, (run, index) => perform(run, tape, index));
    return { ...common, ...result, status: result.failure ? "failed" : "passed" };
  }
  const { change, isUnsteady, ...result } = await updateTape(tape, { ...options, hasFixture: fixture !== undefined });
  if (result.failure) return { ...common, ...result, status: "failed" };
  if (isUnsteady)
    notes.push("The last run still showed something new, so the tape may fail again. Read what was added.");
  if (!fixture)
    notes.push(
      `It ran once, so trec could not see what varies. With a folder ${parse(path).name}.fixture beside it, it runs three times.`,
    );
  return { ...common, ...result, status: change ? "updated" : "passed", failure: change };
}
