/** The matchers for text, style, cursor and exit status. The session judges them: see session/expect/. */

import { inspect } from "node:util";
import type { MatcherState } from "vitest";
import { badInput, type TrecError } from "../base/errors.ts";
import { printable } from "../base/printable.ts";
import { inRange, MAX_DELAY_MS } from "../base/ranges.ts";
import type { Cursor, Position } from "../screen/frame.ts";
import { DEFAULTS, type ExpectRequest, type Pattern } from "../session/contract.ts";
import type { StyleQuery } from "../session/expect/style.ts";
import type { Session } from "./index.ts";
import { ownerOf, saveFailedScreen } from "./vitest-sessions.ts";

export interface MatcherOptions {
  /** By default 5000, or a little less than the test has left, so that a failure can still show the screen. */
  timeoutMs?: number;
}

export interface TextMatcherOptions extends MatcherOptions {
  /** Judge only this match of the text, from 0. */
  nth?: number;
}

/** Only the given fields are checked. A hidden cursor has no position or style. */
export type CursorQuery = Partial<Cursor> & { visible?: boolean };

/** The part of the test's timeout that is reserved for saving the screen after a failure. */
const REPORT_MS = 750;

export function checkSession(session: Session): void {
  if (typeof session?.waitForText === "function") return;
  const hint = session instanceof Promise ? "Await launch() first." : 'Get one from launch() in "trec/vitest".';
  throw badInput("usage", "This matcher takes a trec session.", hint);
}

export const testOf = (state: MatcherState, session: Session) => ownerOf(session) ?? state.task;

export function timeoutOf(state: MatcherState, session: Session, { timeoutMs }: MatcherOptions = {}): number {
  if (timeoutMs !== undefined) return inRange("timeoutMs", timeoutMs, 0, MAX_DELAY_MS);
  const test = testOf(state, session);
  const { startTime, retryCount, repeatCount } = test?.result ?? {};
  // `startTime` is that of the first attempt, so it says nothing about a retry or a repeat.
  const spentMs = startTime && !retryCount && !repeatCount ? Date.now() - startTime : 0;
  const leftMs = (test?.timeout || Number.POSITIVE_INFINITY) - spentMs;
  // The test is still running, so that time went on hooks or the clock is faked. Use the default.
  if (leftMs <= 0) return DEFAULTS.timeoutMs;
  return Math.round(Math.min(DEFAULTS.timeoutMs, Math.max(leftMs - REPORT_MS, leftMs / 2)));
}

/** Runs an assertion of the session's, and turns its outcome into a matcher's result. */
export async function matcherResult(state: MatcherState, session: Session, assertion: Promise<unknown>) {
  try {
    await assertion;
    return { pass: !state.isNot, message: () => "" };
  } catch (error) {
    if ((error as TrecError).code !== "expectation_failed") throw error;
    const saved = await saveFailedScreen(session, testOf(state, session));
    return { pass: state.isNot, message: () => `${printable((error as TrecError).report())}\n\n${saved}` };
  }
}

function expectThat(state: MatcherState, session: Session, request: ExpectRequest, options?: TextMatcherOptions) {
  checkSession(session);
  const timeoutMs = timeoutOf(state, session, options);
  return matcherResult(state, session, session.expect({ ...request, nth: options?.nth, not: state.isNot, timeoutMs }));
}

export function patternOf(text: string | RegExp): Pattern {
  if (text instanceof RegExp) return { text: text.source, regex: true, flags: text.flags };
  if (typeof text === "string" && text !== "") return { text };
  throw badInput("usage", `Cannot look for ${inspect(text)}.`, "Give some text, or a RegExp.");
}

export const matchers = {
  async toShowText(this: MatcherState, session: Session, text: string | RegExp, options?: MatcherOptions) {
    return expectThat(this, session, patternOf(text), options);
  },

  async toHaveStyle(
    this: MatcherState,
    session: Session,
    where: string | RegExp | Position,
    style: StyleQuery,
    options?: MatcherOptions,
  ) {
    const place = typeof where === "object" && "x" in where ? { at: { x: where.x, y: where.y } } : patternOf(where);
    return expectThat(this, session, { ...place, style: { ...style } }, options);
  },

  async toHaveCursor(this: MatcherState, session: Session, query: CursorQuery, options?: MatcherOptions) {
    return expectThat(this, session, { cursor: { ...query } }, options);
  },

  async toExitWith(this: MatcherState, session: Session, status: number | string, options?: MatcherOptions) {
    return expectThat(this, session, { exit: status }, options);
  },
};
