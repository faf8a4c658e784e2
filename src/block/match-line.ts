/**
 * Compares one line of a block with one of a screen. Text of another length moves what follows it, so on a line with a
 * placeholder each run of blanks or of a border may have another length too.
 */

import { ANY_STYLE, type LinePattern, NOT_PLAIN, type Slot } from "./block.ts";
import { clustersOf } from "./columns.ts";
import type { RunIdentity } from "./identity.ts";
import { hasSlotStyle } from "./slot-style.ts";
import { PLAIN, styleAt, type TextLine, type TextRange } from "./text-line.ts";

/** A slot of the pattern, and the text of the screen's line that filled it. */
export interface FilledSlot extends TextRange {
  slot: Slot;
}

type LinePiece =
  | ({ kind: "text" } & TextRange)
  /** A run of at least `min` of one character. Without `styles`, it may have any style. */
  | { kind: "padding"; character: string; min: number; styles?: ReadonlySet<string> }
  | { kind: "slot"; slot: Slot };

/** Blanks, a box's border, or four or more of a sign that ASCII lines are drawn with. */
export const PADDING = / +|([─━═┄┈╌])\1*|([-=_.·])\2{3,}/gu;
const UNORDERED_STYLES = [PLAIN, ANY_STYLE, NOT_PLAIN];
const WORD_CHARACTER = /[\p{L}\p{N}]/u;

/** The pieces of the text between two slots. A slot is absent at each end of the line. */
function piecesBetween(pattern: LinePattern, before: Slot | undefined, after: Slot | undefined): LinePiece[] {
  const [start, end] = [before?.end ?? 0, after?.start ?? pattern.text.length];
  const text = pattern.text.slice(start, end);
  const isLoose = before?.placeholder.isLoose || after?.placeholder.isLoose;
  // Only where blanks separate a slot from a word, or from another slot, must there be some or none as written.
  const isFreeAt = (neighbour: string | undefined) =>
    neighbour === undefined ? !before || !after || isLoose : !WORD_CHARACTER.test(neighbour);
  const isFreeAtStart = before && isFreeAt(text.trimStart()[0]);
  const isFreeAtEnd = after && isFreeAt(text.trimEnd().at(-1));
  const freeBlanks: LinePiece = { kind: "padding", character: " ", min: 0 };

  const pieces: LinePiece[] = isFreeAtStart && !text.startsWith(" ") ? [freeBlanks] : [];
  let at = 0;
  for (const { 0: run, index } of text.matchAll(PADDING)) {
    if (index > at) pieces.push({ kind: "text", start: start + at, end: start + index });
    at = index + run.length;
    const mayVanish =
      !run.startsWith(" ") ||
      (index === 0 && (isFreeAtStart || before?.placeholder.isLoose)) ||
      (at === text.length && (isFreeAtEnd || after?.placeholder.isLoose));
    const styles = new Set(Array.from({ length: run.length }, (_, i) => styleAt(pattern, start + index + i)));
    const isBesideSlot = run.startsWith(" ") && ((before && index === 0) || (after && at === text.length));
    const hasAnyStyle = isBesideSlot || styles.has(ANY_STYLE) || pattern.unalignedStyles;
    pieces.push({
      kind: "padding",
      character: run[0] as string,
      min: mayVanish ? 0 : 1,
      styles: hasAnyStyle ? undefined : styles,
    });
  }
  if (at < text.length) pieces.push({ kind: "text", start: start + at, end });
  if (isFreeAtEnd && !text.endsWith(" ")) pieces.push(freeBlanks);
  return pieces;
}

const compiled = new WeakMap<LinePattern, LinePiece[]>();

function piecesOf(pattern: LinePattern): LinePiece[] {
  let pieces = compiled.get(pattern);
  if (!pieces) {
    const { slots } = pattern;
    pieces = slots.flatMap((slot, i): LinePiece[] => [
      ...piecesBetween(pattern, slots[i - 1], slot),
      { kind: "slot", slot },
    ]);
    pieces.push(...piecesBetween(pattern, slots.at(-1), undefined));
    if (pattern.hasAnyIndent) pieces.unshift({ kind: "padding", character: " ", min: 0 });
    compiled.set(pattern, pieces);
  }
  return pieces;
}

/** Whether `line` has, from `offset`, the text and styles of a range of the pattern. */
function hasText(pattern: LinePattern, { start, end }: TextRange, line: TextLine, offset: number): boolean {
  const text = pattern.text.slice(start, end);
  if (!line.text.startsWith(text, offset)) return false;
  if ((!pattern.styles && !line.styles) || pattern.unalignedStyles) return true;
  const isSameAt = (at: number) => [ANY_STYLE, styleAt(line, offset + at)].includes(styleAt(pattern, start + at));
  let at = 0;
  while (at < text.length && isSameAt(at)) at++;
  // A block holds one style for each cluster, even if a program drew its parts in separate cells.
  return at === text.length || clustersOf(text).every((cluster) => isSameAt(cluster.start));
}

