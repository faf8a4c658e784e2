/** The assertions on text, style, the cursor and the exit status, for every test framework. */

import { inspect } from "node:util";
import { badInput } from "../../base/errors.ts";
import { shellStatus } from "../../pty/exit-status.ts";
import { cursorWords } from "../../screen/diff-words.ts";
import type { Match } from "../../screen/find.ts";
import type { Cell, Frame } from "../../screen/frame.ts";
import { styleWords } from "../../screen/style-words.ts";
import { type Theme, withOverrides } from "../../screen/theme.ts";
import type { ExpectRequest } from "../contract.ts";
import { compilePattern, describePattern, nthOf } from "../waits/pattern.ts";
import type { Expectation, Observed } from "./eventually.ts";
import { cellsOfMatch, checkQuery, checkStyleQuery, hasStyle, type StyleQuery } from "./style.ts";

const show = (value: unknown) => inspect(value, { breakLength: Number.POSITIVE_INFINITY });

/** The request's text in words, and a search for its matches, or for the one that `nth` picks. */
function textOf({ text = "", regex, flags, nth }: ExpectRequest) {
  const pattern = { text, regex, flags };
  const search = compilePattern(pattern);
  const index = nthOf({ nth });
  return {
    words: (nth === undefined ? "" : `match ${nth} of `) + describePattern(pattern),
    matches: (frame: Frame): Match[] => [...search(frame)].slice(index, nth === undefined ? undefined : index + 1),
  };
}

function showsText(request: ExpectRequest): Expectation {
  const { words, matches } = textOf(request);
  return { wanted: `show ${words}`, holds: ({ frame }) => matches(frame).length > 0 };
}

/** The places whose style is judged, each as its cells: the cell `at`, or the matches of the text. */
function placesOf(request: ExpectRequest): { subject: string; places(observed: Observed): Cell[][] } {
  const { at } = request;
  if (!at) {
    const { words, matches } = textOf(request);
    return { subject: words, places: ({ frame }) => matches(frame).map((match) => cellsOfMatch(frame, match)) };
  }
  return {
    subject: `the cell at ${at.x},${at.y}`,
    places({ frame, area }) {
      const cell = frame.lines[at.y - area.y]?.cells[at.x - area.x];
      return cell ? [[cell]] : [];
    },
  };
}

function hasStyleAt(request: ExpectRequest, style: StyleQuery, theme: Theme): Expectation {
  checkStyleQuery(style);
  const { subject, places } = placesOf(request);
  return {
    subject,
    wanted: `have the style ${show(style)}`,
    holds(observed) {
      const found = places(observed);
      const colors = withOverrides(theme, observed.frame.colors);
      if (found.length === 0) return undefined;
      return found.some((cells) => cells.every((cell) => hasStyle(cell.style, style, colors)));
    },
    seen(observed) {
      const styles = new Set(places(observed).flatMap((cells) => cells.map((cell) => styleWords(cell.style))));
      return styles.size > 0 ? `It is ${[...styles].join(", and ")}.` : "It is not on the screen.";
    },
  };
}

function hasCursor(query: object): Expectation {
  checkQuery(query, ["x", "y", "visible", "style", "blinking"]);
  const cursorOf = ({ frame: { cursor }, area }: Observed) =>
    cursor && { ...cursor, x: cursor.x + area.x, y: cursor.y + area.y };
  return {
    subject: "the cursor",
    wanted: `be ${show(query)}`,
    holds(observed) {
      const cursor = cursorOf(observed);
      const found: Record<string, unknown> = { ...cursor, visible: cursor !== null };
      return Object.entries(query).every(([key, value]) => value === undefined || found[key] === value);
    },
    seen(observed) {
      const cursor = cursorOf(observed);
      return `It is ${cursor ? "at " : ""}${cursorWords({ cursor })}.`;
    },
  };
}

function exitsWith(status: number | string): Expectation {
  if (!Number.isInteger(status) && !/^SIG/.test(String(status))) {
    throw badInput("usage", `${show(status)} is not an exit status.`, 'Give a number, or a signal such as "SIGINT".');
  }
  return {
    subject: "the program",
    wanted: `exit with ${status}`,
    holds: ({ exit }) => (exit ? status === shellStatus(exit) || status === exit.signal : undefined),
    seen: ({ exit }) => (exit ? "" : "It is still running."),
  };
}

/** Checks the request, and returns the one assertion that it makes. */
export function expectationOf(request: ExpectRequest, theme: Theme): Expectation {
  const { text, at, style, cursor, exit } = request;
  const subjects = [text, at, cursor, exit].filter((each) => each !== undefined);
  const isStyleMisplaced = style ? text === undefined && !at : at !== undefined;
  if (subjects.length !== 1 || isStyleMisplaced) {
    const hint = "Give text, a style with text or a cell, the cursor, or an exit status.";
    throw badInput("usage", `There is ${subjects.length > 1 ? "more than one thing" : "nothing"} to check.`, hint);
  }
  if (style) return hasStyleAt(request, style as StyleQuery, theme);
  if (cursor) return hasCursor(cursor);
  return exit === undefined ? showsText(request) : exitsWith(exit);
}
