/** Turns the value of a `.json` capture back into a Frame, to be shown under the default theme. */

import type * as z from "zod/mini";
import { badInput } from "../base/errors.ts";
import { type Color, DEFAULT_COLOR, directColor, packRgb, type Rgb } from "./color.ts";
import { BLANK_CELL, type Cell, type Frame, PLAIN_STYLE, type Style } from "./frame.ts";
import type { CellJson, FrameJson } from "./frame-json.ts";
import { frameJsonShape } from "./frame-json-shape.ts";
import { withImages } from "./image-patches.ts";
import { DEFAULT_THEME } from "./theme.ts";

const cellShape = frameJsonShape.shape.cells.def.element;

export const CAPTURE_AGAIN = 'Frames are the .json files that "trec capture" and "trec snapshot" write.';

const damaged = (name: string, fault: string) =>
  badInput("bad_frame", `${name} is a damaged frame: ${fault}.`, "Restore the file, or capture the screen again.");

function parse<T>(shape: z.ZodMiniType<T>, value: unknown, name: string, within: (string | number)[] = []): T {
  const { data, error } = shape.safeParse(value);
  if (!error) return data;
  throw damaged(name, `${[...within, ...(error.issues[0]?.path ?? [])].join(".")} is missing or not valid`);
}

/** The default and palette colours get their names back, so that a change can be told as "red → green". */
function colorOf(rgb: Rgb, usual: Rgb): Color {
  const packed = packRgb(rgb);
  if (packed === packRgb(usual)) return DEFAULT_COLOR;
  const index = DEFAULT_THEME.palette.indexOf(packed);
  return index < 0 ? directColor(packed) : index;
}

function styleOf({ attributes, underlineColor, link, ...cell }: CellJson, head: FrameJson): Style {
  const inverse = packRgb(cell.background) === packRgb(head.foreground);
  const [text, fill] = inverse ? [cell.background, cell.foreground] : [cell.foreground, cell.background];
  return {
    ...PLAIN_STYLE,
    ...attributes,
    inverse,
    foreground: colorOf(text, head.foreground),
    background: colorOf(fill, head.background),
    underlineColor: underlineColor ? colorOf(underlineColor, cell.foreground) : DEFAULT_COLOR,
    link: link ?? null,
  };
}

const sameRgb = (a?: Rgb, b?: Rgb) => a?.r === b?.r && a?.g === b?.g && a?.b === b?.b;

/** Whether an unvalidated cell has the same style as a validated one. */
function isStyledLike(cell: Partial<CellJson>, known: CellJson): boolean {
  const [a, b] = [cell.attributes, known.attributes];
  return (
    sameRgb(cell.foreground, known.foreground) &&
    sameRgb(cell.background, known.background) &&
    sameRgb(cell.underlineColor, known.underlineColor) &&
    cell.link === known.link &&
    a?.bold === b.bold &&
    a.italic === b.italic &&
    a.faint === b.faint &&
    a.invisible === b.invisible &&
    a.strikethrough === b.strikethrough &&
    a.overline === b.overline &&
    a.underline === b.underline
  );
}

/** Schema validation is slow, so a cell skips it if its style is among this many recently validated ones. */
const RECENT_STYLES = 32;

/** `name` names the file in errors. JSON that is no frame at all throws `not_a_frame`. */
export function frameFromJson(value: unknown, name: string): Frame {
  const { version, cols: width, cells } = (value ?? {}) as Record<string, unknown>;
  if (version === undefined || width === undefined) {
    throw badInput("not_a_frame", `${name} is not a frame.`, CAPTURE_AGAIN);
  }
  if (typeof version === "number" && version > 1) {
    const message = `${name} is a frame of version ${version}, and this trec reads up to 1.`;
    throw badInput("newer_version", message, "Upgrade trec.");
  }
  const head = parse(frameJsonShape, { ...(value as object), cells: Array.isArray(cells) ? [] : cells }, name);
  const { cols, rows, title, cursor } = head;
  const offScreen = (what: string) => damaged(name, `${what} is not on its ${cols}x${rows} screen`);
  if (cursor && (cursor.x >= cols || cursor.y >= rows)) throw offScreen("cursor");
  const grid = Array.from({ length: rows }, () => new Array<Cell>(cols).fill(BLANK_CELL));
  const recent: { cell: CellJson; style: Style }[] = [];
  (cells as (CellJson | null)[]).forEach((cell, index) => {
    let known = cell && recent.find((other) => isStyledLike(cell, other.cell));
    if (!cell || !known || typeof cell.text !== "string" || (cell.width !== 1 && cell.width !== 2)) {
      const checked = parse(cellShape, cell, name, ["cells", index]);
      known = { cell: checked, style: styleOf(checked, head) };
      if (recent.unshift(known) > RECENT_STYLES) recent.pop();
    }
    const { x, y, text, width } = cell as CellJson;
    const row = Number.isInteger(x) && Number.isInteger(y) ? grid[y] : undefined;
    if (!row?.[x] || !row[x + width - 1]) throw offScreen(`cells.${index}`);
    if (row[x] !== BLANK_CELL || row[x + width - 1] !== BLANK_CELL) throw damaged(name, `cells.${index} is on another`);
    row[x] = { text, width: width as 1 | 2, style: known.style };
    if (width === 2) row[x + 1] = { text: "", width: 0, style: known.style };
  });
  const wrapped = new Set(head.wrappedRows);
  const colors = {
    foreground: packRgb(head.foreground),
    background: packRgb(head.background),
    cursor: packRgb(cursor?.color ?? head.foreground),
  };
  const lines = grid.map((row, y) => ({ cells: row, wrapped: wrapped.has(y) }));
  const position = cursor && { x: cursor.x, y: cursor.y, style: cursor.style, blinking: cursor.blinking };
  return { cols, rows, title, colors, cursor: position, lines: withImages(lines, head.images) };
}
