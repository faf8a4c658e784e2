/** Packs timed Frames into the parts of a clip. Concealed text, link targets and titles are left out. */

import type { TimedFrame } from "../recording/timeline.ts";
import type { TimelineSummary } from "../recording/timeline-summary.ts";
import { type Drawable, glyphDrawable } from "../render/drawable.ts";
import { draw } from "../render/drawing.ts";
import { findFont } from "../render/fonts/user-font.ts";
import { Grid } from "../render/grid.ts";
import { stripAreas } from "../render/images/areas.ts";
import { reductions, webPng } from "../render/images/web-file.ts";
import { layoutFrame, type RowLayout } from "../render/layout.ts";
import type { PictureStyle } from "../render/look.ts";
import { type Frame, type Line, PLAIN_STYLE } from "../screen/frame.ts";
import type { Image, ImageFile } from "../screen/image.ts";
import { packLines, withoutData } from "../screen/pack.ts";
import { publicLine } from "../screen/public-line.ts";
import { characterShape } from "../screen/shapes/characters.ts";
import { type Theme, withOverrides } from "../screen/theme.ts";
import { CLIP_VERSION, type ClipGlyph, type ClipHead, type ClipPart, type ClipStep, GLYPH_UNITS } from "./clip.ts";

/** A part is closed past either, so that unpacking one takes a few milliseconds. */
const MAX_STEPS = 1000;
const MAX_CELLS = 100_000;

export function clipHead({ size, durationMs, markers }: TimelineSummary, look: PictureStyle): ClipHead {
  const { theme, cellWidth, cellHeight, padding } = look;
  return { version: CLIP_VERSION, ...size, durationMs, markers, look: { theme, cellWidth, cellHeight, padding } };
}

/** Undefined for geometry, which the player draws for its own pixels. */
function outlineOf(drawable: Drawable, look: PictureStyle): ClipGlyph | undefined {
  const { content, span } = drawable;
  if (typeof content === "string") return undefined;
  const box = Grid.ofVectors(look).box(span * look.cellWidth, look.cellHeight);
  const drawing = draw(drawable, box, findFont(look.fontFamily));
  if ("path" in drawing && characterShape(content.text.codePointAt(0) as number, box)) return undefined;
  const layers = "layers" in drawing ? drawing.layers : [{ ...drawing, color: undefined }];
  return layers.map(({ path, color, opacity }) => ({
    path: path.map((contour) => contour.map((segment) => segment.map((value) => Math.round(value * GLYPH_UNITS)))),
    color,
    opacity: opacity < 1 ? opacity : undefined,
  }));
}

/** The part being filled. */
class Draft {
  readonly first: Frame;
  readonly lines: Line[] = [];
  readonly steps: ClipStep[] = [];
  readonly #theme: Theme;
  readonly #byObject = new WeakMap<Line, number>();
  readonly #byContent = new Map<string, number>();
  #shown: number[] = [];

  constructor(first: Frame, theme: Theme) {
    this.first = first;
    this.#theme = withOverrides(theme, first.colors);
  }

  takes(frame: Frame): boolean {
    const shape = ({ cols, rows, colors }: Frame) => JSON.stringify([cols, rows, colors]);
    const hasRoom = this.steps.length < MAX_STEPS && (this.lines.length - frame.rows) * frame.cols < MAX_CELLS;
    return hasRoom && shape(frame) === shape(this.first);
  }

  add(timeMs: number, { lines, cursor }: Frame): void {
    const numbers = lines.map((line) => this.#byObject.get(line) ?? this.#number(line));
    const changes = numbers.flatMap((number, y) => (number === this.#shown[y] ? [] : [y, number]));
    this.steps.push([Math.floor(timeMs), cursor, ...changes]);
    this.#shown = numbers;
  }

  #number(original: Line): number {
    const line = publicLine(original, this.#theme);
    const content = JSON.stringify(packLines([line], withoutData));
    const number = this.#byContent.get(content) ?? this.lines.push(line) - 1;
    this.#byContent.set(content, number);
    this.#byObject.set(original, number);
    return number;
  }
}

export class ClipWriter {
  readonly #look: PictureStyle;
  readonly #drawn = new Set<string>();
  /** By id, how much each image was shrunk when it was last written. */
  readonly #written = new Map<string, number>();
  #draft: Draft | undefined;

  constructor(look: PictureStyle) {
    this.#look = look;
  }

  /** Frames must come in order of time. Returns the part before this one, when it has no room for it. */
  add({ timeMs, frame }: TimedFrame): ClipPart | undefined {
    const full = this.#draft?.takes(frame) ? undefined : this.flush();
    this.#draft ??= new Draft(frame, this.#look.theme);
    this.#draft.add(timeMs, this.#look.hideCursor ? { ...frame, cursor: null } : frame);
    return full;
  }

  /** Closes the part being filled, if there is one. More frames may follow, as when a session is live. */
  flush(): ClipPart | undefined {
    if (!this.#draft) return undefined;
    const { first, lines, steps } = this.#draft;
    const { cols, rows, colors } = first;
    this.#draft = undefined;
    const layouts = layoutFrame({ ...first, lines, cursor: null }, this.#look).rows;
    const glyphs = this.#newGlyphs(layouts);
    return {
      cols,
      rows,
      colors,
      lines: packLines(lines, this.#imageFiles(lines)),
      steps: steps as ClipPart["steps"],
      glyphs,
    };
  }

  /** An image's data is written again only if these rows show it larger. */
  #imageFiles(lines: readonly Line[]): (image: Image) => ImageFile {
    const grid = Grid.ofVectors(this.#look);
    const shrinkBy = reductions(lines.flatMap(({ images = [] }) => stripAreas(images, 0, grid)));
    return (image) => {
      const by = shrinkBy.get(image.id) ?? Infinity;
      const isNew = by < (this.#written.get(image.id) ?? Infinity);
      if (isNew) this.#written.set(image.id, by);
      return { ...withoutData(image), type: "image/png", data: isNew ? webPng(image, by) : "" };
    };
  }

  #newGlyphs(rows: readonly RowLayout[]): ClipPart["glyphs"] {
    const glyphs: ClipPart["glyphs"] = {};
    const include = (drawable: Drawable) => {
      if (this.#drawn.has(drawable.key)) return;
      this.#drawn.add(drawable.key);
      const outline = outlineOf(drawable, this.#look);
      if (outline) glyphs[drawable.key] = outline;
      const { content, span } = drawable;
      if (typeof content === "string" || !content.mayOverflow) return;
      // Under a block cursor a symbol has no room to spread, which makes it another drawable.
      include(glyphDrawable(content.text, { ...PLAIN_STYLE, ...content }, span, false));
    };
    for (const { marks } of rows) for (const { drawable } of marks) include(drawable);
    return glyphs;
  }
}
