/** Finds the text that an edit or a deletion took out of an event. */

import { diffArrays } from "diff";
import { ExactTexts, WORD } from "../../redact/exact-texts.ts";
import { ANY_PLACEHOLDER } from "../../redact/placeholders.ts";
import { replaceMatches, settle } from "../../redact/ranges.ts";
import { STYLE } from "../../redact/views.ts";
import { mapStrings } from "../redact/strings.ts";

/**
 * The fewest UTF-8 bytes that removed text needs to be searched for. Outside its own event a short text would match
 * by chance. Words that the user picked out of a line are more likely private than a whole line, so they need fewer.
 */
const MIN_BYTES = { inItsEvent: 2, pickedWords: 4, wholeLine: 12 };
/** Past this many changed words, an edit is taken as the deletion of the lines that it changed. */
const MAX_CHANGED_WORDS = 1000;
/** Fields that hold the harness's vocabulary, and nothing that the user or the agent wrote. */
const VOCABULARY_FIELDS = ["name", "model", "trigger", "attachments", "harnessVersion"];

const TOKEN = new RegExp(`${ANY_PLACEHOLDER.source}|${WORD.source}|[^]`, "gu");
/** Redaction has put placeholders and `~` in place of other text, so a passage that holds one would match nothing. */
const PASSAGE_BREAK = new RegExp(String.raw`${ANY_PLACEHOLDER.source.replace(/\((?!\?)/g, "(?:")}|[~\r\n]`);
/** What a tool that reads or searches a file puts before each line: `12<tab>`, `12→` or `path:12:`. */
const LINE_NUMBER = /^ *(?:[^\s:]+:)?\d+[\t→:](?!\d\d\b)/gm;
const FIRST_TO_LAST_WORD = /[\p{L}\p{N}](?:.*[\p{L}\p{N}\p{M}])?/su;

function linesOf(value: object): string[] {
  const lines: string[] = [];
  mapStrings(value, (text, { role, field }) => {
    if (role === "text" && !VOCABULARY_FIELDS.includes(field)) lines.push(text.replace(STYLE, ""));
    return text;
  });
  return lines.join("\n").replace(LINE_NUMBER, "").split("\n");
}

function passagesOf(texts: string[], minBytes: number): string[] {
  const pieces = texts.flatMap((text) => text.split(PASSAGE_BREAK));
  const passages = pieces.flatMap((piece) => FIRST_TO_LAST_WORD.exec(piece)?.[0] ?? []);
  return [...new Set(passages.filter((passage) => Buffer.byteLength(passage) >= minBytes))];
}

/** The lines of a deleted event that are long enough to hide elsewhere. */
export const deletedText = (event: object) => passagesOf(linesOf(event), MIN_BYTES.wholeLine);

/** The runs of words that `before` has and `after` lacks, and those of them that are worth hiding in other events. */
export function removedText(before: object, after: object): { runs: string[]; distinctive: string[] } {
  const [oldLines, newLines] = [linesOf(before), linesOf(after)];
  const tokensOnlyIn = (lines: string[], others: Set<string>) =>
    lines.flatMap((line) => (others.has(line) ? [] : (`${line}\n`.match(TOKEN) ?? [])));
  const oldTokens = tokensOnlyIn(oldLines, new Set(newLines));
  const newTokens = tokensOnlyIn(newLines, new Set(oldLines));
  const changes = diffArrays(oldTokens, newTokens, { maxEditLength: MAX_CHANGED_WORDS }) ?? [
    { removed: true, added: false, value: oldTokens },
  ];
  const removedOrBreaks = changes.flatMap(({ added, removed, value }) => {
    if (added) return [];
    // Spaces and punctuation that the edit happens to share do not end a run.
    const text = value.join("");
    return removed || !FIRST_TO_LAST_WORD.test(text) ? text : "\n";
  });
  const runs = passagesOf([removedOrBreaks.join("")], MIN_BYTES.inItsEvent);
  const wholeLines = new Set(oldLines.map((line) => FIRST_TO_LAST_WORD.exec(line)?.[0]));
  const isDistinctive = (run: string) =>
    Buffer.byteLength(run) >= MIN_BYTES[wholeLines.has(run) ? "wholeLine" : "pickedWords"];
  return { runs, distinctive: runs.filter(isDistinctive) };
}

/** Each occurrence in `value` of one of the matcher's texts. */
export function textsIn(value: object, matcher: ExactTexts): string[] {
  const lines = linesOf(value).join("\n");
  return matcher.find(lines).map(({ start, end }) => lines.slice(start, end));
}

/** How often each of `texts` stands in `values`. */
function countIn(values: Iterable<object>, texts: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  const matcher = new ExactTexts(texts);
  for (const value of texts.length > 0 ? values : []) {
    for (const text of textsIn(value, matcher)) counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  return counts;
}

/** Those of `texts` that stand in none of `values`. */
export function notIn(values: Iterable<object>, texts: string[]): string[] {
  const counts = countIn(values, texts);
  return texts.filter((text) => !counts.has(text));
}

/** Hides those of `removed` that `after` has more often than `before`, from which they were taken. */
export function hideReturned<T extends object>(before: T, after: T, removed: string[]): T {
  const [was, is] = [countIn([before], removed), countIn([after], removed)];
  const returned = removed.filter((text) => (is.get(text) ?? 0) > (was.get(text) ?? 0));
  return hideText([after], returned)[0] as T;
}

/** Puts a placeholder in place of each of `texts`. */
export function hideText<T extends object>(values: T[], texts: string[]): T[] {
  if (values.length === 0 || texts.length === 0) return values;
  const matcher = new ExactTexts(texts);
  const hide = (text: string) => {
    const matches = matcher.find(text).map((range) => ({ ...range, rule: "taken-out" }));
    return replaceMatches(text, settle(text, matches));
  };
  return values.map((value) => mapStrings(value, (text, { role }) => (role === "id" ? text : hide(text))));
}
