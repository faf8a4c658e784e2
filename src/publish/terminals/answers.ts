/** The screens of one terminal that each tool call may have been given. What they hide is hidden in its result too. */

import { isNameRule } from "../../redact/rule.ts";
import { offsetAt, type Row } from "../../redact/screens/row.ts";
import type { ScreenRedactor } from "../../redact/screens/screen-redactor.ts";
import type { Rectangle } from "../../screen/image.ts";
import { DISTINCTIVE, type HiddenRow } from "./quoted-text.ts";
import type { AnswerSources } from "./quotes.ts";
import { RowIndex } from "./row-index.ts";
import type { ScannedScreen } from "./screen-scanner.ts";
import type { CallAnswer } from "./terminal-reader.ts";

function isDistinctive({ text, matches }: HiddenRow): boolean {
  const hidden = matches.filter((match) => !isNameRule(match)).map(({ start, end }) => text.slice(start, end));
  return DISTINCTIVE.test(hidden.join(""));
}

/** The rows of a rectangle of the screen that hide something. `hidden` has what each of the screen's rows hides. */
function rowsOfPart(
  { text: { rows }, frame }: ScannedScreen,
  hidden: readonly HiddenRow[],
  part: Rectangle,
): HiddenRow[] {
  const top = rows.length - frame.rows + part.y;
  return rows.slice(top, top + part.height).flatMap((row, index) => {
    const [from, to] = [offsetAt(row, part.x), offsetAt(row, part.x + part.width)];
    const matches = (hidden[top + index]?.matches ?? [])
      .map(({ start, end, ...match }) => ({
        ...match,
        start: Math.max(start, from) - from,
        end: Math.min(end, to) - from,
      }))
      .filter(({ start, end }) => end > start);
    return matches.length > 0 ? { text: row.text.slice(from, to), matches } : [];
  });
}

/** The screens that a call was given, each with the rectangles that it got cut out of their rows. */
type GivenScreens = Map<ScannedScreen, readonly Rectangle[]>;

export class Answers {
  readonly #screens: ScreenRedactor;
  readonly earlier: RowIndex;
  readonly #byCall = new Map<string, { given: GivenScreens; earlierCount: number }>();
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
  add({ note, screen, earlierCount }: CallAnswer, callIds: readonly string[]): void {
    for (const callId of callIds) {
      const given: GivenScreens = this.#byCall.get(callId)?.given ?? new Map();
      given.set(screen, [...(given.get(screen) ?? []), ...(note.parts ?? [])]);
      this.#byCall.set(callId, { given, earlierCount });
    }
    this.#scanned.add(screen);
    for (const mask of screen.masks)
      if (!isNameRule(mask)) this.#maskedTexts.add((screen.text.rows[mask.y] as Row).text);
  }

  wentTo(callId: string): boolean {
    return this.#byCall.has(callId);
  }

  /** Undefined for a call that did not reach this terminal. */
  sourcesFor(callId: string): AnswerSources | undefined {
    const call = this.#byCall.get(callId);
    if (!call) return undefined;
    const rows = [...call.given].flatMap(([screen, parts]) => {
      const whole = this.#rowsOf(screen);
      return [...whole, ...parts.flatMap((part) => rowsOfPart(screen, whole, part))];
    });
    const screens = new RowIndex(rows);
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
