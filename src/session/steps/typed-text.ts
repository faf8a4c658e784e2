/**
 * Waits until Enter can follow text. A program that detects pastes by timing takes Enter for a newline if it comes soon
 * after the program has processed the text. That can be long after it read the text, so the screen is the evidence.
 */

import { sameScreen } from "../../screen/compare.ts";
import type { Frame } from "../../screen/frame.ts";
import { textRows } from "../../screen/text.ts";
import type { HostedProgram } from "../program/hosted-program.ts";
import type { Recheck } from "../waits/watcher.ts";
import { comparableBeforeCursor, type EchoState, echoOf } from "./echo.ts";

export interface TypedText {
  /** The latest of what was typed since the last input of another kind. Secrets are left out. */
  text: string;
  /** The screen, and the count of synchronized updates, before the last step that typed. */
  frame: Frame;
  synchronizedUpdates: number;
  /** The time, and the program's revision, at the last write. */
  sentAt: number;
  revision: number;
}

/** Paste detectors watch for up to 120 ms after the last character. */
const PASTE_WINDOW_MS = 150;

/** For a program that has answered with something other than the text, and so may not have finished with it. */
const UNCERTAIN_GAP_MS = 500;

/** Text this short may be a menu's keys, whose only effect is to move a highlight. */
const MAX_MENU_KEYS = 2;

/** No event tells when a program reads or blocks. Most do so at once, so polling starts fast and slows down. */
const pollMs = (waitedMs: number) => Math.min(1 + waitedMs / 4, 25);

/** Whether the program redraws its screen in frames, as interface toolkits do, rather than echoing each key. */
function drawsFrames({ terminal }: HostedProgram, typed: TypedText): boolean {
  return terminal.synchronizedUpdateCount > typed.synchronizedUpdates || terminal.frame().cursor === null;
}

/** Whether the cursor is on the last line of scrolling output. A REPL may show one row of hints below it. */
function isAtLinePrompt({ terminal }: HostedProgram): boolean {
  if (terminal.onAlternateScreen || terminal.modes.mouseTracking !== "none") return false;
  const { cursor, lines } = terminal.frame();
  return cursor !== null && textRows(lines.slice(cursor.y + 1)).length <= 1;
}

/** How long Enter must wait after the screen came to be as it is. Undefined if the screen is no evidence yet. */
function gapAfter(echo: EchoState, program: HostedProgram, typed: TypedText): number | undefined {
  const isFramed = drawsFrames(program, typed);
  if (echo === "whole") return !isFramed && isAtLinePrompt(program) ? 0 : PASTE_WINDOW_MS;
  if (echo === "other") return UNCERTAIN_GAP_MS;
  if (echo === "part") return undefined;
  // A frame that changes only away from the cursor may be an animation.
  const frame = program.terminal.frame();
  const mayBeMenu = frame.cursor === null && typed.text.length <= MAX_MENU_KEYS;
  return (!isFramed || mayBeMenu) && !sameScreen(typed.frame, frame) ? UNCERTAIN_GAP_MS : undefined;
}

/** Gives up after `limitMs` with no evidence, since a program need not show what is typed. */
export async function waitUntilProcessed(
  program: HostedProgram,
  typed: TypedText,
  limitMs: number,
  signal?: AbortSignal,
): Promise<void> {
  const { pty, terminal } = program;
  const startedAt = performance.now();
  let seen: { frame: Frame; echo: EchoState; inputLine: string; since: number } | undefined;
  let idleSince: number | undefined;

  const look = () => {
    const frame = terminal.frame();
    if (seen?.frame === frame) return seen;
    const [echo, inputLine] = [echoOf(typed.text, typed.frame, frame), comparableBeforeCursor(frame)];
    const changedAt = Math.max(program.lastOutputAt ?? 0, typed.sentAt);
    const since = seen?.echo === echo && seen.inputLine === inputLine ? seen.since : changedAt;
    seen = { frame, echo, inputLine, since };
    return seen;
  };

  const isProcessed = (recheckIn: Recheck) => {
    if (program.exit || pty.lineSettings.canonical) return true;
    const now = performance.now();
    recheckIn(pollMs(now - startedAt));
    const isPastLimit = now - startedAt >= limitMs;
    if (pty.hasUnreadInput) {
      [seen, idleSince] = [undefined, undefined];
      return isPastLimit || undefined;
    }
    const { echo, since } = look();
    const gapMs = gapAfter(echo, program, typed);
    if (gapMs === undefined ? isPastLimit : now >= since + gapMs) return true;

    const idleness = pty.idleness;
    const hasAnswered = program.revision > typed.revision;
    if (idleness === "blocked" && hasAnswered && !drawsFrames(program, typed)) return true;
    idleSince = idleness === undefined ? undefined : (idleSince ?? now);
    return (idleSince !== undefined && now >= idleSince + PASTE_WINDOW_MS) || undefined;
  };
  // Evidence that comes just before the limit still gets its gap.
  await program.until(isProcessed, limitMs + UNCERTAIN_GAP_MS, signal);
}
