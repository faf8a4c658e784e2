/** Shows a replay on the user's terminal. Keys are not echoed, and Ctrl-C or q stops. */

import { Display } from "../session/display/display.ts";
import { takeTerminal } from "../session/display/user-terminal.ts";

export async function withReplayView<T>(
  write: (output: Buffer) => void,
  play: (show: (output: Buffer) => void) => Promise<T>,
): Promise<T> {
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
