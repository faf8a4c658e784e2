/** The terminal that trec itself runs in, while a program is shown there and takes its keys. */

import { writeSync } from "node:fs";
import { beforeProcessEnds } from "../../pty/exit-cleanup.ts";
import { native } from "../../pty/native.ts";
import { MAX_SCREEN_SIDE, type Size } from "../../screen/frame.ts";
import { DEFAULTS } from "../contract.ts";

/** Turns off what a program may have left on: input modes, reports, styles and margins. The cursor stays put. */
export const RESET_MODES = [
  "\x1b[?2026l\x1b[?9l\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1004l\x1b[?1005l\x1b[?1006l\x1b[?1015l\x1b[?1016l",
  "\x1b[?2004l\x1b[?2031l\x1b[?2048l\x1b[?1l\x1b>\x1b[>4;0m\x1b[=0;1u\x1b[4l\x1b[?7h\x1b[0m\x1b]8;;\x1b\\\x1b(B\x0f",
  "\x1b[0 q\x1b[?25h\x1b7\x1b[r\x1b8",
].join("");

/** The size of the user's terminal, or the default where there is none. */
export function userTerminalSize(): Size {
  const { columns, rows } = [process.stdout, process.stderr].find((stream) => stream.isTTY) ?? {};
  return {
    cols: Math.min(Math.max(columns || DEFAULTS.cols, 2), MAX_SCREEN_SIDE),
    rows: Math.min(rows || DEFAULTS.rows, MAX_SCREEN_SIDE),
  };
}

function enterRawMode(): void {
  if (!process.stdin.isTTY) return;
  process.stdin.setRawMode(true);
  // Node's raw mode still turns a line feed into CR LF, which moves the cursor of a full-screen program.
  if (process.platform !== "win32") native().passOutputUnchanged(0);
}

function leaveRawMode(resetSequence: string): void {
  try {
    if (process.stdout.isTTY) writeSync(1, resetSequence);
    if (process.stdin.isTTY) process.stdin.setRawMode(false);
  } catch {
    // The terminal has gone, so there is nothing to restore.
  }
}

function suspend(): void {
  leaveRawMode("");
  // This returns once the job is continued.
  process.kill(process.pid, "SIGSTOP");
  enterRawMode();
  process.emit("SIGWINCH", "SIGWINCH");
}

/**
 * Enters raw mode, so that keys and output pass unchanged. Returns the function that prints `resetSequence()` and
 * leaves raw mode, which also runs if the process exits first.
 */
export function takeTerminal(resetSequence: () => string): () => void {
  const release = () => {
    withdraw();
    process.off("SIGTSTP", suspend);
    leaveRawMode(resetSequence());
  };
  const withdraw = beforeProcessEnds(release);
  process.on("SIGTSTP", suspend);
  enterRawMode();
  return release;
}
