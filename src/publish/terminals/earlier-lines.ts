/** Keeps each line of a terminal that has hidden text, as a call's result may quote it after it has left the screen. */

import { StringDecoder } from "node:string_decoder";
import type { Redactor, TextContext } from "../../redact/redactor.ts";
import { isNameRule } from "../../redact/rule.ts";
import { PERSON_RULE, type Row } from "../../redact/screens/row.ts";
import { STYLE } from "../../redact/views.ts";
import { ESCAPE_SEQUENCE, LETTER_OR_DIGIT } from "./quoted-text.ts";
import { RowIndex } from "./row-index.ts";
import type { ScannedScreen } from "./screen-scanner.ts";
import { outputTracker } from "./secret-views.ts";

const LINE_END = new RegExp(String.raw`${ESCAPE_SEQUENCE}|[\r\n\x07\x08]`);
/** A longer line is scanned without waiting for its end. */
const MAX_LINE = 16 * 1024;

export class EarlierLines {
  readonly index = new RowIndex();
  readonly #strings: Redactor;
  readonly #settingFor: (line: string) => TextContext | undefined;
  readonly #decoder = new StringDecoder();
  readonly #seen = new WeakSet<Row>();
  /** The output since the last line feed, and whether some of it came in a person's turn. */
  #open = { text: "", isPersons: false };

  constructor(command: string, strings: Redactor) {
    this.#strings = strings;
    this.#settingFor = outputTracker(command);
  }

  /** Reads the output itself, since lines may scroll off between two screens. */
  write(bytes: Buffer, isPersons: boolean): void {
    if (this.#open.isPersons && !isPersons) this.#take(this.#open.text.length);
    const added = this.#decoder.write(bytes);
    const text = this.#open.text + added;
    this.#open = { text, isPersons };
    if (added.includes("\n")) this.#take(text.lastIndexOf("\n") + 1);
    else if (text.length > MAX_LINE) this.#take(text.length);
  }

  /** Reads a screen, since a line that was edited differs from its output. */
  see({ text: { rows }, masks }: ScannedScreen, isPersons: boolean): void {
    rows.forEach((row, y) => {
      if (this.#seen.has(row)) return;
      this.#seen.add(row);
      // Home paths and user names are found in a result directly, so rows need not be kept for them.
      const matches = masks.filter((mask) => mask.y === y && !isNameRule(mask));
      if (isPersons) this.#addPersons(row.text);
      else if (matches.length > 0) this.index.add({ text: row.text, matches });
    });
  }

  /** Call it before a call is answered: the last line of a person's turn may have no end yet. */
  flush(): void {
    if (this.#open.isPersons) for (const line of linesOf(this.#open.text)) this.#addPersons(line);
  }

  #take(length: number): void {
    if (length === 0) return;
    const { text, isPersons } = this.#open;
    this.#open.text = text.slice(length);
    for (const line of linesOf(text.slice(0, length))) {
      const setting = this.#settingFor(line);
      const matches = setting ? this.#strings.scan(line, { ...setting, learns: () => false }) : [];
      if (isPersons) this.#addPersons(line);
      else if (matches.length > 0) this.index.add({ text: line, matches });
    }
  }

  #addPersons(text: string): void {
    if (LETTER_OR_DIGIT.test(text))
      this.index.add({ text, matches: [{ start: 0, end: text.length, rule: PERSON_RULE }] });
  }
}

function linesOf(output: string): string[] {
  return output.replace(STYLE, "").split(LINE_END).filter(Boolean);
}
