/**
 * Hides the text of a person who types in an agent's terminal. What appeared in their turn is hidden until it leaves the
 * screen. The lines that they typed are hidden wherever they appear later.
 */

import type { SecretMatch } from "../../redact/rule.ts";
import { panesOf } from "../../redact/screens/panes.ts";
import { asOne, type RowMatch, readings, toMasks } from "../../redact/screens/passages.ts";
import { PERSON_RULE, type Row } from "../../redact/screens/row.ts";
import type { ScreenText } from "../../redact/screens/screen-redactor.ts";
import { DISTINCTIVE, LETTER_OR_DIGIT } from "./quoted-text.ts";
import { COMMAND_LINE } from "./secret-views.ts";

const WORD = /[^\s\u2500-\u259f]+/g;
/** A shorter word must match exactly, as it is a part of too many others. */
const MIN_OVERLAP = 3;
const MAX_TYPED = 2000;
/** Extra room for shell commands, since a program that redraws itself soon reaches MAX_TYPED. */
const MAX_COMMANDS = 500;

export class PersonsText {
  readonly #rule: string;
  /** What was on the screen, and not the person's, when their latest turn began. */
  #before = new Set<string>();
  #own = new Set<string>();
  /** The main screen as it was last seen. It comes back when a full-screen program ends. */
  #main: readonly Row[] = [];
  /** The lines that they typed, which the agent can bring back at any time from a file or the shell's history. */
  readonly #typed = new Set<string>();
  #lastTyped: string[] = [];
  #last: ScreenText | undefined;

  /** `rule` names what is hidden. */
  constructor(rule: string = PERSON_RULE) {
    this.#rule = rule;
  }

  /** Call it for each screen, in order. */
  see(screen: ScreenText, isTheirTurn: boolean): void {
    if (!screen.isAlternate) this.#main = screen.rows;
    if (isTheirTurn) this.#noteTyped(screen);
    this.#last = screen;
  }

  begin(rows: readonly Row[]): void {
    this.#before = new Set([...this.#textsOf(rows)].filter((text) => !this.#isOwn(text)));
  }

  /** Marks all text that is new since the turn began as the person's. */
  claim(rows: readonly Row[]): void {
    for (const text of this.#textsOf(rows)) if (!this.#before.has(text)) this.#own.add(text);
  }

  forgetAllBut(rows: readonly Row[]): void {
    if (this.#own.size > 0) this.#own = new Set([...this.#textsOf(rows)].filter((text) => this.#isOwn(text)));
  }

  masks(rows: readonly Row[]): RowMatch[] {
    return [...this.#turnMasks(rows), ...this.#typedMasks(rows)];
  }

  /** The lines and words of `rows` and of the main screen. */
  #textsOf(rows: readonly Row[]): Set<string> {
    const texts = [...rows, ...this.#main].map(({ text }) => text.trim());
    const lines = texts.filter((text) => LETTER_OR_DIGIT.test(text));
    return new Set([...lines, ...texts.flatMap((text) => text.match(WORD) ?? [])]);
  }

  #turnMasks(rows: readonly Row[]): RowMatch[] {
    if (this.#own.size === 0) return [];
    return rows.flatMap(({ text }, y) => {
      const mask = (start: number, length: number) => ({ y, start, end: start + length, rule: this.#rule });
      const line = text.trim();
      if (this.#own.has(line)) return mask(text.length - line.length, line.length);
      return [...text.matchAll(WORD)].flatMap(({ 0: word, index }) =>
        this.#isOwn(word) ? mask(index, word.length) : [],
      );
    });
  }

  #typedMasks(rows: readonly Row[]): RowMatch[] {
    if (this.#typed.size === 0) return [];
    return readings(rows)
      .map(asOne)
      .flatMap((whole) => {
        const found: SecretMatch[] = [];
        for (const line of this.#typed) {
          for (let start = whole.text.indexOf(line); start >= 0; start = whole.text.indexOf(line, start + line.length))
            found.push({ start, end: start + line.length, rule: this.#rule });
        }
        return toMasks(whole, found);
      });
  }

  /** A new line counts as typed if it follows a prompt, is at the cursor, or an editor's cursor moved down past it. */
  #noteTyped({ rows, cursor, isAlternate }: ScreenText): void {
    const linesOf = (rows: readonly Row[]) => panesOf(rows).flat();
    const old = new Set(linesOf(this.#last?.rows ?? []).map(({ text }) => text));
    // A program that hides the cursor may be typed into anywhere.
    const bottom = cursor?.y ?? rows.length;
    const wasEditing = isAlternate && this.#last?.isAlternate;
    const top = cursor ? Math.min(wasEditing ? (this.#last?.cursor?.y ?? 0) : bottom, bottom) : 0;
    const commands = new Set<string>();
    const typed = linesOf(rows).flatMap(({ y, text }) => {
      if (old.has(text)) return [];
      // The blanks let a prompt with nothing after it match.
      const command = isAlternate ? undefined : COMMAND_LINE.exec(`${text}  `)?.[2]?.trim();
      if (command) commands.add(command);
      const line = command ?? (y >= top && y <= bottom ? text : "");
      return DISTINCTIVE.test(line) && LETTER_OR_DIGIT.test(line) ? line : [];
    });
    if (typed.length === 0) return;
    // Drop a line once it has grown, so that its first words alone are not hidden elsewhere.
    for (const start of this.#lastTyped) if (typed.some((line) => line.startsWith(start))) this.#typed.delete(start);
    this.#lastTyped = typed.filter((line) => !this.#typed.has(line));
    for (const line of typed)
      if (this.#typed.size < MAX_TYPED + (commands.has(line) ? MAX_COMMANDS : 0)) this.#typed.add(line);
  }

  /** A word is still the person's after it has been extended, shortened or wrapped differently. */
  #isOwn(word: string): boolean {
    if (this.#own.has(word)) return true;
    if (this.#before.has(word) || word.length < MIN_OVERLAP || word.includes(" ")) return false;
    for (const own of this.#own) {
      if (own.length >= MIN_OVERLAP && !own.includes(" ") && (word.includes(own) || own.includes(word))) return true;
    }
    return false;
  }
}
