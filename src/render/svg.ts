/**
 * A Frame as a self-contained SVG. Glyphs are outlines, because an SVG in an `<img>` can load no font.
 * Transparent text lies over them, to be searched, selected and read aloud. What a reader cannot see is left out.
 */

import { hexColor } from "../screen/color.ts";
import type { Cell, Frame, Line } from "../screen/frame.ts";
import { publicLine } from "../screen/public-line.ts";
import { withOverrides } from "../screen/theme.ts";
import { pictureGeometry } from "./geometry.ts";
import { type Grid, vectorGrid } from "./grid.ts";
import { svgImages } from "./images/svg-images.ts";
import { layoutFrame, type RowLayout, type Sprite } from "./layout.ts";
import { checkLookRanges, type PictureStyle } from "./look.ts";
import { type Definitions, decimal, escapeText, svgDefinitions } from "./svg-shapes.ts";
import { svgAround } from "./window/svg-window.ts";

/** One path for each colour. */
function backgrounds(rows: readonly RowLayout[], lefts: readonly string[], tops: readonly string[]): string {
  const paths = new Map<number, string>();
  rows.forEach(({ fills }, y) => {
    for (const { start, end, color } of fills) {
      const data = `M${lefts[start]} ${tops[y]}H${lefts[end]}V${tops[y + 1]}H${lefts[start]}z`;
      paths.set(color, (paths.get(color) ?? "") + data);
    }
  });
  return Array.from(paths, ([color, data]) => `<path fill="${hexColor(color)}" d="${data}"/>\n`).join("");
}

/** How many sprites from `start` on are the same drawable in the same colour, with no gap. */
function runLength(sprites: readonly Sprite[], start: number): number {
  const { drawable, color, column } = sprites[start] as Sprite;
  for (let count = 1; ; count++) {
    const next = sprites[start + count];
    if (next?.drawable.key !== drawable.key || next.color !== color || next.column !== column + count * drawable.span)
      return count;
  }
}

function spriteRow(
  sprites: readonly Sprite[],
  lefts: readonly string[],
  top: string,
  definitions: Definitions,
): string {
  let markup = "";
  let lastColor = -1;
  for (let i = 0, count = 1; i < sprites.length; i += count) {
    const { drawable, color, column } = sprites[i] as Sprite;
    const { id, stretches } = definitions.of(drawable);
    count = stretches ? runLength(sprites, i) : 1;
    if (color !== lastColor) markup += `${markup && "</g>"}<g fill="${hexColor(color)}">`;
    lastColor = color;
    const x = lefts[column];
    markup +=
      count > 1 ? `<use href="#${id}" transform="matrix(${count} 0 0 1 ${x} 0)"/>` : `<use href="#${id}" x="${x}"/>`;
  }
  return markup && `<g transform="translate(0 ${top})">${markup}</g></g>\n`;
}

/** Splits a row into ASCII, narrow and wide runs. Each is fitted to its cells, since the viewer's font is unknown. */
function runsOf(cells: readonly Cell[], texts: string[]) {
  const runs: { kind: number; column: number; cells: number; text: string }[] = [];
  texts.slice(0, texts.findLastIndex((text) => text !== " " && text !== "") + 1).forEach((text, column) => {
    if (text === "") return;
    const kind = text.charCodeAt(0) < 0x7f && text.length === 1 ? 0 : (cells[column] as Cell).width;
    const run = runs.at(-1);
    if (run?.kind !== kind) runs.push({ kind, column, cells: kind || 1, text });
    else {
      run.cells += kind || 1;
      run.text += text;
    }
  });
  return runs;
}

/** One element holds the whole row, so that any phrase in it can be found. */
function textRow({ cells }: Line, baseline: number, grid: Grid): string {
  const texts = cells.map(({ text }) => text);
  const whole = texts.join("").replace(/(?<! ) +$/, "");
  if (whole === "") return "";
  const isPlain = !/[^ -~]/.test(whole) && !texts.includes("");
  const spans = (isPlain ? [{ column: 0, cells: whole.length, text: whole }] : runsOf(cells, texts)).map((run) => {
    const x = grid.left(run.column);
    const length = grid.left(run.column + run.cells) - x;
    return `<tspan x="${decimal(x)}" textLength="${decimal(length)}">${escapeText(run.text)}</tspan>`;
  });
  return `<text y="${decimal(baseline)}" xml:space="preserve">${spans.join("")}</text>\n`;
}

export function renderSvg(original: Frame, given: PictureStyle): string {
  checkLookRanges(given);
  const geometry = pictureGeometry(original, given);
  const { look, origin, width, height } = geometry;
  const theme = withOverrides(look.theme, original.colors);
  const frame = { ...original, lines: original.lines.map((line) => publicLine(line, theme)) };
  const { background, rows } = layoutFrame(frame, look);
  const grid = vectorGrid(look, origin);
  const { baseline, fontSize } = grid.box(look.cellWidth, look.cellHeight);
  const definitions = svgDefinitions(look);
  const lefts = Array.from({ length: frame.cols + 1 }, (_, x) => String(decimal(grid.left(x))));
  const tops = Array.from({ length: frame.rows + 1 }, (_, y) => String(decimal(grid.top(y))));
  const markup = rows.map(({ sprites }, y) => spriteRow(sprites, lefts, tops[y] as string, definitions)).join("");
  const text = frame.lines.map((line, y) => textRow(line, grid.top(y) + baseline, grid)).join("");
  const [before, after] = svgAround(geometry, theme);
  const images = svgImages(frame.lines, grid);
  return `${before}<defs>
${definitions.markup()}</defs>
<g shape-rendering="crispEdges">
<rect width="${decimal(width)}" height="${decimal(height)}" fill="${hexColor(background)}"/>
${images.fills}${backgrounds(rows, lefts, tops)}</g>
${images.sprites}${markup}${images.last}<g fill-opacity="0" font-family="monospace" font-size="${decimal(fontSize)}">
${text}</g>
${after}`;
}
