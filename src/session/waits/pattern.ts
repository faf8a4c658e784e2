/** Turns the texts of a request into a search. */

import { createContext, Script } from "node:vm";
import { badInput, errnoOf } from "../../base/errors.ts";
import { inRange } from "../../base/ranges.ts";
import { cropLines } from "../../screen/crop.ts";
import { type Match, searchFor } from "../../screen/find.ts";
import type { Frame, Line } from "../../screen/frame.ts";
import type { Rectangle } from "../../screen/image.ts";
import type { Pattern, WaitRequest } from "../contract.ts";

type Search = (screen: Pick<Frame, "lines">) => Iterable<Match>;

/** A match, and which of the patterns it is of. */
export interface PatternMatch {
  match: Match;
  index: number;
}

/** A normal expression searches the largest screen in milliseconds. One that backtracks badly may never finish. */
const MAX_SEARCH_MS = 2000;

let guard: { script: Script; context: { run?: () => unknown } } | undefined;

/** A leading `(?#NAME)` names an expression that a client has translated from its own language. `\` escapes in NAME. */
const NAME_COMMENT = /^\(\?#((?:[^\\)]|\\.)*)\)/s;

export function describePattern({ text, regex, flags = "" }: Pattern): string {
  if (!regex) return JSON.stringify(text);
  return NAME_COMMENT.exec(text)?.[1]?.replace(/\\(.)/gs, "$1") ?? `/${text}/${flags}`;
}

/** Every regular expression of a request is made here. */
export function compileRegex(text: string, flags?: string): RegExp {
  // Unicode mode refuses harmless escapes such as `\-`, so it is used only where it matters.
  const needsUnicode = NAME_COMMENT.test(text) || /\\[pPu]\{|[\u{10000}-\u{10ffff}]/u.test(text);
  try {
    return new RegExp(text.replace(NAME_COMMENT, ""), flags ?? (needsUnicode ? "u" : ""));
  } catch (error) {
    throw badInput("bad_regex", `${(error as Error).message}.`, "Correct it, or look for literal text.");
  }
}

/** Runs a search for the regular expression `source` inside a vm script, because only its timeout can interrupt one. */
export function withinTimeLimit<T>(source: string, search: () => T): T {
  guard ??= { script: new Script("run()"), context: createContext() };
  guard.context.run = search;
  try {
    return guard.script.runInContext(guard.context, { timeout: MAX_SEARCH_MS });
  } catch (error) {
    if (errnoOf(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    const message = `Searching for ${describePattern({ text: source, regex: true })} took more than ${MAX_SEARCH_MS} ms.`;
    throw badInput("bad_regex", message, "Take out nested repeats such as (a+)+.");
  }
}

export function compilePattern(pattern: Pattern): Search {
  const { text, regex, flags } = pattern;
  if (text === "") throw badInput("usage", "The text to look for is empty.", "Give some text.");
  const search = searchFor(regex ? compileRegex(text, flags) : text);
  return regex ? (screen) => withinTimeLimit(text, () => [...search(screen)]) : search;
}

/** A request's `text` or `texts`. A string among `texts` is read as `text` would be. */
export function patternsOf({ text, texts, regex, flags }: WaitRequest): Pattern[] {
  if (text !== undefined && texts) throw badInput("usage", "Both text and texts are given.", "Leave one out.");
  if (texts?.length === 0) throw badInput("usage", "The list of texts is empty.", "Give some text.");
  const given = texts ?? (text === undefined ? [] : [text]);
  return given.map((each) => (typeof each === "string" ? { text: each, regex, flags } : each));
}

/**
 * A search for all the patterns, in any rows or in an area of them. The matches come in reading order, and in the order
 * of the patterns where two start in one cell. Their positions count from the first row's first cell, even with an area.
 */
export function compilePatterns(patterns: readonly Pattern[]) {
  const searches = patterns.map(compilePattern);
  return (allLines: readonly Line[], area?: Rectangle): PatternMatch[] => {
    const lines = area ? cropLines(allLines, area) : allLines;
    const found: PatternMatch[] = [];
    searches.forEach((search, index) => {
      for (const match of search({ lines }))
        found.push({ match: area ? { ...match, x: match.x + area.x, y: match.y + area.y } : match, index });
    });
    return searches.length > 1 ? found.sort((a, b) => a.match.y - b.match.y || a.match.x - b.match.x) : found;
  };
}

/** The match that a request asks for, which is the first unless it has `nth`. */
export function nthOf({ nth = 0 }: Pick<WaitRequest, "nth">): number {
  return inRange("nth", nth, 0, Number.MAX_SAFE_INTEGER);
}

export function describePatterns(patterns: readonly Pattern[]): string {
  return patterns.map(describePattern).join(" or ");
}