function isSubsequence(part: readonly string[], whole: readonly string[]): boolean {
  let found = 0;
  for (const item of whole) if (item === part[found]) found++;
  return found === part.length;
}

/** Whether the line's styles come in the order of `written`, which may leave out those inside the slots. */
function hasStyleOrder(written: readonly string[], line: TextLine, filled: readonly TextRange[]): boolean {
  const runs = (styles: readonly string[]) =>
    styles.filter((style) => !UNORDERED_STYLES.includes(style)).filter((style, at, all) => style !== all[at - 1]);
  const outside = (line.styles ?? []).filter((_, at) => !filled.some(({ start, end }) => at >= start && at < end));
  return isSubsequence(runs(outside), runs(written)) && isSubsequence(runs(written), runs(line.styles ?? []));
}

function matchPieces(pattern: LinePattern, line: TextLine, identity: RunIdentity): FilledSlot[] | undefined {
  const pieces = piecesOf(pattern);
  const { text } = line;
  /** The pieces and offsets from which the rest is known not to match. */
  const failed = new Set<number>();

  function tryPiece(piece: LinePiece, index: number, offset: number): FilledSlot[] | undefined {
    if (piece.kind === "text")
      return hasText(pattern, piece, line, offset) ? from(index + 1, offset + piece.end - piece.start) : undefined;
    if (piece.kind === "padding") {
      let end = offset;
      while (text[end] === piece.character && piece.styles?.has(styleAt(line, end)) !== false) end++;
      // The plain blanks at the end of a line were trimmed.
      const min = offset === text.length && piece.character === " " && !piece.styles ? 0 : piece.min;
      for (; end >= offset + min; end--) {
        const rest = from(index + 1, end);
        if (rest) return rest;
      }
      return undefined;
    }
    const { slot } = piece;
    const next = pieces[index + 1];
    const mustFollow = next?.kind === "text" ? pattern.text[next.start] : undefined;
    for (let end = offset; end <= text.length; end++) {
      const mayEnd = (mustFollow === undefined || text[end] === mustFollow) && !failed.has(key(index + 1, end));
      const fits = mayEnd && slot.placeholder.accepts(text.slice(offset, end), { line, start: offset, identity });
      const rest = fits && hasSlotStyle(slot, line, { start: offset, end }) && from(index + 1, end);
      if (rest) return [{ slot, start: offset, end }, ...rest];
    }
    return undefined;
  }

  const key = (index: number, offset: number) => index * (text.length + 1) + offset;

  function from(index: number, offset: number): FilledSlot[] | undefined {
    const piece = pieces[index];
    if (!piece) return offset === text.length ? [] : undefined;
    if (failed.has(key(index, offset))) return undefined;
    const filled = tryPiece(piece, index, offset);
    if (!filled) failed.add(key(index, offset));
    return filled;
  }
  return from(0, 0);
}

/** Whether the text is the same. Blanks of any style may follow if the pattern accepts any style there. */
function isSameText(pattern: LinePattern, line: TextLine): boolean {
  if (pattern.text === line.text) return hasText(pattern, { start: 0, end: line.text.length }, line, 0);
  const isOpen =
    pattern.unalignedStyles ||
    pattern.styles?.slice(line.text.length).every((style) => style === ANY_STYLE || style === PLAIN);
  if (!isOpen || pattern.text.trimEnd() !== line.text.trimEnd()) return false;
  if (line.text.length > pattern.text.length && !pattern.unalignedStyles) return false;
  return hasText(pattern, { start: 0, end: Math.min(pattern.text.length, line.text.length) }, line, 0);
}

/** What filled the pattern's slots, or undefined if the line differs. A sample that is matched exactly fills none. */
export function matchLine(pattern: LinePattern, line: TextLine, identity: RunIdentity): FilledSlot[] | undefined {
  if (line.folded) return undefined;
  const isLiteral = pattern.isSample || pattern.slots.length === 0;
  let filled: FilledSlot[] | undefined = isLiteral && isSameText(pattern, line) ? [] : undefined;
  if (!filled && pattern.slots.length > 0) filled = matchPieces(pattern, line, identity);
  const { unalignedStyles } = pattern;
  return filled && unalignedStyles && !hasStyleOrder(unalignedStyles, line, filled) ? undefined : filled;
}
