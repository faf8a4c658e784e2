/**
 * Finds the cells of a row that are shaped together, and the text to shape. Cells are never reordered, so Arabic joins
 * as it stands on the screen: a letter follows the one to its right.
 */

import type { Cell, Style } from "../screen/frame.ts";
import { arabicJoining } from "./arabic-joining.ts";
import { MAX_CLUSTER } from "./drawable.ts";
import { JOINER, type ShapedScript, scriptOf } from "./fonts/scripts.ts";

export interface ShapingUnit {
  readonly text: string;
  /** How many columns it covers. */
  readonly span: number;
}

/** Digits and punctuation are no part of a word, so they stay in their columns. */
const IN_WORD = /^[\p{L}\p{M}]/u;
/** A vowel sign in a cell of its own. Thai and Lao AM count as letters, but put a mark on the consonant before them. */
const VOWEL_SIGN = /^[\p{M}\u0e33\u0eb3]/u;

const LAM = "\u0644";
const ALEF = /^[\u0622\u0623\u0625\u0627\u0671]/;

const textOf = (cell: Cell | undefined) => (cell && !cell.style.invisible ? cell.text.slice(0, MAX_CLUSTER) : "");

/** The styles agree in all that changes how a letter is drawn, or what it is drawn on. */
const KEYS = ["foreground", "background", "bold", "italic", "faint", "inverse", "invisible"] as const;
const looksAlike = (a: Style, b: Style) => a === b || KEYS.every((key) => a[key] === b[key]);

const joining = (cell: Cell | undefined) => arabicJoining(textOf(cell));

function joinedUnit(cells: readonly Cell[], column: number, mayInclude: (column: number) => boolean): ShapingUnit {
  const [before, own, next] = [joining(cells[column - 1]), joining(cells[column]), joining(cells[column + 1])];
  const isLamAlef =
    own.right && ALEF.test(own.text) && next.left && next.text.startsWith(LAM) && mayInclude(column + 1);
  const [last, after] = isLamAlef ? [next, joining(cells[column + 2])] : [own, next];
  const start = last.right && after.left ? JOINER : "";
  const end = own.left && before.right ? JOINER : "";
  return { text: start + (isLamAlef ? next.text : "") + own.text + end, span: isLamAlef ? 2 : 1 };
}

/**
 * The unit that starts at `column`, whose cell is in `script`. It has one colour, so it ends where the style changes.
 * The cell under a block cursor, at `cursorColumn`, is a unit by itself.
 */
export function shapingUnit(
  cells: readonly Cell[],
  column: number,
  script: ShapedScript,
  cursorColumn: number,
): ShapingUnit {
  const first = cells[column] as Cell;
  const isUnderCursor = (x: number) => x === cursorColumn || (cells[x]?.width === 2 && x + 1 === cursorColumn);
  const mayInclude = (x: number) => {
    const cell = cells[x];
    if (!cell || isUnderCursor(column) || isUnderCursor(x)) return false;
    return scriptOf(cell.text) === script && looksAlike(first.style, cell.style);
  };
  if (script.unit === "joined") return joinedUnit(cells, column, mayInclude);
  const continuation = script.unit === "word" ? IN_WORD : VOWEL_SIGN;
  let [text, end] = ["", column];
  do {
    text += textOf(cells[end]);
    end += cells[end]?.width === 2 ? 2 : 1;
  } while (IN_WORD.test(first.text) && mayInclude(end) && continuation.test(textOf(cells[end])));
  return { text, span: Math.min(end, cells.length) - column };
}
