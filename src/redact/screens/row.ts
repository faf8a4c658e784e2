/** A screen row in the compact form that is held until redaction is done. Links and images are taken out. */

import { BLANK_CELL, type Cell, type Line, PLAIN_STYLE, type Style } from "../../screen/frame.ts";
import { type PackedLines, packLines, unpackLines } from "../../screen/pack.ts";
import { publicLine } from "../../screen/public-line.ts";
import type { Theme } from "../../screen/theme.ts";
import { redactionPlaceholder } from "../placeholders.ts";
import type { SecretMatch } from "../rule.ts";

/** The rule name for covering what a person typed or saw in an agent's terminal, secret or not. */
export const PERSON_RULE = "person";

const SECRET_STYLE: Style = { ...PLAIN_STYLE, foreground: 0, background: 3 };
const QUIET_STYLE: Style = { ...PLAIN_STYLE, faint: true };

/** A row is not redacted: never store or send it. */
export interface Row {
  /** Includes concealed characters. Has no trailing blanks. */
  text: string;
  cols: number;
  /** The column of each code unit of `text`, and then of its end. Undefined when columns equal offsets. */
  columns: number[] | undefined;
  wrapped: boolean;
  /** The number of blank cells after the text. */
  blanks: number;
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

export function toRow(line: Line, theme: Theme): Row {
  const { cells, wrapped, images = [] } = line;
  const end = cells.findLastIndex(({ text }) => text !== " " && text !== "") + 1;
  const shown = [...publicLine(line, theme).cells];
  const links = new Set<string>();
  const columns: number[] = [];
  let [text, concealed, isSimple] = ["", false, true];
  for (let x = 0; x < end; x++) {
    const cell = cells[x] as Cell;
    text += cell.text;
    while (columns.length < text.length) columns.push(x);
    isSimple &&= cell.text.length === 1 && cell.width === 1;
    concealed ||= cell.width > 0 && shown[x]?.text !== cell.text;
    if (cell.style.link !== null) links.add(cell.style.link);
  }
  for (const { start, end } of images)
    fill(shown, start, end, fitting(["[image left out]", "[image]"], "░"), QUIET_STYLE);
  const lastColumn = end + (cells[end - 1]?.width === 2 ? 1 : 0);
  const leftOut = { concealed, links: [...links], images: images.map(({ placement }) => placement.image.id) };
  return {
    text,
    cols: cells.length,
    columns: isSimple ? undefined : [...columns, lastColumn],
    wrapped,
    blanks: cells.length - lastColumn,
    json: JSON.stringify(packLines([{ cells: shown, wrapped }])),
    leftOut: concealed || links.size + images.length > 0 ? leftOut : undefined,
  };
}

/** The offset in the row's text of the character at column `x`, or the length of the text if there is none. */
export function offsetAt({ text, columns }: Row, x: number): number {
  const offset = columns ? columns.findIndex((column) => column >= x) : x;
  return offset < 0 ? text.length : Math.min(offset, text.length);
}

/** The row as JSON of `PackedLines`, with each range covered cell for cell, so that nothing else moves. */
export function maskRow({ json, cols, columns }: Row, masks: readonly SecretMatch[]): string {
  const [line] = unpackLines(JSON.parse(json) as PackedLines, cols);
  const cells = [...(line?.cells ?? [BLANK_CELL])];
  for (const { start, end, rule } of masks) {
    const [from, to] = columns ? [columns[start] ?? 0, (columns[end - 1] ?? cols) + 1] : [start, end];
    if (rule === "home-path") fill(cells, from, to, (width) => "~".padStart(width, "·"), QUIET_STYLE);
    else if (rule === "user-name") fill(cells, from, to, fitting([], "·"), QUIET_STYLE);
    else if (rule === PERSON_RULE) fill(cells, from, to, fitting([], "░"), QUIET_STYLE);
    else fill(cells, from, to, fitting([redactionPlaceholder(rule), "[REDACTED]"], "•"), SECRET_STYLE);
  }
  return JSON.stringify(packLines([{ cells, wrapped: line?.wrapped ?? false }]));
}
