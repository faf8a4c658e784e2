/** What one terminal could have told each tool call, for hiding the same in the call's result. */

import type { Row } from "../../redact/screens/row.ts";
import type { ScreenRedactor } from "../../redact/screens/screen-redactor.ts";
import type { Shot } from "./camera.ts";
import { isNameRule } from "./earlier-lines.ts";
import type { HiddenRow } from "./quoted-text.ts";
import type { Told } from "./quotes.ts";
import type { Answer } from "./replay.ts";
import { RowIndex } from "./row-index.ts";

/** Anyone might write a shorter text, unless it has a number in it. */
const TELLING = /.{10}|\d{4}/;

function isTelling({ text, matches }: HiddenRow): boolean {
  const hidden = matches.filter((match) => !isNameRule(match)).map(({ start, end }) => text.slice(start, end));
  return TELLING.test(hidden.join(""));
}

export class Answers {
  readonly #screens: ScreenRedactor;
  readonly earlier: RowIndex;
  readonly #byCall = new Map<string, { shots: Set<Shot>; earlierCount: number }>();
  readonly #shots = new Set<Shot>();
  readonly #maskedTexts = new Set<string>();
  #applied = { learnt: -1, byShot: new WeakMap<Shot, HiddenRow[]>() };

  constructor(screens: ScreenRedactor, earlier: RowIndex) {
    this.#screens = screens;
    this.earlier = earlier;
  }

  /** Rises when `tellingRows` may give more, other than by a secret that was learnt. */
  get count(): number {
    return this.#maskedTexts.size;
  }

  get isEmpty(): boolean {
    return this.#shots.size === 0;
  }

  /** `callIds` are the calls that may have got the answer. */
  add({ shot, earlierCount }: Answer, callIds: readonly string[]): void {
    for (const callId of callIds) {
      const shots = this.#byCall.get(callId)?.shots ?? new Set();
      this.#byCall.set(callId, { shots: shots.add(shot), earlierCount });
    }
    this.#shots.add(shot);
    for (const mask of shot.masks) if (!isNameRule(mask)) this.#maskedTexts.add((shot.text.rows[mask.y] as Row).text);
  }

  /** Undefined for a call that did not reach this terminal. */
  toldTo(callId: string): Told | undefined {
    const call = this.#byCall.get(callId);
    if (!call) return undefined;
    const screens = new RowIndex([...call.shots].flatMap((shot) => this.#rowsOf(shot)));
    return { screens, earlier: this.earlier, earlierCount: call.earlierCount };
  }

  /** Of the rows that any call met, those that hide so much that no other text has them by chance. */
  tellingRows(): HiddenRow[] {
    return [...this.#shots].flatMap((shot) => this.#rowsOf(shot).filter(isTelling));
  }

  #rowsOf(shot: Shot): HiddenRow[] {
    const { learnt } = this.#screens;
    if (this.#applied.learnt !== learnt) this.#applied = { learnt, byShot: new WeakMap() };
    const known = this.#applied.byShot.get(shot);
    if (known) return known;
    const matches = this.#screens.apply(shot.text.rows, shot.masks);
    const rows = shot.text.rows.map(({ text }, y) => ({ text, matches: matches[y] ?? [] }));
    this.#applied.byShot.set(shot, rows);
    return rows;
  }
}
