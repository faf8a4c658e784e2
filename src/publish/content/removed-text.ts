/** Finds the text that an edit or a deletion took out of an event. */

import { diffArrays } from "diff";
import { ExactTexts, WORD } from "../../redact/exact-texts.ts";
import { ANY_MARK } from "../../redact/marks.ts";
import { replaceMatches, settle } from "../../redact/ranges.ts";
import { STYLE } from "../../redact/views.ts";
import { mapStrings } from "../redact/strings.ts";

/** Shorter text would be met again by chance. An edited word was picked out, so less of it is enough. In UTF-8. */
const MIN_BYTES = { edited: 4, deleted: 12 };
/** Past this many changed words, an edit is taken as the deletion of the lines that it changed. */
const MAX_CHANGED_WORDS = 1000;
/** Fields that hold the harness's vocabulary, and nothing that the user or the agent wrote. */
const VOCABULARY_FIELDS = ["name", "model", "trigger", "attachments", "harnessVersion"];

const TOKEN = new RegExp(`${ANY_MARK.source}|${WORD.source}|[^]`, "gu");
/** Redaction has put marks and `~` in place of other text, so a passage that holds one would match nothing. */
const PASSAGE_BREAK = new RegExp(String.raw`${ANY_MARK.source.replace(/\((?!\?)/g, "(?:")}|[~\r\n]`);
const FIRST_TO_LAST_WORD = /[\p{L}\p{N}](?:.*[\p{L}\p{N}\p{M}])?/su;

function linesOf(value: object): string[] {
  const lines: string[] = [];
  mapStrings(value, (text, { role, field }) => {
    if (role === "text" && !VOCABULARY_FIELDS.includes(field)) lines.push(text.replace(STYLE, ""));
    return text;
  });
  return lines.join("\n").split("\n");
}

function passagesOf(texts: string[], minBytes: number): string[] {
  const pieces = texts.flatMap((text) => text.split(PASSAGE_BREAK));
  const passages = pieces.flatMap((piece) => FIRST_TO_LAST_WORD.exec(piece)?.[0] ?? []);
  return [...new Set(passages.filter((passage) => Buffer.byteLength(passage) >= minBytes))];
}

/** The lines of an event. */
export const deletedText = (event: object) => passagesOf(linesOf(event), MIN_BYTES.deleted);

/** The runs of words that `before` has and `after` lacks. */
export function removedText(before: object, after: object): string[] {
  const [oldLines, newLines] = [linesOf(before), linesOf(after)];
  const tokensOnlyIn = (lines: string[], others: Set<string>) =>
    lines.flatMap((line) => (others.has(line) ? [] : (`${line}\n`.match(TOKEN) ?? [])));
  const oldTokens = tokensOnlyIn(oldLines, new Set(newLines));
  const newTokens = tokensOnlyIn(newLines, new Set(oldLines));
  const changes = diffArrays(oldTokens, newTokens, { maxEditLength: MAX_CHANGED_WORDS });
  if (!changes) return notIn([after], passagesOf([oldTokens.join("")], MIN_BYTES.deleted));
  const runs = changes.flatMap(({ added, removed, value }) => {
    if (added) return [];
    // Spaces and punctuation that the edit happens to share do not end a run.
    const text = value.join("");
    return removed || !FIRST_TO_LAST_WORD.test(text) ? text : "\n";
  });
  return notIn([after], passagesOf([runs.join("")], MIN_BYTES.edited));
}

/** Those of `texts` that stand in none of `values`. */
export function notIn(values: Iterable<object>, texts: string[]): string[] {
  const absent = new Set(texts);
  const matcher = new ExactTexts(texts);
  for (const value of texts.length > 0 ? values : []) {
    for (const line of linesOf(value))
      for (const { start, end } of matcher.find(line)) absent.delete(line.slice(start, end));
  }
  return [...absent];
}

/** Puts a mark in place of each of `texts`. */
export function hideText<T extends object>(value: T, texts: string[]): T {
  const matcher = new ExactTexts(texts);
  return mapStrings(value, (text, { role }) => {
    const matches = role === "id" ? [] : [...matcher.find(text)].map((range) => ({ ...range, rule: "taken-out" }));
    return replaceMatches(text, settle(text, matches));
  });
}
