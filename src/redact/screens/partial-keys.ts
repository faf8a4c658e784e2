/** Learns keys that no screen shows whole, because the edge of the screen or of a pane cuts them. */

import { matchAt } from "../../base/regex.ts";
import type { Redactor } from "../redactor.ts";
import { regex } from "../regex-parts.ts";
import { looksJumbled, looksRandom } from "../words.ts";
import { type Fragments, MIN_FRAGMENT } from "./fragments.ts";
import { panesOf } from "./panes.ts";
import type { Row } from "./row.ts";
import { type Suspect, suspectsIn } from "./suspects.ts";

/** Pagers and editors mark a line that goes on past the edge. */
const OVERFLOW_SIGN = /[>$…»→]$/;
const LEFT_OVERFLOW_SIGN = /^[<$…«←]/;
const REST = /[\w+/=-]+/y;
const KEY_END = /^(?=\w*[a-z])(?=\w*[A-Z])\w{8,}/;
const MIXED_WORD = /(?=[\w+/-]*\d)(?=[\w+/-]*[a-z])(?=[\w+/-]*[A-Z])[\w+/-]{8,}/;
const HEX_BUT_NO_HASH = /(?!(?:\w{32}|\w{40}|\w{64})\b)[\da-f]{13,}/;
/** A line's first word that could be the end of a key. */
const RANDOM_END = regex`^(?:${MIXED_WORD}|${HEX_BUT_NO_HASH})(?![\w(]|\.\w)`;
const MAX_CUT = 200;

export class PartialKeys {
  readonly #strings: Redactor;
  readonly #fragments: Fragments;
  /** Secrets that ran into a right edge, by their last visible characters. */
  readonly #cut = new Map<string, Suspect>();
  readonly #seen = new WeakSet<Row>();

  constructor(strings: Redactor, fragments: Fragments) {
    this.#strings = strings;
    this.#fragments = fragments;
  }

  /** Notes each secret that runs into a right edge, and what may be the end of one that starts out of sight. */
  noteCuts(rows: readonly Row[], isAlternate: boolean): void {
    const isNew = rows.map((row, y) => !this.#seen.has(row) && !rows[y + 1]?.wrapped);
    if (rows.every((row) => this.#seen.has(row))) return;
    for (const row of rows) this.#seen.add(row);
    const panes = panesOf(rows);
    const isPublic = rows.some(({ text }) => text.includes("BEGIN CERTIFICATE-"));
    for (const { y, text, isFull } of panes.flat()) {
      // A pane's top row may continue a line that scrolled out before the multiplexer drew it.
      const isHeadless = (y === 0 && panes.length > 1) || LEFT_OVERFLOW_SIGN.test(text);
      const end = isHeadless && KEY_END.exec(text.replace(LEFT_OVERFLOW_SIGN, ""))?.[0];
      if (end) this.#learn(end, "secret");
      // An editor or a pager may be scrolled sideways with no such sign.
      const random = isAlternate && !isPublic && RANDOM_END.exec(text)?.[0];
      if (random && looksRandom(random)) this.#learn(random, "secret");
      // An editor scrolls just before the cursor gets to the edge, so a line that nearly fills the row counts as cut.
      const line = (isFull || (rows[y] as Row).blanks <= 2) && isNew[y] ? text.replace(OVERFLOW_SIGN, "") : "";
      if (!/\w[\w+/=-]$/.test(line.slice(-2))) continue;
      for (const [value, rule] of suspectsIn(`${line}\n`, undefined, this.#strings))
        this.#add(value, rule, line.slice(-MIN_FRAGMENT));
    }
  }

  /** Learns the rest of a cut secret, when scrolling sideways brings it into view. */
  read(text: string): void {
    for (const [tail, [value, rule]] of [...this.#cut]) {
      for (let at = text.indexOf(tail); at >= 0; at = text.indexOf(tail, at + 1)) {
        const rest = matchAt(REST, text, at + tail.length)?.[0];
        // The word before the tail must be part of the secret too, or the tail matched by chance.
        const shown = /[\w+/=-]*$/.exec(text.slice(Math.max(0, at + tail.length - value.length), at + tail.length));
        if (rest && value.endsWith(shown?.[0] ?? "")) this.#add(value + rest, rule, (tail + rest).slice(-MIN_FRAGMENT));
      }
    }
  }

  #add(value: string, rule: string, tail: string): void {
    this.#learn(value, rule);
    if (this.#cut.has(tail)) return;
    this.#cut.set(tail, [value, rule]);
    if (this.#cut.size > MAX_CUT) this.#cut.delete(this.#cut.keys().next().value as string);
  }

  #learn(value: string, rule: string): void {
    if (looksJumbled(value) && !this.#strings.allows(value)) this.#fragments.add(value, rule);
  }
}
