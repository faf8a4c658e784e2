/** The `.json` capture: a Frame with its colours resolved. schemas/frame.schema.json describes it. */

import { DEFAULT_COLOR, type Rgb, unpackRgb } from "./color.ts";
import { blankShowsForeground, type Cursor, continuedRows, type Frame, type Style } from "./frame.ts";
import { type ImagesJson, imagesJson } from "./image-patches.ts";
import { styleColors, type Theme, withOverrides } from "./theme.ts";

type AttributesJson = Pick<
  Style,
  "bold" | "italic" | "faint" | "invisible" | "strikethrough" | "overline" | "underline"
>;

export interface CellJson {
  x: number;
  y: number;
  text: string;
  width: number;
  foreground: Rgb;
  background: Rgb;
  attributes: AttributesJson;
  /** Only where it differs from the foreground. */
  underlineColor?: Rgb;
  link?: string;
}

export interface FrameJson {
  version: 1;
  cols: number;
  rows: number;
  title: string;
  foreground: Rgb;
  background: Rgb;
  cursor: (Cursor & { color: Rgb }) | null;
  /** The rows that continue the row above. */
  wrappedRows: number[];
  /** Absent from a screen that shows none. */
  images?: ImagesJson;
  cells: CellJson[];
}

function styleJson(theme: Theme, style: Style): Omit<CellJson, "x" | "y" | "text" | "width"> {
  const colors = styleColors(theme, style);
  const { bold, italic, faint, invisible, strikethrough, overline, underline, link } = style;
  return {
    foreground: unpackRgb(colors.foreground),
    background: unpackRgb(colors.background),
    attributes: { bold, italic, faint, invisible, strikethrough, overline, underline },
    ...(colors.underline !== colors.foreground && { underlineColor: unpackRgb(colors.underline) }),
    ...(link !== null && { link }),
  };
}

/** A blank shows nothing of a style but its background and its lines. */
function isPlainBlank(text: string, style: Style): boolean {
  return text === " " && style.background === DEFAULT_COLOR && style.link === null && !blankShowsForeground(style);
}

/** The text of a `.json` capture, one cell a line so that it diffs well. */
export function frameJsonText(frame: Frame, baseTheme: Theme): string {
  const theme = withOverrides(baseTheme, frame.colors);
  const { cols, rows, title, cursor, lines } = frame;
  const images = imagesJson(lines);
  const head: Omit<FrameJson, "cells"> = {
    version: 1,
    cols,
    rows,
    title,
    foreground: unpackRgb(theme.foreground),
    background: unpackRgb(theme.background),
    cursor: cursor && { ...cursor, color: unpackRgb(theme.cursor) },
    wrappedRows: continuedRows(lines),
    ...(images && { images }),
  };
  const tails = new Map<Style, string>();
  const cells: string[] = [];
  lines.forEach((line, y) => {
    line.cells.forEach(({ text, width, style }, x) => {
      if (width === 0 || isPlainBlank(text, style)) return;
      const tail = tails.get(style) ?? JSON.stringify(styleJson(theme, style)).slice(1);
      tails.set(style, tail);
      cells.push(`\n    {"x":${x},"y":${y},"text":${JSON.stringify(text)},"width":${width},${tail}`);
    });
  });
  const fields = Object.entries(head).map(([key, value]) => `  "${key}": ${JSON.stringify(value)},\n`);
  return `{\n${fields.join("")}  "cells": [${cells.join(",")}\n  ]\n}\n`;
}

export function frameJson(frame: Frame, theme: Theme): FrameJson {
  return JSON.parse(frameJsonText(frame, theme));
}
