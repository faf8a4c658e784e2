/** The matchers for text, style, cursor and exit status, and how any matcher waits and fails. */

import { inspect } from "node:util";
import type { MatcherState } from "vitest";
import { badInput, checkFailed } from "../base/errors.ts";
import { printable } from "../base/printable.ts";
import { inRange, MAX_DELAY_MS } from "../base/ranges.ts";
import { describeExit, shellStatus } from "../pty/exit-status.ts";
import { cursorWords } from "../screen/diff-words.ts";
import { searchFor } from "../screen/find.ts";
import type { Cursor, Position } from "../screen/frame.ts";
import { styleWords } from "../screen/style-words.ts";
import { textRows } from "../screen/text.ts";
import { withOverrides } from "../screen/theme.ts";
import { DEFAULTS } from "../session/contract.ts";
import type { Session, View } from "./index.ts";
import { saveArtifacts } from "./vitest-artifacts.ts";
import { ownerOf, watch } from "./vitest-sessions.ts";
import { cellsAt, checkQuery, checkStyleQuery, hasStyle, type StyleQuery } from "./vitest-style.ts";

export interface MatcherOptions {
  /** By default 5000, or a little less than the test has left, so that a failure can still show the screen. */
  timeoutMs?: number;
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

interface Expectation {
  /** These make the sentence "Expected SUBJECT to WANTED". */
  subject: string;
  wanted: string;
  /** Undefined means that there is nothing to judge yet. It satisfies neither the matcher nor its `.not`. */
  holds(moment: View): boolean | undefined;
  seen?(moment: View): string;
}

export async function expectEventually(
  state: MatcherState,
  session: Session,
  expectation: Expectation,
  options?: MatcherOptions,
) {
  checkSession(session);
  const wanted = !state.isNot;
  const timeoutMs = timeoutOf(state, session, options);
  const moment = await watch(session, (now) => expectation.holds(now) === wanted, timeoutMs);
  if (moment.holds) return { pass: wanted, message: () => "" };
  const message = `Expected ${expectation.subject} ${wanted ? "" : "not "}to ${expectation.wanted}.`;
  const ending = moment.exit ? `The program ${describeExit(moment.exit)}.` : `Waited ${timeoutMs} ms.`;
  const hint = [expectation.seen?.(moment), ending].filter(Boolean).join(" ");
  const report = checkFailed("expectation_failed", message, hint, { screen: textRows(moment.frame.lines) }).report();
  const saved = await saveArtifacts(session, testOf(state, session));
  return { pass: !wanted, message: () => `${printable(report)}\n\n${saved}` };
}

const show = (value: unknown) =>
  typeof value === "string" ? JSON.stringify(value) : inspect(value, { breakLength: Number.POSITIVE_INFINITY });

function checkText(text: unknown): void {
  if (text instanceof RegExp || (typeof text === "string" && text !== "")) return;
  throw badInput("usage", `Cannot look for ${show(text)}.`, "Give some text, or a RegExp.");
}

export const matchers = {
  async toShowText(this: MatcherState, session: Session, text: string | RegExp, options?: MatcherOptions) {
    checkText(text);
    const search = searchFor(text);
    const holds = ({ frame }: View) => !search(frame)[Symbol.iterator]().next().done;
    const expectation = { subject: "the screen", wanted: `show ${show(text)}`, holds };
    const result = await expectEventually(this, session, expectation, options);
    // A successful wait tells the session that the program has started, so the first input is not delayed.
    if (result.pass && !this.isNot) await session.waitForText(text, { timeoutMs: 0 }).catch(() => {});
    return result;
  },

  async toHaveStyle(
    this: MatcherState,
    session: Session,
    where: string | RegExp | Position,
    style: StyleQuery,
    options?: MatcherOptions,
  ) {
    checkSession(session);
    checkStyleQuery(style);
    const isCell = typeof where === "object" && "x" in where;
    if (!isCell) checkText(where);
    const expectation: Expectation = {
      subject: isCell ? `the cell at ${where.x},${where.y}` : show(where),
      wanted: `have the style ${show(style)}`,
      holds({ frame, theme }) {
        const places = cellsAt(frame, where);
        const colors = withOverrides(theme, frame.colors);
        if (places.length === 0) return undefined;
        return places.some((cells) => cells.every((cell) => hasStyle(cell.style, style, colors)));
      },
      seen({ frame }) {
        const styles = new Set(cellsAt(frame, where).flatMap((cells) => cells.map((cell) => styleWords(cell.style))));
        return styles.size > 0 ? `It is ${[...styles].join(", and ")}.` : "It is not on the screen.";
      },
    };
    return expectEventually(this, session, expectation, options);
  },

  async toHaveCursor(this: MatcherState, session: Session, query: CursorQuery, options?: MatcherOptions) {
    checkQuery(query, ["x", "y", "visible", "style", "blinking"]);
    const expectation: Expectation = {
      subject: "the cursor",
      wanted: `be ${show(query)}`,
      holds({ frame: { cursor } }) {
        const found: Record<string, unknown> = { ...cursor, visible: cursor !== null };
        return Object.entries(query).every(([key, value]) => value === undefined || found[key] === value);
      },
      seen: ({ frame }) => `It is ${frame.cursor ? "at " : ""}${cursorWords(frame)}.`,
    };
    return expectEventually(this, session, expectation, options);
  },

  async toExitWith(this: MatcherState, session: Session, status: number | string, options?: MatcherOptions) {
    if (!Number.isInteger(status) && !/^SIG/.test(String(status))) {
      throw badInput("usage", `${show(status)} is not an exit status.`, 'Give a number, or a signal such as "SIGINT".');
    }
    const expectation: Expectation = {
      subject: "the program",
      wanted: `exit with ${status}`,
      holds: ({ exit }) => (exit ? status === shellStatus(exit) || status === exit.signal : undefined),
      seen: ({ exit }) => (exit ? "" : "It is still running."),
    };
    return expectEventually(this, session, expectation, options);
  },
};
