/** Performs a tape's commands as a test does: with no typing delays and no pauses, and drawing nothing. */

import { checkFailed } from "../../base/errors.ts";
import { graphemes } from "../../session/steps/step-runner.ts";
import { sleep } from "../../session/waits/waits.ts";
import { isExpectation, isInput, type Tape, type TapeCommand } from "../language/tape.ts";
import { statusDiffers, type TapeRun } from "./tape-run.ts";

/** Whether the tape goes on waiting after a command, so that what the command saw may pass by itself. */
export function waitsOn({ commands }: Tape, index: number): boolean {
  const following = commands.slice(index + 1, index + 10);
  const next = following.find((command) => isInput(command) || isExpectation(command) || command.kind === "wait");
  return next !== undefined && !isInput(next);
}

async function type(run: TapeRun, text: string): Promise<void> {
  await run.awaitTurn({ kind: "text", text });
  // Many programs take characters that come together for one key. A shell and the kernel's line editor do not.
  if (run.isAtPrompt || run.program.pty.lineSettings.canonical) return run.send({ kind: "text", text });
  for (const character of graphemes(text)) {
    await run.awaitTurn({ kind: "text", text: character });
    await run.send({ kind: "text", text: character });
  }
}

export async function perform(run: TapeRun, tape: Tape, index: number): Promise<void> {
  const command = tape.commands[index] as TapeCommand;
  switch (command.kind) {
    case "type":
      return type(run, command.text);
    case "step":
      for (let sent = 0; sent < command.count; sent++) {
        await run.awaitTurn(command.step);
        await run.send(command.step);
      }
      return;
    case "sleep":
      return sleep(run.program, command.ms, run.signal);
    case "wait":
    case "expect":
      return run.awaitText(command);
    case "screen":
      if (command.block) return run.awaitScreen(command.block, command.timeoutMs, waitsOn(tape, index));
      throw checkFailed("screen_missing", "This Screen has no block yet.", "");
    case "exit": {
      const status = await run.awaitExit(command.timeoutMs);
      if (status !== command.status) throw statusDiffers(command.status, status);
    }
  }
}
