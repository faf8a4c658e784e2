/** Types piped input into a terminal, and tells the program of its end. A terminal has no end, only the Ctrl-D key. */

import { setTimeout } from "node:timers/promises";
import type { Pty } from "../../pty/pty.ts";
import { hasWaitingReader } from "../../pty/waiting-reader.ts";

const POLL_MS = 50;
/** A program that has printed nothing for this long is taken to be waiting for input. */
const QUIET_POLLS = 3;
/** To a program in raw mode it is a key like any other, so it is not pressed for ever. A shell may ask for two. */
const MAX_RAW_PRESSES = 2;

/** Presses Ctrl-D whenever the program has read all else. `outputCount` rises with output. Returns how to stop. */
export function signalEndOfInput(pty: Pty, outputCount: () => number, type: (bytes: Buffer) => void): () => void {
  let seen = { output: -1, reader: "" };
  let quietPolls = 0;
  let rawPresses = 0;
  const timer = setInterval(() => {
    const { canonical } = pty.lineSettings;
    const now = { output: outputCount(), reader: canonical ? "" : pty.foregroundProgram };
    if (now.reader !== seen.reader) rawPresses = 0;
    const isBusy = pty.hasUnreadInput || (!canonical && now.output !== seen.output);
    quietPolls = isBusy || now.reader !== seen.reader ? 0 : quietPolls + 1;
    seen = now;
    if (quietPolls < QUIET_POLLS || (!canonical && rawPresses++ >= MAX_RAW_PRESSES)) return;
    quietPolls = 0;
    type(Buffer.of(4));
  }, POLL_MS);
  return () => clearInterval(timer);
}

/** Past this many lines the input is data rather than a dialogue, and is typed as fast as it is read. */
const PACED_LINES = 100;
const PACE_POLL_MS = 2;
/** How long a program in raw mode gets to act on a line, which may be a command that asks for a password. */
const SETTLE_MS = 30;
/** A program that waits with `poll` cannot be told from a busy one, so it gets its line after this long. */
const PATIENCE_MS = 3000;

/**
 * Types each line only once the program waits for it. A password typed ahead of its prompt would be echoed and recorded,
 * and many prompts then discard it.
 */
export async function typePiped(
  input: AsyncIterable<Buffer>,
  pty: Pty,
  outputCount: () => number,
  type: (bytes: Buffer) => void,
): Promise<void> {
  const until = async (isDone: () => boolean) => {
    while (!isDone()) await setTimeout(PACE_POLL_MS, undefined, { ref: false });
  };
  /** Whether the last line was typed with no sign that it was wanted, and whether such a line has been read at once. */
  let isUnasked = false;
  let polls = false;
  async function programWaits(): Promise<void> {
    await until(() => !pty.hasUnreadInput);
    const startMs = performance.now();
    let seen = { state: "", sinceMs: startMs };
    await until(() => {
      const nowMs = performance.now();
      const { echo, canonical } = pty.lineSettings;
      const state = `${echo} ${canonical} ${outputCount()}`;
      if (state !== seen.state) seen = { state, sinceMs: nowMs };
      if (canonical && hasWaitingReader(pty.pid)) return true;
      if ((polls || !echo || !canonical) && nowMs - seen.sinceMs >= SETTLE_MS) return true;
      if (nowMs - startMs < (polls ? SETTLE_MS * 3 : PATIENCE_MS)) return false;
      isUnasked = true;
      return true;
    });
  }
  let lines = 0;
  for await (const chunk of input) {
    for (let rest = chunk; rest.length > 0; lines++) {
      const isPaced = lines < PACED_LINES;
      if (isPaced) await programWaits();
      const length = (isPaced && rest.findIndex((byte) => byte === 0x0a || byte === 0x0d) + 1) || rest.length;
      type(rest.subarray(0, length));
      rest = rest.subarray(length);
      if (isUnasked && !polls) {
        await setTimeout(SETTLE_MS);
        polls = !pty.hasUnreadInput;
      }
      isUnasked = false;
      await until(() => pty.pendingInput === 0);
    }
  }
}
