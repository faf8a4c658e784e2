/** What one terminal could have told each tool call, for hiding the same in the call's result. */

import type { Row } from "../../redact/screens/row.ts";
import type { ScreenRedactor } from "../../redact/screens/screen-redactor.ts";
import { isNameRule } from "./earlier-lines.ts";
import type { HiddenRow } from "./quoted-text.ts";
import type { AnswerSources } from "./quotes.ts";
import { RowIndex } from "./row-index.ts";
import type { ScannedScreen } from "./screen-scanner.ts";
import type { CallAnswer } from "./terminal-reader.ts";

/** Anyone might write a shorter text, unless it has a number in it. */
const TELLING = /.{10}|\d{4}/;

function isTelling({ text, matches }: HiddenRow): boolean {
  const hidden = matches.filter((match) => !isNameRule(match)).map(({ start, end }) => text.slice(start, end));
  return TELLING.test(hidden.join(""));
}

export class Answers {
  readonly #screens: ScreenRedactor;
  readonly earlier: RowIndex;
  readonly #byCall = new Map<string, { scanned: Set<ScannedScreen>; earlierCount: number }>();
  readonly #scanned = new Set<ScannedScreen>();
  readonly #maskedTexts = new Set<string>();
  #applied = { learnt: -1, byScreen: new WeakMap<ScannedScreen, HiddenRow[]>() };

  constructor(screens: ScreenRedactor, earlier: RowIndex) {
    this.#screens = screens;
    this.earlier = earlier;
  }

  /** Rises when `tellingRows` may give more, other than by a secret that was learnt. */
  get count(): number {
    return this.#maskedTexts.size;
  }

  get isEmpty(): boolean {
    return this.#scanned.size === 0;
  }

  /** `callIds` are the calls that may have got the answer. */
  add({ screen, earlierCount }: CallAnswer, callIds: readonly string[]): void {
    for (const callId of callIds) {
      const scanned = this.#byCall.get(callId)?.scanned ?? new Set();
      this.#byCall.set(callId, { scanned: scanned.add(screen), earlierCount });
    }
    this.#scanned.add(screen);
    for (const mask of screen.masks)
      if (!isNameRule(mask)) this.#maskedTexts.add((screen.text.rows[mask.y] as Row).text);
  }

  /** Undefined for a call that did not reach this terminal. */
  sourcesFor(callId: string): AnswerSources | undefined {
    const call = this.#byCall.get(callId);
    if (!call) return undefined;
    const screens = new RowIndex([...call.scanned].flatMap((screen) => this.#rowsOf(screen)));
    return { screens, earlier: this.earlier, earlierCount: call.earlierCount };
  }

  /** Of the rows that any call met, those that hide so much that no other text has them by chance. */
  tellingRows(): HiddenRow[] {
    return [...this.#scanned].flatMap((screen) => this.#rowsOf(screen).filter(isTelling));
  }

  #rowsOf(screen: ScannedScreen): HiddenRow[] {
    const { learnt } = this.#screens;
    if (this.#applied.learnt !== learnt) this.#applied = { learnt, byScreen: new WeakMap() };
    const known = this.#applied.byScreen.get(screen);
    if (known) return known;
    const matches = this.#screens.apply(screen.text.rows, screen.masks);
    const rows = screen.text.rows.map(({ text }, y) => ({ text, matches: matches[y] ?? [] }));
    this.#applied.byScreen.set(screen, rows);
    return rows;
  }
}
