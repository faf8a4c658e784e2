/**
 * Cuts out of a terminal the screens of prompts and calls that the user left out, and hides what those leave on later
 * screens. A cut starts with an omitted turn or call, and lasts until the next call that is shown.
 */

import type { RowMatch } from "../../redact/screens/passages.ts";
import type { Row } from "../../redact/screens/row.ts";
import type { KeptScreen } from "./kept-screens.ts";
import { PersonsText } from "./person.ts";
import { DISTINCTIVE, LETTER_OR_DIGIT } from "./quoted-text.ts";
import { RowIndex } from "./row-index.ts";

export const OMITTED_RULE = "taken-out";

/** What the user has left out of a session. Times are in milliseconds since 1970. */
export interface OmittedWork {
  /** Equal for equal work. */
  key: string;
  includesMoment(timeMs: number): boolean;
  includesCall(callId: string | undefined, timeMs: number): boolean;
}

interface CallPosition {
  /** How many screens there were when it came. */
  screenCount: number;
  isOmitted: boolean;
}

export interface CutScreens {
  screens: KeptScreen[];
  /** The lines that first appeared in a cut, each with the `elapsedMs` of that screen. */
  ownLines: Map<string, number>;
  /** The same of any length. Only a result of a call to this terminal is searched for them. */
  ownRows: RowIndex;
  /** The terminal was started by omitted work. */
  startsInCut: boolean;
}

export function cutScreens(
  all: readonly KeptScreen[],
  calls: readonly CallPosition[],
  isOmittedAt: (elapsedMs: number) => boolean,
): CutScreens {
  const callsAfter = all.map((): CallPosition[] => []);
  for (const call of calls) callsAfter[Math.max(call.screenCount - 1, 0)]?.push(call);
  const startsInCut = isOmittedAt(0) || calls[0]?.isOmitted === true;
  const text = new OmittedText();
  const screens: KeptScreen[] = [];
  const show = (screen: KeptScreen) =>
    screens.push({ ...screen, masks: [...screen.masks, ...text.masks(screen.text.rows)] });
  if (startsInCut) text.begin([]);
  for (const [index, screen] of all.entries()) {
    if (!text.isInCut && isOmittedAt(screen.elapsedMs)) text.begin(all[index - 1]?.text.rows ?? []);
    text.see(screen);
    let isShown = !text.isInCut;
    if (isShown) show(screen);
    for (const { isOmitted } of callsAfter[index] ?? []) {
      if (isOmitted && !text.isInCut) text.begin(screen.text.rows);
      if (isOmitted) continue;
      text.end(screen.text.rows);
      // The call found this screen, so the page needs it.
      if (!isShown) show(screen);
      isShown = true;
    }
  }
  return { screens, ownLines: text.ownLines, ownRows: text.ownRows, startsInCut };
}

class OmittedText {
  isInCut = false;
  /** A program can scroll back to one of these at any time. */
  readonly ownLines = new Map<string, number>();
  readonly ownRows = new RowIndex();
  readonly #seenLines = new Set<string>();
  /** Text that a cut leaves on the screen is followed as a person's is, through edits and wraps. */
  readonly #words = new PersonsText(OMITTED_RULE);

  begin(rows: readonly Row[]): void {
    this.#words.begin(rows);
    this.isInCut = true;
  }

  /** Call it for each screen, in order. */
  see({ text, elapsedMs }: KeptScreen): void {
    this.#words.see(text, this.isInCut);
    for (const row of text.rows) {
      const line = row.text.trim();
      if (this.#seenLines.has(line)) continue;
      this.#seenLines.add(line);
      if (!this.isInCut || !LETTER_OR_DIGIT.test(line)) continue;
      this.ownRows.add({ text: line, matches: [{ start: 0, end: line.length, rule: OMITTED_RULE }] });
      if (DISTINCTIVE.test(line)) this.ownLines.set(line, elapsedMs);
    }
  }

  /** Call it with the screen that a shown call finds. */
  end(rows: readonly Row[]): void {
    if (this.isInCut) this.#words.claim(rows);
    this.#words.forgetAllBut(rows);
    this.isInCut = false;
  }

  masks(rows: readonly Row[]): RowMatch[] {
    const lines = rows.flatMap(({ text }, y) => {
      const start = text.length - text.trimStart().length;
      return this.ownLines.has(text.trim()) ? { y, start, end: text.length, rule: OMITTED_RULE } : [];
    });
    return [...lines, ...this.#words.masks(rows)];
  }
}
