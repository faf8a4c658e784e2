/** Types piped input into a PTY. A PTY has no end of file, so the end of the input is signalled with Ctrl-D. */

import { setTimeout } from "node:timers/promises";
import type { Pty } from "../../pty/pty.ts";
import { currentSleeps } from "../../pty/waiting-reader.ts";

const POLL_MS = 50;
/** A program that has printed nothing for this long is taken to be waiting for input. */
const QUIET_POLLS = 3;
/** In raw mode Ctrl-D is an ordinary key, so it is sent only this many times. A shell may ask for a second press. */
const MAX_RAW_PRESSES = 2;

/** Presses Ctrl-D whenever the program has read all its input. `outputCount` rises with output. Returns a stop function. */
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
/** If trec cannot detect whether the program is waiting for input, it types the line after this long. */
const PATIENCE_MS = 3000;
/** A program that has started this many sleeps may be polling for input between them, which cannot be detected. */
const POLLING_SLEEPS = 3;

/** Polls, because the kernel has no event for these conditions. The interval grows as the wait goes on. */
async function until(isDone: () => boolean): Promise<void> {
  for (let checks = 0; !isDone(); checks++) {
    await setTimeout(Math.min(PACE_POLL_MS + (checks >> 3), POLL_MS), undefined, { ref: false });
  }
}

/** Resolves to true once the program is waiting for input, or to false if that cannot be detected in `patienceMs`. */
async function programWaits(pty: Pty, outputCount: () => number, patienceMs: number): Promise<boolean> {
  await until(() => !pty.hasUnreadInput);
  let busyMs = performance.now();
  let dueMs = busyMs + patienceMs;
  let seen = { state: "", sinceMs: busyMs };
  const sleeps = new Set([""]);
  let isDetectable = true;
  await until(() => {
    const nowMs = performance.now();
    const { echo, canonical } = pty.lineSettings;
    const state = `${echo} ${canonical} ${outputCount()}`;
    if (state !== seen.state) seen = { state, sinceMs: nowMs };
    const isWaiting = canonical && pty.hasWaitingReader;
    if (isWaiting === false) busyMs = nowMs;
    if (isWaiting === false && sleeps.size <= POLLING_SLEEPS) sleeps.add(currentSleeps(pty.pid));
    isDetectable = nowMs - busyMs < patienceMs;
    if (isWaiting === false && nowMs >= dueMs) {
      isDetectable = sleeps.size <= POLLING_SLEEPS && !pty.isHeldElsewhere;
      dueMs = nowMs + patienceMs;
    }
    return isWaiting || !isDetectable || ((!echo || !canonical) && nowMs - seen.sinceMs >= SETTLE_MS);
  });
  return isDetectable;
}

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
  let patienceMs = PATIENCE_MS;
  let lines = 0;
  for await (const chunk of input) {
    for (let rest = chunk; rest.length > 0; lines++) {
      const isPaced = lines < PACED_LINES;
      const isWanted = !isPaced || (await programWaits(pty, outputCount, patienceMs));
      const length = (isPaced && rest.findIndex((byte) => byte === 0x0a || byte === 0x0d) + 1) || rest.length;
      type(rest.subarray(0, length));
      rest = rest.subarray(length);
      if (!isWanted) {
        await setTimeout(SETTLE_MS);
        // The program read the line at once, so its waiting cannot be detected. Wait less before the next line.
        if (!pty.hasUnreadInput) patienceMs = SETTLE_MS * 3;
      }
      await until(() => pty.pendingInput === 0);
    }
  }
}
