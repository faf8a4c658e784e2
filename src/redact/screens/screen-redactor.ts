/** Redacts the screens of terminals in two steps, as a trace is: `scan` each, then `apply` to those that are shown. */

import type { Position } from "../../screen/frame.ts";
import { settle } from "../ranges.ts";
import type { Redactor, TextContext } from "../redactor.ts";
import { RANDOM_RULE, type SecretMatch } from "../rule.ts";
import { VENDOR_RULE_NAMES } from "../rules/vendors.ts";
import { STYLE } from "../views.ts";
import { looksRandom } from "../words.ts";
import { Fragments } from "./fragments.ts";
import { PartialKeys } from "./partial-keys.ts";
import { asOne, placeOf, type RowMatch, readings, type ScreenPassage, toMasks } from "./passages.ts";
import { offsetAt, type Row } from "./row.ts";
import { keyStarts, nameStarts, suspectsIn } from "./suspects.ts";

export interface ScreenText {
  /** From the top. A line that has partly scrolled off starts above the screen. */
  rows: readonly Row[];
  cursor: Position | null;
  /** The alternate screen is on. A full-screen program may show any part of a line, such as the middle of a key. */
  isAlternate: boolean;
}

/** Rows and columns. `to` and `right` are exclusive. */
export interface Area {
  from: number;
  to: number;
  left: number;
  right: number;
}

/** Rows with a known context, such as the output of `cat .env`. `to` is exclusive. */
export interface Section {
  from: number;
  to: number;
  setting: TextContext;
  /** Areas in those rows to which the context does not apply. */
  spared?: Area[];
}

/** What starts and ends a title or a link target. Each is then read as a line of its own. */
const STRING_BOUNDS = /\x1b\]\d*;|\x07|\x1b\\/g;
const MAX_CACHED = 50_000;

/** An unfinished value is learnt only if it passes this test. The start of `process.env.TOKEN` would otherwise be. */
const isSurelySecret = (value: string, rule: string) =>
  VENDOR_RULE_NAMES.includes(rule) || (/^[\w+/=-]{8,}$/.test(value) && looksRandom(value));

/** The end of the word that the cursor is in, or just after. */
function cursorWordEnd(whole: ScreenPassage, { rows, cursor }: ScreenText): number | undefined {
  const row = cursor && rows[cursor.y];
  if (!cursor || !row || cursor.x > row.cols - row.blanks) return undefined;
  const at = placeOf(whole, cursor.y, offsetAt(row, cursor.x)) ?? 0;
  const end = at + whole.text.slice(at).search(/\s/);
  return /\S/.test(whole.text[end - 1] ?? "") ? end : undefined;
}

/** Splits a match at pane borders, which a rule may have taken for part of the secret. */
function aroundBorders(text: string, match: SecretMatch): SecretMatch[] {
  const { start, end } = match;
  return [...text.slice(start, end).matchAll(/[^│┃║]+/g)].map(({ 0: { length }, index }) => {
    return { ...match, start: start + index, end: start + index + length };
  });
}

/** The rows with these areas blanked. A changed row is not treated as a continuation of the row above. */
function blanked(rows: readonly Row[], areas: readonly Area[]): Row[] {
  return rows.map((row, y) => {
    let { text, wrapped } = row;
    for (const { from, to, left, right } of areas) {
      if (y < from || y >= to) continue;
      const end = offsetAt(row, right);
      text = text.slice(0, offsetAt(row, left)).padEnd(end) + text.slice(end);
      wrapped = false;
    }
    return { ...row, text, wrapped };
  });
}

export class ScreenRedactor {
  readonly strings: Redactor;
  readonly #fragments: Fragments;
  readonly #partial: PartialKeys;
  #cache = new Map<string, SecretMatch[]>();
  #cachedAt = -1;

  /** The caller must add every value that `strings` learns to `fragments`, whichever text it came from. */
  constructor(strings: Redactor, fragments: Fragments) {
    this.strings = strings;
    this.#fragments = fragments;
    this.#partial = new PartialKeys(strings, fragments);
  }

  /** When this has risen, screens that were redacted earlier may be out of date. */
  get learnt(): number {
    return this.strings.learnt + this.#fragments.count;
  }

