/** Turns unified diff hunks into lines with numbers, syntax colours and the changed words marked. */

import { diffArrays } from "diff";
import { ansiSpans } from "./ansi.ts";
import { markRange, type Span, splitLines } from "./spans.ts";
import { syntaxSpans } from "./syntax.ts";

interface DiffLine {
  /** A `note` is a hunk's header, or any other line that is not part of the file. */
  kind: "same" | "added" | "removed" | "note";
  oldNumber?: number;
  newNumber?: number;
  spans: Span[];
}

const KINDS: Record<string, DiffLine["kind"]> = { "": "same", " ": "same", "+": "added", "-": "removed" };

const textOf = ({ spans }: DiffLine) => spans.map(({ text }) => text).join("");

/** Words are not marked past this many edits: comparing takes quadratic time, and the marks would be noise. */
const MAX_WORD_EDITS = 120;

/** Marks the words that differ between a run of removed lines and the added ones after it, if most are the same. */
function markWords(removed: DiffLine[], added: DiffLine[]): void {
  const words = (lines: DiffLine[]): string[] =>
    lines
      .map(textOf)
      .join("\n")
      .match(/[\p{L}\p{N}_]+| +|./gsu) ?? [];
  const changes = diffArrays(words(removed), words(added), { maxEditLength: MAX_WORD_EDITS }) ?? [];
  const mark = (lines: DiffLine[], other: "added" | "removed") => {
    const pieces = changes.filter((change) => !change[other]);
    const runs = pieces.map(({ value, added, removed }) => ({
      text: value.join(""),
      class: added || removed ? "changed" : "",
    }));
    splitLines(runs).forEach((lineRuns, i) => {
      const line = lines[i] as DiffLine;
      const kept = lineRuns.flatMap((run) => (run.class ? [] : run.text.trim())).join("");
      if (kept.length < textOf(line).trim().length / 3) return;
      let offset = 0;
      for (const run of lineRuns) {
        // If the line counts differ, an indent may have been compared with another line's, so it is not marked.
        const isStrayIndent = offset === 0 && !run.text.trim() && removed.length !== added.length;
        if (run.class && !isStrayIndent)
          line.spans = markRange(line.spans, offset, offset + run.text.length, run.class);
        offset += run.text.length;
      }
    });
  };
  mark(removed, "added");
  mark(added, "removed");
}

function markChanges(lines: DiffLine[]): void {
  // One letter for each line, so that a regular expression can find removed lines followed by added ones.
  const shape = lines.map(({ kind }) => kind[0]).join("");
  for (const { 0: run, 1: removed = "", index } of shape.matchAll(/(r+)a*/g)) {
    const middle = index + removed.length;
    if (run !== removed) markWords(lines.slice(index, middle), lines.slice(middle, index + run.length));
  }
}

export function diffLines(diff: string, language: string | undefined): DiffLine[] {
  const source = diff.split(/\r?\n/).map((line) => ({ line, kind: KINDS[line.charAt(0)] ?? "note" }));
  // Each side is highlighted as a whole, so that a comment or a string can span lines.
  const side = (other: DiffLine["kind"]) => {
    const code = source.filter(({ kind }) => kind !== "note" && kind !== other).map(({ line }) => line.slice(1));
    return splitLines(syntaxSpans(code.join("\n"), language)).reverse();
  };
  const [oldSide, newSide] = [side("added"), side("removed")];
  let [oldNumber, newNumber] = [Number.NaN, Number.NaN];
  const lines = source.map(({ line, kind }): DiffLine => {
    if (kind === "note") {
      // After a bare `@@`, or a cut, the numbers are not known.
      const [, from, to] = /^@@ -(\d+)\S* \+(\d+)/.exec(line) ?? [];
      if (!line.startsWith("\\")) [oldNumber, newNumber] = [Number(from), Number(to)];
      return { kind, spans: ansiSpans(line) };
    }
    const before = kind === "added" ? {} : { oldNumber: oldNumber++ || undefined, spans: oldSide.pop() };
    const after = kind === "removed" ? {} : { newNumber: newNumber++ || undefined, spans: newSide.pop() };
    return { kind, ...before, ...after, spans: after.spans ?? before.spans ?? [] };
  });
  markChanges(lines);
  return lines;
}
