/** The middle of a private key, as an editor or a pager shows it with the first and last lines out of sight. */

import { type Base64Run, startsAsText } from "../base64.ts";
import { type Sink, textBefore } from "../rule.ts";
import { looksRandom } from "../words.ts";

/** The line widths of PEM and of OpenSSH's key format. */
const WIDTHS = [64, 70];
/** A line end, or the comma between two rows in JSON; then a frame, a margin or a line number. */
const GAP = String.raw` *(?:\r?\n|",\s*")[ \t│]*(?:\d+[ \t→]+)?`;
const BETWEEN = new RegExp(`^${GAP}$`);
const MAX_BETWEEN = 40;
const LAST_LINE = new RegExp(String.raw`^(${GAP})([A-Za-z\d+/]{4,68}={0,2})(?= *(?:[\r\n"]|$))`);
const PUBLIC_START = /BEGIN (?![A-Z\d ]*PRIVATE)[A-Z\d ]+-----[^A-Za-z]*$/;

/** Hides two or more lines of base64 of a key's width, and a shorter one after, unless they start a public block. */
export function hideKeyLines(text: string, runs: readonly Base64Run[], sink: Sink): void {
  for (let next = 0; next < runs.length; ) {
    const first = runs[next++] as Base64Run;
    const width = first.end - first.start;
    if (!WIDTHS.includes(width)) continue;
    const lines = [first];
    let { end } = first;
    for (let run = runs[next]; run && run.end - run.start === width; run = runs[++next]) {
      if (run.start - end > MAX_BETWEEN || !BETWEEN.test(text.slice(end, run.start))) break;
      lines.push(run);
      end = run.end;
    }
    if (lines.length < 2 || PUBLIC_START.test(textBefore(text, first.start, 80))) continue;
    // Encoded text is decoded and scanned instead.
    if (lines.every(({ start }) => startsAsText(text, start))) continue;
    // Hashes in hex, and sequences of capitals, may have this width too.
    const block = text.slice(first.start, end);
    if (!/[g-z]/.test(block) || !/[A-Z]/.test(block)) continue;
    const [, gap = "", last = ""] = LAST_LINE.exec(text.slice(end, end + MAX_BETWEEN + width + 1)) ?? [];
    if (/[A-Z]/.test(last) && (last.endsWith("=") || looksRandom(last))) {
      lines.push({ start: end + gap.length, end: end + gap.length + last.length });
    }
    for (const { start, end } of lines) sink.hideEverywhere(start, end, "private-key");
  }
}
