/** Starts a recording's program again and sends it the recorded input, at the recorded times or on cues. */

import { type Action, type ActionOptions, type Ending, readActions } from "../plan/actions.ts";
import { type Analysis, analyzeAsync } from "../plan/infer/checkpoints.ts";
import { cuedInputs } from "../plan/infer/cued-input.ts";
import { volatileCells } from "../plan/infer/volatile.ts";
import { shellStatus } from "../pty/exit-status.ts";
import { endsItself, type Recording } from "../recording/events.ts";
import type { Pace } from "../recording/retime.ts";
import type { Frame } from "../screen/frame.ts";
import { DEFAULTS } from "../session/contract.ts";
import type { LiveSession } from "../session/live-session.ts";
import { showsAnything } from "../session/program/first-draw.ts";
import { ownIdentity } from "../session/program/identity.ts";
import { failure } from "../session/waits/failures.ts";
import { settle } from "../session/waits/waits.ts";
import { Guard } from "../verify/guard/guard.ts";
import { MAX_SCROLLED_ROWS } from "../verify/guard/guard-screen.ts";
import { relaunch, repeat } from "../verify/relaunch.ts";
import { ReplayClock } from "./clock.ts";

/** A first screen that keeps changing counts as drawn after this long. */
const MAX_FIRST_DRAW_MS = 1000;

/** If the guard holds input for longer, the clock restarts, so that later input does not rush to catch up. */
const MAX_CATCH_UP_MS = 100;

interface InputReplay {
  pace: Pace;
  timingMode: "recorded" | "screen";
  secrets: Record<string, string>;
  /** How much later than recorded the first screen, a prompt for a secret, or the program's exit, may come. */
  timeoutMs: number;
  /** Turns the guard off. */
  keepGoing: boolean;
  show(output: Buffer): void;
  signal: AbortSignal;
}

/** Returns the program's status, or 0 if it is still running, as the recorded one was. */
async function awaitEnd({ program }: LiveSession, recorded: Ending["exit"], remainingMs: number, replay: InputReplay) {
  const exits = endsItself(recorded);
  const waitMs = Math.max(0, remainingMs) + (exits ? replay.timeoutMs : DEFAULTS.settleMs);
  const exit = await program.until(() => program.exit ?? undefined, waitMs, replay.signal);
  if (exit || !exits) return exit ? shellStatus(exit) : 0;
  const message = `The program did not exit within ${replay.timeoutMs} ms of when it did in the recording.`;
  throw failure(program, "wait_timed_out", message, "Raise --timeout-ms if it is only slow.");
}

/** Waits until an action may be sent, and throws if it must not be. Actions must come in order. */
type Gate = (action: Action) => Promise<void>;

function gateFor({ program }: LiveSession, analysis: Analysis, replay: InputReplay): Gate {
  if (replay.keepGoing) return async () => {};
  const masker = volatileCells(analysis, { ...ownIdentity(), cwd: process.cwd() });
  const guard = new Guard(program, analysis, { ...replay, masker });
  const checkpoints = analysis.checkpoints({ rowsAbove: MAX_SCROLLED_ROWS });
  let next = checkpoints.next();
  return async (action) => {
    // Tells the guard of each checkpoint whose input has all been sent.
    while (!next.done && (next.value.actions.at(-1)?.eventIndex ?? -1) < action.eventIndex) {
      guard.reached(next.value);
      next = checkpoints.next();
    }
    const reason = await guard.before(action);
    if (reason === undefined) return;
    const held = action.step.kind === "secret" ? "the secret was not typed" : "the rest of the input was not typed";
    const message = `${reason} The program has diverged, so ${held}.`;
    throw failure(program, "cue_missing", message, "To type it whatever the screen shows, add --keep-going.");
  };
}

async function followCues(session: LiveSession, analysis: Analysis, replay: InputReplay): Promise<number> {
  const gate = gateFor(session, analysis, replay);
  let remainingMs = 0;
  for (const { actions, cue, tookMs } of cuedInputs(analysis)) {
    for (const action of actions) {
      await gate(action);
      await repeat(session, action, analysis.header, replay);
    }
    if (cue) await session.wait({ ...cue, timeoutMs: Math.round(replay.timeoutMs + tookMs) }, replay.signal);
    remainingMs = cue ? 0 : tookMs;
  }
  return awaitEnd(session, analysis.exit, remainingMs, replay);
}

/** Waits for the first screen, however slow the start. Input sent sooner would be encoded for the wrong modes. */
async function awaitDrawing({ program }: LiveSession, recorded: Frame, { timeoutMs, signal }: InputReplay) {
  const needsDraw = showsAnything(recorded);
  const hasBegun = () => (needsDraw ? program.hasDrawn : program.lastOutputAt !== undefined);
  await program.until(() => hasBegun() || program.exit !== null || undefined, timeoutMs, signal);
  await settle(program, DEFAULTS.settleMs, MAX_FIRST_DRAW_MS, signal);
}

async function keepTime(session: LiveSession, recording: Recording, gate: Gate, replay: InputReplay): Promise<number> {
  const { pace, signal } = replay;
  const clock = new ReplayClock(signal);
  let firstOutput = Infinity;
  const observe: ActionOptions["observe"] = (_, index, event) => {
    if (event?.kind === "output") firstOutput = Math.min(firstOutput, index);
  };
  const actions = readActions(recording, { retiming: pace, observe });
  let next = actions.next();
  for (let isFirst = true; !next.done; next = actions.next()) {
    const action = next.value;
    const { step, timeMs, eventIndex, frame } = action;
    if (step.kind === "mark") continue;
    const { program } = session;
    await program.until(() => program.exit ?? undefined, Math.max(0, clock.remainingMs(timeMs)), signal);
    if (isFirst && firstOutput < eventIndex) await awaitDrawing(session, frame, replay);
    const heldAt = performance.now();
    await gate(action);
    const wasHeld = performance.now() - heldAt > MAX_CATCH_UP_MS;
    await repeat(session, action, recording.header, replay);
    if (isFirst || wasHeld || step.kind === "secret") clock.resumeAt(timeMs);
    isFirst &&= step.kind === "resize";
  }
  return awaitEnd(session, next.value.exit, clock.remainingMs(next.value.timeMs), replay);
}

export async function replayInput(recording: Recording, replay: InputReplay): Promise<number> {
  const analysis = await analyzeAsync(recording, replay.signal);
  const session = await relaunch(recording.header, replay.secrets, { scrollback: MAX_SCROLLED_ROWS });
  session.program.outputListeners.add(replay.show);
  try {
    if (replay.timingMode === "screen") return await followCues(session, analysis, replay);
    return await keepTime(session, recording, gateFor(session, analysis, replay), replay);
  } finally {
    await session.close();
  }
}
