/** Lays comparisons out as one Frame, so that the renderers can picture them: the two screens side by side. */

import { printable } from "../base/printable.ts";
import { directColor } from "../screen/color.ts";
import { type ChangeKind, type FrameDiff, marksOf, SIDES, SIGNS, type Side } from "../screen/diff.ts";
import { BLANK_CELL, type Cell, type Frame, type Line, PLAIN_STYLE, type Style } from "../screen/frame.ts";
import type { ImageStrip } from "../screen/image.ts";
import { DEFAULT_THEME, styleColors, type Theme, withOverrides } from "../screen/theme.ts";
import { mixColors } from "./layout.ts";
import { fit, typeset } from "./typeset.ts";

/** A comparison of two screens, or one screen whose counterpart is missing. */
export type Panel = { caption: string } & ({ diff: FrameDiff } | { frame: Frame; side: Side });

const BACKGROUND = 0x21262d;
const STYLE_MARK = 0xf2cc60;
const SIDE_COLORS = { expected: 0xff7b72, actual: 0x56d364 };
const SIDE_FILLS = { expected: 0xb62324, actual: 0x1a7f37 };
/** How much of its colours a cell keeps where nothing changed. */
const FADE = 0.55;
const MIN_PANE_COLS = 24;
/** Panels past this many rows are only counted, because a taller picture is unreadable. */
const MAX_ROWS = 300;

const colored = (color: number, more: Partial<Style> = {}) => ({
  ...PLAIN_STYLE,
  foreground: directColor(color),
  ...more,
});

const textCells = (text: string, style: Style): Cell[] =>
  typeset(text.replace(/\s/g, " "), 200).map((cell) => ({ ...cell, style }));

/** A cell's style in the picture, with its colours resolved: the two screens may have different themes. */
function restyle(style: Style, theme: Theme, side: Side, state: ChangeKind | "faded" | "cursor" | "as-is"): Style {
  let { foreground, background, underline } = styleColors(theme, style);
  if (state === "text") [foreground, background] = [0xffffff, SIDE_FILLS[side]];
  if (state === "cursor") [foreground, background] = [background, SIDE_COLORS[side]];
  if (state === "faded") {
    const fade = (color: number) => mixColors(color, theme.background, FADE);
    [foreground, background, underline] = [fade(foreground), fade(background), fade(underline)];
  }
  return {
    ...style,
    inverse: false,
    foreground: directColor(foreground),
    background: directColor(background),
    underlineColor: directColor(state === "style" ? STYLE_MARK : underline),
    underline: state === "style" ? (style.underline ?? "curly") : style.underline,
  };
}

/** The last cell of a pane's margin carries the row's images, so that `toLine` can shift them to the pane's column. */
type Margin = Cell & { images?: readonly ImageStrip[] };

function toLine(cells: Margin[]): Line {
  const images = cells.flatMap(({ images = [] }, x) =>
    images.map((strip) => ({
      ...strip,
      start: strip.start + x + 1,
      end: strip.end + x + 1,
      originX: strip.originX + x + 1,
    })),
  );
  return { cells, wrapped: false, ...(images.length > 0 && { images }) };
}

/** One screen's rows, each after two cells of margin that flag a row with changes. */
function paneRows(frame: Frame, side: Side, diff?: FrameDiff): Margin[][] {
  const theme = withOverrides(diff?.theme ?? DEFAULT_THEME, frame.colors);
  const states = frame.lines.map(() => new Map<number, ChangeKind | "cursor">());
  const { cursor, cols } = frame;
  if (diff?.cursorChanged && cursor) states[cursor.y]?.set(Math.min(cursor.x, cols - 1), "cursor");
  for (const { x, y, width, kind } of diff ? marksOf(diff, side) : []) {
    for (let i = 0; i < width; i++) states[y]?.set(x + i, kind);
  }
  const sign: Cell = { text: SIGNS[side], width: 1, style: colored(SIDE_COLORS[side], { bold: true }) };
  const usual = diff && !diff.same ? "faded" : "as-is";
  return frame.lines.map(({ cells, images }, y) => [
    states[y]?.size ? sign : BLANK_CELL,
    images ? { ...BLANK_CELL, images } : BLANK_CELL,
    ...cells.map((cell, x) => ({ ...cell, style: restyle(cell.style, theme, side, states[y]?.get(x) ?? usual) })),
  ]);
}

function panelRows(panel: Panel, labels: Record<Side, string>): Cell[][] {
  const [left = [], right = []] = SIDES.map((side) => {
    const heading = textCells(`${SIGNS[side]} ${printable(labels[side])}`, colored(SIDE_COLORS[side]));
    if ("diff" in panel) return [heading, ...paneRows(panel.diff[side], side, panel.diff)];
    if (panel.side === side) return [heading, ...paneRows(panel.frame, side)];
    return [heading, textCells("  No such file", colored(0x8b949e))];
  });
  const widest = Math.max(MIN_PANE_COLS, ...[left[1], right[1]].map((row) => row?.length ?? 0));
  const rows = Array.from({ length: Math.max(left.length, right.length) }, (_, y) => [
    ...fit(left[y] ?? [], widest),
    ...fit([], 2),
    ...fit(right[y] ?? [], widest),
  ]);
  return [textCells(`  ${printable(panel.caption)}`, colored(0xf0f6fc, { bold: true })), [], ...rows];
}

export function diffPicture(panels: readonly Panel[], labels: Record<Side, string>): Frame {
  const rows: Cell[][] = [];
  let cols = 0;
  for (const [index, panel] of panels.entries()) {
    if (index > 0) rows.push([]);
    if (rows.length > MAX_ROWS) {
      rows.push(textCells(`  and ${panels.length - index} more`, PLAIN_STYLE));
      break;
    }
    const added = panelRows(panel, labels);
    cols = Math.max(cols, (added.at(-1)?.length ?? 0) + 2, Math.min(added[0]?.length ?? 0, 120));
    rows.push(...added);
  }
  const lines = rows.map((cells) => toLine(fit(cells, cols)));
  return { cols, rows: lines.length, lines, cursor: null, title: "", colors: { background: BACKGROUND } };
}
