/** Learns keys that no screen shows whole: those that an edge cuts. */

import type { Redactor } from "../redactor.ts";
import { looksGenerated, looksRandom } from "../words.ts";
import { type Fragments, MIN_FRAGMENT } from "./fragments.ts";
import { panesOf } from "./panes.ts";
import type { Row } from "./row.ts";
import { type Suspect, suspectsIn } from "./suspects.ts";

/** Pagers and editors mark a line that goes on past the edge. */
const CUT_MARK = /[>$…»→]$/;
const LEFT_CUT_MARK = /^[<$…«←]/;
const REST = /[\w+/=-]+/y;
const KEY_END = /^(?=\w*[a-z])(?=\w*[A-Z])\w{8,}/;
/** What could be the end of a key: mixed case and a digit, or hex that is not as long as a hash. */
const DRAWN_END =
  /^(?:(?=[\w+/-]*\d)(?=[\w+/-]*[a-z])(?=[\w+/-]*[A-Z])[\w+/-]{8,}|(?!(?:\w{32}|\w{40}|\w{64})\b)[\da-f]{13,})(?![\w(]|\.\w)/;
const MAX_CUT = 200;

export class PartialKeys {
  readonly #strings: Redactor;
  readonly #fragments: Fragments;
  /** What was cut, by its last characters. */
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
      // A multiplexer never draws what scrolled out of a pane at once.
      const isHeadless = (y === 0 && panes.length > 1) || LEFT_CUT_MARK.test(text);
      const end = isHeadless && KEY_END.exec(text.replace(LEFT_CUT_MARK, ""))?.[0];
      if (end) this.#learn(end, "secret");
      // An editor or a pager may be scrolled sideways with no mark.
      const drawn = isAlternate && !isPublic && DRAWN_END.exec(text)?.[0];
      if (drawn && looksRandom(drawn)) this.#learn(drawn, "secret");
      // An editor scrolls just before the cursor gets to the edge.
      const line = (isFull || (rows[y] as Row).blanks <= 2) && isNew[y] ? text.replace(CUT_MARK, "") : "";
      if (!/\w[\w+/=-]$/.test(line.slice(-2))) continue;
      for (const [value, rule] of suspectsIn(`${line}\n`, undefined, this.#strings))
        this.#add(value, rule, line.slice(-MIN_FRAGMENT));
    }
  }

  /** Learns how a cut secret goes on when it is scrolled sideways. */
  read(text: string): void {
    for (const [tail, [value, rule]] of [...this.#cut]) {
      for (let at = text.indexOf(tail); at >= 0; at = text.indexOf(tail, at + 1)) {
        REST.lastIndex = at + tail.length;
        const rest = REST.exec(text)?.[0];
        // A line that is not cut here has only the same end by chance.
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
    if ((looksRandom(value) || looksGenerated(value)) && !this.#strings.allows(value)) this.#fragments.add(value, rule);
  }
}
