/** The screens of one terminal that each tool call may have been given. What they hide is hidden in its result too. */

import { isNameRule } from "../../redact/rule.ts";
import type { Row } from "../../redact/screens/row.ts";
import type { ScreenRedactor } from "../../redact/screens/screen-redactor.ts";
import { DISTINCTIVE, type HiddenRow } from "./quoted-text.ts";
import type { AnswerSources } from "./quotes.ts";
import { RowIndex } from "./row-index.ts";
import type { ScannedScreen } from "./screen-scanner.ts";
import type { CallAnswer } from "./terminal-reader.ts";

function isDistinctive({ text, matches }: HiddenRow): boolean {
  const hidden = matches.filter((match) => !isNameRule(match)).map(({ start, end }) => text.slice(start, end));
  return DISTINCTIVE.test(hidden.join(""));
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

  /** The number of rows with a mask. When it rises, results must be redacted again. */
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

  /** The rows, of any answer, whose hidden text is unlikely to occur elsewhere by chance. */
  distinctiveRows(): HiddenRow[] {
    return [...this.#scanned].flatMap((screen) => this.#rowsOf(screen).filter(isDistinctive));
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
