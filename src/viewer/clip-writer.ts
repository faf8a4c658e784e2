/** Packs timed Frames into the parts of a clip. Concealed text, link targets and titles are left out. */

import { PartEncoder } from "../recording/clip-part.ts";
import type { TimedFrame, TimelineSummary } from "../recording/timeline.ts";
import { type Drawable, glyphDrawable } from "../render/drawable.ts";
import { draw, layersOf } from "../render/drawing.ts";
import { scriptOf } from "../render/fonts/scripts.ts";
import { findFont } from "../render/fonts/user-font.ts";
import { vectorGrid } from "../render/grid.ts";
import { stripAreas } from "../render/images/areas.ts";
import { reductions, webPng } from "../render/images/web-file.ts";
import { layoutFrame, type RowLayout } from "../render/layout.ts";
import type { PictureStyle } from "../render/look.ts";
import { type Frame, type Line, PLAIN_STYLE } from "../screen/frame.ts";
import type { Image, ImageFile } from "../screen/image.ts";
import { imagesJson } from "../screen/image-patches.ts";
import { packLines, withoutData } from "../screen/pack.ts";
import { publicLine } from "../screen/public-line.ts";
import { characterShape } from "../screen/shapes/characters.ts";
import { withOverrides } from "../screen/theme.ts";
import { CLIP_VERSION, type ClipGlyph, type ClipHead, type ClipPart, GLYPH_UNITS } from "./clip.ts";

/** A part ends at either limit, so that unpacking one takes a few milliseconds. */
const MAX_STEPS = 1000;
const MAX_CELLS = 100_000;

export function clipHead({ size, durationMs, markers }: TimelineSummary, look: PictureStyle): ClipHead {
  const { theme, cellWidth, cellHeight, padding, fontSize } = look;
  return {
    version: CLIP_VERSION,
    ...size,
    durationMs,
    markers,
    look: { theme, cellWidth, cellHeight, padding, fontSize },
  };
}

/** Undefined for box drawing and underlines, which the player draws itself to fit its pixels. */
function outlineOf(drawable: Drawable, look: PictureStyle): ClipGlyph | undefined {
  const { content, span } = drawable;
  if (typeof content === "string") return undefined;
  const box = vectorGrid(look).box(span * look.cellWidth, look.cellHeight);
  const drawing = draw(drawable, box, findFont(look.fontFamily));
  if ("path" in drawing && characterShape(content.text.codePointAt(0) as number, box)) return undefined;
  return layersOf(drawing).map(({ path, color, opacity }) => ({
    path: path.map((contour) => contour.map((segment) => segment.map((value) => Math.round(value * GLYPH_UNITS)))),
    color,
    opacity: opacity < 1 ? opacity : undefined,
  }));
}

/** The part being filled. */
interface OpenPart {
  encoder: PartEncoder;
  first: Frame;
  /** The distinct rows by their JSON, in the encoder's order. */
  lines: Map<string, Line>;
  jsonByLine: WeakMap<Line, string>;
  /** The rows in which the cursor divides a shaped word, which gives them other glyphs. */
  dividedRows: RowLayout[];
}

export class ClipWriter {
  readonly #look: PictureStyle;
  readonly #drawn = new Set<string>();
  /** By id, how much each image was shrunk when it was last written. */
  readonly #written = new Map<string, number>();
  #open: OpenPart | undefined;

  constructor(look: PictureStyle) {
    this.#look = look;
  }

  /** Frames must come in order of time. Returns the previous part when this frame starts a new one. */
  add({ timeMs, frame }: TimedFrame): ClipPart | undefined {
    const full = this.#hasRoomFor(frame) ? undefined : this.flush();
    this.#open ??= {
      encoder: new PartEncoder(frame),
      first: frame,
      lines: new Map(),
      jsonByLine: new WeakMap(),
      dividedRows: [],
    };
    const { encoder, lines, jsonByLine, dividedRows } = this.#open;
    const theme = withOverrides(this.#look.theme, frame.colors);
    const toJson = (original: Line) => {
      const line = publicLine(original, theme);
      const json = JSON.stringify(packLines([line], withoutData));
      if (!lines.has(json)) lines.set(json, line);
      jsonByLine.set(original, json);
      return json;
    };
    const rows = frame.lines.map((line) => jsonByLine.get(line) ?? toJson(line));
    const { cursor } = frame;
    const line = cursor && lines.get(rows[cursor.y] ?? "");
    if (cursor && line?.cells.slice(Math.max(0, cursor.x - 1), cursor.x + 1).some(({ text }) => scriptOf(text))) {
      dividedRows.push(...layoutFrame({ ...frame, lines: [line], cursor: { ...cursor, y: 0 } }, this.#look).rows);
    }
    // The time is not rounded, as that could move a change to before a marker that it follows.
    encoder.add(timeMs, this.#look.hideCursor ? { ...frame, cursor: null } : frame, rows);
    return full;
  }

  /** Closes the part being filled, if there is one. */
  flush(): ClipPart | undefined {
    if (!this.#open) return undefined;
    const { encoder, first, dividedRows } = this.#open;
    const lines = [...this.#open.lines.values()];
    this.#open = undefined;
    encoder.part.lines.images = imagesJson(lines, this.#imageFiles(lines));
    return {
      ...encoder.part,
      glyphs: this.#newGlyphs([...layoutFrame({ ...first, lines, cursor: null }, this.#look).rows, ...dividedRows]),
    };
  }

  #hasRoomFor(frame: Frame): boolean {
    if (!this.#open?.encoder.accepts(frame)) return false;
    const { steps, lines } = this.#open.encoder.part;
    return steps.length < MAX_STEPS && (lines.runs.length - frame.rows) * frame.cols < MAX_CELLS;
  }

  /** An image's data is written again only if these rows show it larger. */
  #imageFiles(lines: readonly Line[]): (image: Image) => ImageFile {
    const grid = vectorGrid(this.#look);
    const shrinkBy = reductions(lines.flatMap(({ images = [] }) => stripAreas(images, 0, grid)));
    return (image) => {
      const by = shrinkBy.get(image.id) ?? Infinity;
      const isNew = by < (this.#written.get(image.id) ?? Infinity);
      if (isNew) this.#written.set(image.id, by);
      return { ...withoutData(image), type: "image/png", data: isNew ? webPng(image, by) : "" };
    };
  }

  #newGlyphs(rows: readonly RowLayout[]): ClipPart["glyphs"] {
    const glyphs: Record<string, ClipGlyph> = {};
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
    for (const { sprites } of rows) for (const { drawable } of sprites) include(drawable);
    return glyphs;
  }
}
