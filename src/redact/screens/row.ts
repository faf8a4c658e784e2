/** A screen row in the compact form that is held until redaction is done. Links and images are taken out. */

import { BLANK_CELL, type Cell, type Line, PLAIN_STYLE, type Style } from "../../screen/frame.ts";
import { type PackedLines, packLines, unpackLines } from "../../screen/pack.ts";
import { publicLine } from "../../screen/public-line.ts";
import type { Theme } from "../../screen/theme.ts";
import type { Marks } from "../marks.ts";
import type { SecretMatch } from "../rule.ts";

/** The rule name for covering what a person typed or saw in an agent's terminal, secret or not. */
export const PERSON_RULE = "person";

const SECRET_STYLE: Style = { ...PLAIN_STYLE, foreground: 0, background: 3 };
const QUIET_STYLE: Style = { ...PLAIN_STYLE, faint: true };

/** The text of a row, and where its characters stand. */
export interface RowText {
  /** Includes concealed characters. Has no trailing blanks. */
  text: string;
  cols: number;
  /** The column of each code unit of `text`, and then of its end. Undefined when columns equal offsets. */
  columns: number[] | undefined;
  wrapped: boolean;
  /** The number of blank cells after the text. */
  blanks: number;
}

/** A row is not redacted: never store or send it. */
export interface Row extends RowText {
  /** The `PackedLines` of what may be shown, before masks. */
  json: string;
  leftOut: { concealed: boolean; links: string[]; images: string[] } | undefined;
}

function fill(cells: Cell[], start: number, end: number, text: (width: number) => string, style: Style): void {
  const from = cells[start - 1]?.width === 2 ? start - 1 : start;
  const to = Math.min(cells[end - 1]?.width === 2 ? end + 1 : end, cells.length);
  const label = text(to - from);
  for (let x = from; x < to; x++) cells[x] = { text: label[x - from] ?? " ", width: 1, style };
}

const fitting = (labels: string[], filler: string) => (width: number) =>
  (labels.find(({ length }) => length <= width) ?? "").padEnd(width, filler);

export function rowText({ cells, wrapped }: Line): RowText {
  const end = cells.findLastIndex(({ text }) => text !== " " && text !== "") + 1;
  const columns: number[] = [];
  let [text, isSimple] = ["", true];
  for (let x = 0; x < end; x++) {
    const cell = cells[x] as Cell;
    text += cell.text;
    while (columns.length < text.length) columns.push(x);
    isSimple &&= cell.text.length === 1 && cell.width === 1;
  }
  const lastColumn = end + (cells[end - 1]?.width === 2 ? 1 : 0);
  const cols = cells.length;
  return { text, cols, columns: isSimple ? undefined : [...columns, lastColumn], wrapped, blanks: cols - lastColumn };
}

export function toRow(line: Line, theme: Theme): Row {
  const { wrapped, images = [] } = line;
  const row = rowText(line);
  const cells = line.cells.slice(0, row.cols - row.blanks);
  const shown = [...publicLine(line, theme).cells];
  const concealed = cells.some((cell, x) => cell.width > 0 && shown[x]?.text !== cell.text);
  const links = new Set<string>();
  for (const { style } of cells) if (style.link !== null) links.add(style.link);
  for (const { start, end } of images)
    fill(shown, start, end, fitting(["[image left out]", "[image]"], "░"), QUIET_STYLE);
  const leftOut = { concealed, links: [...links], images: images.map(({ placement }) => placement.image.id) };
  return {
    ...row,
    json: JSON.stringify(packLines([{ cells: shown, wrapped }])),
    leftOut: concealed || links.size + images.length > 0 ? leftOut : undefined,
  };
}

/** The offset in the row's text of the character at column `x`, or the length of the text if there is none. */
export function offsetAt({ text, columns }: RowText, x: number): number {
  const offset = columns ? columns.findIndex((column) => column >= x) : x;
  return offset < 0 ? text.length : Math.min(offset, text.length);
}

/** The cells with each range of their text covered cell for cell, so that nothing else moves. */
export function maskCells(
  original: readonly Cell[],
  columns: RowText["columns"],
  masks: readonly SecretMatch[],
  marks: Marks,
): Cell[] {
  const cells = [...original];
  for (const mask of masks) {
    const { start, end, rule } = mask;
    const [from, to] = columns ? [columns[start] ?? 0, (columns[end - 1] ?? cells.length) + 1] : [start, end];
    if (rule === "home-path") fill(cells, from, to, (width) => "~".padStart(width, "·"), QUIET_STYLE);
    else if (rule === "user-name") fill(cells, from, to, fitting([], "·"), QUIET_STYLE);
    else if (rule === PERSON_RULE) fill(cells, from, to, fitting([], "░"), QUIET_STYLE);
    else {
      const mark = marks.of(mask);
      fill(cells, from, to, fitting([mark, mark.replace(`:${rule}`, ""), "[REDACTED]"], "•"), SECRET_STYLE);
    }
  }
  return cells;
}

/** The masked row, as JSON of `PackedLines`. */
export function maskRow({ json, cols, columns }: Row, masks: readonly SecretMatch[], marks: Marks): string {
  const [line] = unpackLines(JSON.parse(json) as PackedLines, cols);
  const cells = maskCells(line?.cells ?? [BLANK_CELL], columns, masks, marks);
  return JSON.stringify(packLines([{ cells, wrapped: line?.wrapped ?? false }]));
}
