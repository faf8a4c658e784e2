/** Shows a replay on the user's terminal. */

import type { Recording } from "../recording/events.ts";
import { type Pace, retime } from "../recording/retime.ts";
import { Display } from "../session/display/display.ts";
import { takeTerminal } from "../session/display/user-terminal.ts";
import { ReplayClock } from "./clock.ts";

type Show = (output: Buffer) => void;

/** While `play` runs, keys are not echoed, and Ctrl-C or q stops it. */
export async function withReplayView<T>(write: Show, play: (show: Show) => Promise<T>): Promise<T> {
  const { stdin } = process;
  // `takeTerminal` stops the translation of line feeds and prints the reset, so the display need do neither.
  const display = new Display({ write, isTerminal: false });
  const onKeys = (keys: Buffer) => /^q$|\x03/.test(keys.toString()) && process.emit("SIGINT", "SIGINT");
  const release = takeTerminal(() => display.resetSequence());
  if (stdin.isTTY) stdin.on("data", onKeys).resume();
  try {
    return await play(display.show);
  } finally {
    display.end();
    release();
    if (stdin.isTTY) stdin.off("data", onKeys).pause();
  }
}

/** Prints a recording's output at its recorded times. It starts no program. */
export async function replayOutput(recording: Recording, pace: Pace, show: Show, signal: AbortSignal) {
  const clock = new ReplayClock(signal);
  const idleLimitMs = pace.idleLimitMs ?? recording.header.idleLimitMs;
  for (const event of retime(recording.events({ borrow: true }), { ...pace, idleLimitMs })) {
    const wait = clock.until(event.timeMs);
    if (wait) await wait;
    if (event.kind === "output") show(event.bytes);
  }
}
