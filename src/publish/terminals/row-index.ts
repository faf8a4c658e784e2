/** Finds whole rows of a terminal in a text that quotes them. */

import { isAlphanumeric, type SecretMatch } from "../../redact/rule.ts";
import { BEFORE, type HiddenRow, type Squeezed, squeezeRow } from "./quoted-text.ts";

/** Rows are looked up by this many first characters. A shorter row counts only on a line of its own. */
const HEAD = 4;

export class RowIndex {
  /** Squeezed, in the order in which they were first added. */
  readonly rows: HiddenRow[] = [];
  readonly #places = new Map<string, number>();
  readonly #lengths = new Map<string, Set<number>>();

  constructor(rows: Iterable<HiddenRow> = []) {
    for (const row of rows) this.add(row);
  }

  /** A row that is added twice gets the matches of both. */
  add(row: HiddenRow): void {
    const { text, matches } = squeezeRow(row);
    if (text === "") return;
    const known = this.rows[this.#places.get(text) ?? -1];
    if (known) {
      const isNew = ({ start, end }: SecretMatch) => !known.matches.some((old) => old.start <= start && old.end >= end);
      known.matches = [...known.matches, ...matches.filter(isNew)];
      return;
    }
    this.#places.set(text, this.rows.push({ text, matches }) - 1);
    const head = text.slice(0, HEAD);
    this.#lengths.set(head, (this.#lengths.get(head) ?? new Set()).add(text.length));
  }

  /** Finds the first `count` rows where they end a line or a quoted string. A prefix, such as a line number, is allowed. */
  *quotes({ text, before }: Squeezed, count = this.rows.length) {
    if (count === 0) return;
    const isQuoteMark = (at: number) => text[at] === '"' || text[at] === "'";
    for (let start = 0; start < text.length; start++) {
      if (before[start] === BEFORE.nothing && isAlphanumeric(text.charCodeAt(start - 1))) continue;
      const lengths = this.#lengths.get(text.slice(start, start + HEAD)) ?? [];
      const startsLine = before[start] === BEFORE.break || isQuoteMark(start - 1);
      for (const length of startsLine ? [1, 2, 3, ...lengths] : lengths) {
        const end = start + length;
        // A quote mark before a colon ends a JSON key, not a row.
        if (before[end] !== BEFORE.break && !(isQuoteMark(end) && text[end + 1] !== ":")) continue;
        const place = this.#places.get(text.slice(start, end)) ?? count;
        if (place >= count) continue;
        const { matches } = this.rows[place] as HiddenRow;
        const moved = matches.map((one) => ({ ...one, start: start + one.start, end: start + one.end }));
        yield { start, end, matches: moved };
      }
    }
  }
}