  /** Learns from raw output, which has what sampled screens miss: titles, link targets and lines that scrolled by. */
  scanOutput(output: string, cols: number): void {
    const lines = output.replace(STRING_BOUNDS, "\r\n").replace(STYLE, "").split("\r\n");
    const texts = [lines.join("\r\n")];
    // A program that wraps text itself ends a line at the right edge.
    if (lines.some(({ length }) => length === cols)) {
      const unwrapped = lines.map((line) => (line.length === cols ? line : `${line}\r\n`));
      texts.push(unwrapped.join("").slice(0, -2));
    }
    for (const text of texts) {
      // A value is finished at the end of a line, or at the `@` after a URL's password.
      const isFinished = (value: string) => text.includes(`${value}\r\n`) || text.includes(`:${value}@`);
      const learns = (value: string, rule: string) =>
        !/\p{Cc}/u.test(value) && (isSurelySecret(value, rule) || isFinished(value));
      this.strings.scan(text, { learns });
    }
  }

  /** Runs the rules on the screen, and learns what they find. */
  scan(screen: ScreenText, sections: readonly Section[]): RowMatch[] {
    this.#partial.noteCuts(screen.rows, screen.isAlternate);
    return readings(screen.rows).flatMap((passages, reading) => {
      const whole = asOne(passages);
      this.#partial.read(whole.text);
      const cursorEnd = cursorWordEnd(whole, screen);
      const edges = whole.parts.filter(({ y }) => screen.rows[y]?.blanks === 0).map(({ at, length }) => at + length);
      const cuts = cursorEnd === undefined ? edges : [cursorEnd, ...edges];
      const learns = (value: string, rule: string) =>
        isSurelySecret(value, rule) || !cuts.some((cut) => whole.text.endsWith(value, cut));
      for (const [value, rule] of keyStarts(whole.text)) {
        if (!this.strings.allows(value)) this.#fragments.add(value, rule);
      }
      const inSections = (reading === 0 ? sections : []).flatMap(({ from, to, setting, spared }) => {
        const isInside = ({ y }: { y: number }) => y >= from && y < to;
        // An editor fills the rows past the end of its file with tildes.
        const lines = spared ? (readings(blanked(screen.rows, spared))[0] ?? []) : passages;
        const section = asOne(lines.filter(({ text, parts }) => text.trim() !== "~" && parts.some(isInside)));
        return toMasks(section, this.strings.scan(section.text, { ...setting, learns }));
      });
      const found = [...this.strings.scan(whole.text, { learns }), ...nameStarts(whole.text, cursorEnd, this.strings)];
      // Other screens may show too little of a random string for it to look random.
      for (const match of found) {
        const isWhole = match.rule === RANDOM_RULE && !cuts.includes(match.end);
        if (isWhole && match.value && this.strings.hides(match)) this.#fragments.add(match.value, RANDOM_RULE);
      }
      return [...toMasks(whole, found), ...inSections];
    });
  }

  /** What on the latest screen of a running terminal may yet grow into a secret. */
  suspects(screen: ScreenText): Fragments {
    const found = readings(screen.rows)
      .map(asOne)
      .flatMap((whole) => suspectsIn(whole.text, cursorWordEnd(whole, screen), this.strings));
    const fragments = new Fragments();
    for (const [value, rule] of found) if (!this.strings.allows(value)) fragments.add(value, rule);
    return fragments;
  }

  /** The ranges to hide in each row: `scanned`, and every piece of a secret learnt so far or of a suspect. */
  apply(rows: readonly Row[], scanned: readonly RowMatch[], suspects?: Fragments): SecretMatch[][] {
    const found = readings(rows)
      .flat()
      .flatMap((passage) => toMasks(passage, [...this.#known(passage.text), ...(suspects?.find(passage.text) ?? [])]));
    const byRow = rows.map((): SecretMatch[] => []);
    for (const { y, ...match } of [...scanned, ...found]) byRow[y]?.push(match);
    return byRow.map((matches, y) => {
      const text = rows[y]?.text ?? "";
      return matches.length > 0 ? settle(text, matches).flatMap((match) => aroundBorders(text, match)) : matches;
    });
  }

  #known(text: string): SecretMatch[] {
    if (this.#cachedAt !== this.learnt || this.#cache.size > MAX_CACHED) {
      this.#cache = new Map();
      this.#cachedAt = this.learnt;
    }
    const matches = this.#cache.get(text) ?? [...this.strings.find(text, []), ...this.#fragments.find(text)];
    this.#cache.set(text, matches);
    return matches;
  }
}
