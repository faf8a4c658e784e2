/** The user's terminal while it shows a replay: it only draws, keys are not echoed, and Ctrl-C or q stops. */

import { DrawingFilter } from "../session/display/drawing-filter.ts";
import { TerminalReset } from "../session/display/terminal-reset.ts";
import { takeTerminal } from "../session/display/user-terminal.ts";

/** Runs `play`, and puts the terminal back however that ends. */
export async function withReplayView<T>(
  write: (output: Buffer) => void,
  play: (show: (output: Buffer) => void) => Promise<T>,
): Promise<T> {
  const { stdin } = process;
  const filter = new DrawingFilter();
  const reset = new TerminalReset();
  let isMidLine = false;
  const onKeys = (keys: Buffer) => /^q$|\x03/.test(keys.toString()) && process.emit("SIGINT", "SIGINT");
  const release = takeTerminal(() => `${reset.sequence()}${isMidLine ? "\r\n" : ""}`);
  if (stdin.isTTY) stdin.on("data", onKeys).resume();
  try {
    return await play((output) => {
      const shown = filter.write(output);
      if (shown.length === 0) return;
      reset.watch(shown);
      isMidLine = shown.at(-1) !== 0x0a;
      write(shown);
    });
  } finally {
    release();
    if (stdin.isTTY) stdin.off("data", onKeys).pause();
  }
}
