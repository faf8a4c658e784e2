/** An animation as a looping SVG. It has no script: SMIL timers show each part for its lifetime, also inside an `<img>`. */

import type { DraftFile } from "../../files/write.ts";
import { hexColor } from "../../screen/color.ts";
import type { Line } from "../../screen/frame.ts";
import { publicLine } from "../../screen/public-line.ts";
import { withOverrides } from "../../screen/theme.ts";
import { pictureGeometry } from "../geometry.ts";
import { type Grid, vectorGrid } from "../grid.ts";
import { svgImages } from "../images/svg-images.ts";
import { type Fill, layoutFrame, type Sprite } from "../layout.ts";
import { decimal, svgDefinitions } from "../svg-shapes.ts";
import { svgAround } from "../window/svg-window.ts";
import type { Animation } from "./animation.ts";
import { type Lifetime, Lifetimes, type Living } from "./lifetimes.ts";
import { SvgWords } from "./svg-words.ts";

const seconds = (ms: number) => `${Math.round(ms) / 1000}s`;

/** Shows the markup for a part of each loop. */
function timed(markup: string, { startMs, endMs }: Lifetime, lengthMs: number): string {
  const [start, end] = [Math.round(startMs), Math.round(Math.min(endMs, lengthMs))];
  if (start === 0 && end === Math.round(lengthMs)) return `${markup}\n`;
  if (start === end || markup === "") return "";
  const timer = `<set attributeName="display" to="inline" begin="t.begin+${seconds(start)}" dur="${seconds(end - start)}"/>`;
  return `<g display="none">${timer}${markup}</g>\n`;
}

/** What has the same lifetime shares a timer. */
function byLifetime<T>(all: readonly Living<T>[]): Living<T>[][] {
  const groups = new Map<string, Living<T>[]>();
  for (const one of all) {
    const key = `${one.startMs} ${one.endMs}`;
    if (groups.get(key)?.push(one) === undefined) groups.set(key, [one]);
  }
  return [...groups.values()];
}

function fillPaths(fills: readonly Living<Fill>[], grid: Grid): string {
  const paths = new Map<number, string>();
  for (const { row, item } of fills) {
    const [left, right, top, bottom] = [
      grid.left(item.start),
      grid.left(item.end),
      grid.top(row),
      grid.top(row + 1),
    ].map(decimal);
    paths.set(item.color, `${paths.get(item.color) ?? ""}M${left} ${top}H${right}V${bottom}H${left}z`);
  }
  return Array.from(paths, ([color, data]) => `<path fill="${hexColor(color)}" d="${data}"/>`).join("");
}

/** Markup that does not scroll with the rows. Each takes the place of the one before. */
class FixedLayer {
  readonly #parts: (Lifetime & { markup: string })[] = [];

  show(markup: string, timeMs: number): void {
    const last = this.#parts.at(-1);
    if (last?.markup === markup) return;
    if (last) last.endMs = timeMs;
    this.#parts.push({ markup, startMs: timeMs, endMs: Infinity });
  }

  markup(lengthMs: number): string {
    return this.#parts.map((part) => timed(part.markup, part, lengthMs)).join("");
  }
}

function scrolling({ views }: Lifetimes, cellHeight: number, lengthMs: number): string {
  if (views.length === 1) return "";
  const values = views.map(({ top }) => `0 ${decimal(-top * cellHeight)}`).join(";");
  // Rounded down, so that the view never moves after the rows that come with it.
  const times = views
    .map(({ timeMs }) => Math.floor((1e7 * Math.round(timeMs)) / Math.round(lengthMs)) / 1e7)
    .join(";");
  const timing = `begin="t.begin" dur="${seconds(lengthMs)}" calcMode="discrete" keyTimes="${times}"`;
  return `<animateTransform attributeName="transform" type="translate" ${timing} values="${values}"/>`;
}

export async function writeAnimatedSvg({ size, look: given, frames }: Animation, file: DraftFile): Promise<void> {
  const geometry = pictureGeometry(size, given);
  const { look, origin } = geometry;
  const grid = vectorGrid(look, origin);
  const lifetimes = new Lifetimes();
  const layers = {
    background: new FixedLayer(),
    fills: new FixedLayer(),
    sprites: new FixedLayer(),
    last: new FixedLayer(),
  };
  const imageIds = new Set<string>();
  const publicLines = new WeakMap<Line, Line>();
  let lengthMs = 1;
  for await (const { frame, timeMs, endMs } of frames) {
    const theme = withOverrides(look.theme, frame.colors);
    const lines = frame.lines.map(
      (line) => publicLines.get(line) ?? (publicLines.set(line, publicLine(line, theme)).get(line) as Line),
    );
    const { background, rows } = layoutFrame({ ...frame, lines }, look);
    const images = svgImages(lines, grid, imageIds);
    lifetimes.add(rows, timeMs);
    layers.background.show(`<rect width="100%" height="100%" fill="${hexColor(background)}"/>`, timeMs);
    for (const depth of ["fills", "sprites", "last"] as const) layers[depth].show(images[depth], timeMs);
    lengthMs = Math.max(lengthMs, endMs);
  }

  const definitions = svgDefinitions(look, { hasShortIds: true });
  const spriteGroups = byLifetime<Sprite>(lifetimes.sprites);
  const words = new SvgWords(spriteGroups, definitions, grid, look.theme.foreground);
  const [left, top, right, bottom] = [grid.left(0), grid.top(0), grid.left(size.cols), grid.top(size.rows)].map(
    decimal,
  );
  const moving = scrolling(lifetimes, look.cellHeight, lengthMs);
  const inView = (markup: string) => (moving ? `<g clip-path="url(#v)"><g>${moving}\n${markup}</g></g>` : markup);
  const all = <T>(groups: Living<T>[][], draw: (group: Living<T>[]) => string) =>
    inView(groups.map((group) => timed(draw(group), group[0] as Lifetime, lengthMs)).join(""));
  const fills = all(byLifetime(lifetimes.fills), (group) => fillPaths(group, grid));
  const sprites = all(spriteGroups, (group) => words.markupOf(group));
  const [before, after] = svgAround(geometry, look.theme);
  file.write(`${before}<defs>
<clipPath id="v"><path d="M0 ${top}H${(left as number) + (right as number)}V${bottom}H0z"/></clipPath>
${definitions.markup()}${words.definitions()}</defs>
<g><set id="t" attributeName="opacity" to="1" begin="0s;t.end" dur="${seconds(lengthMs)}"/></g>
<g shape-rendering="crispEdges">
${layers.background.markup(lengthMs)}${layers.fills.markup(lengthMs)}${fills}</g>
${layers.sprites.markup(lengthMs)}<g fill="${hexColor(look.theme.foreground)}">
${sprites}</g>
${layers.last.markup(lengthMs)}${after}`);
}
