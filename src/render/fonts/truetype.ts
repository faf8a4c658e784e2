/**
 * Reads outlines from the bundled TrueType files, and only from those: it trusts its input.
 * A font library could do this, but it takes about as long to load as a whole small capture.
 */

import { type Contour, type Matrix, type Path, type Segment, transform } from "../../screen/shapes/path.ts";
import { type CharacterMap, FontTables, readCharacterMap } from "./tables.ts";

/** In ems, with the origin on the baseline and y growing downwards. */
export interface GlyphOutline {
  readonly path: Path;
  readonly advance: number;
}

interface OutlinePoint {
  x: number;
  y: number;
  flags: number;
}

const GLYPH_HEADER = 10;

/** The flags of a simple glyph's points, and of a composite glyph's parts. */
const POINT = { onCurve: 1, shortX: 2, shortY: 4, repeat: 8, sameX: 16, sameY: 32 };
const PART = { wordOffsets: 1, scale: 8, more: 32, scaleXY: 64, twoByTwo: 128 };

/** Reads nothing until it is asked for something. */
export class TrueTypeFont {
  readonly path: string;
  #tables: FontTables | undefined;
  #characters: CharacterMap | undefined;

  constructor(path: string) {
    this.path = path;
  }

  protected get tables(): FontTables {
    this.#tables ??= new FontTables(this.path);
    return this.#tables;
  }

  get bold(): boolean {
    return (this.tables.whole("head").getUint16(44) & 1) !== 0;
  }

  get italic(): boolean {
    return (this.tables.whole("head").getUint16(44) & 2) !== 0;
  }

  /** 0 for a character that the font lacks. */
  glyphOf(code: number): number {
    this.#characters ??= readCharacterMap(this.tables.whole("cmap"));
    return this.#characters(code);
  }

  outline(glyph: number): GlyphOutline {
    const em = 1 / this.tables.whole("head").getUint16(18);
    const lastMetric = this.tables.whole("hhea").getUint16(34) - 1;
    const advance = this.tables.whole("hmtx").getUint16(4 * Math.min(glyph, lastMetric)) * em;
    return { path: transform(this.#contours(glyph), [em, 0, 0, -em, 0, 0]), advance };
  }

  #contours(glyph: number): Path {
    const offsets = this.tables.whole("loca");
    const isLong = this.tables.whole("head").getInt16(50) === 1;
    const offset = (i: number) => (isLong ? offsets.getUint32(4 * i) : 2 * offsets.getUint16(2 * i));
    if (offset(glyph) === offset(glyph + 1)) return [];
    const view = this.tables.part("glyf", offset(glyph), offset(glyph + 1));
    const contours = view.getInt16(0);
    return contours < 0 ? this.#composite(view, GLYPH_HEADER) : simpleGlyph(view, contours);
  }

  #composite(view: DataView, start: number): Path {
    const flags = view.getUint16(start);
    const isWide = flags & PART.wordOffsets;
    const x = isWide ? view.getInt16(start + 4) : view.getInt8(start + 4);
    const y = isWide ? view.getInt16(start + 6) : view.getInt8(start + 5);
    let at = start + (isWide ? 8 : 6);
    const factor = () => {
      at += 2;
      return view.getInt16(at - 2) / 0x4000;
    };
    let matrix: Matrix;
    if (flags & PART.twoByTwo) matrix = [factor(), factor(), factor(), factor(), x, y];
    else if (flags & PART.scaleXY) matrix = [factor(), 0, 0, factor(), x, y];
    else {
      const scale = flags & PART.scale ? factor() : 1;
      matrix = [scale, 0, 0, scale, x, y];
    }
    const part = transform(this.#contours(view.getUint16(start + 2)), matrix);
    return flags & PART.more ? [...part, ...this.#composite(view, at)] : part;
  }
}

function simpleGlyph(view: DataView, contours: number): Path {
  const ends = Array.from({ length: contours }, (_, i) => view.getUint16(GLYPH_HEADER + 2 * i) + 1);
  const instructions = GLYPH_HEADER + 2 * contours;
  let at = instructions + 2 + view.getUint16(instructions);
  const points: OutlinePoint[] = [];
  while (points.length < (ends.at(-1) ?? 0)) {
    const flags = view.getUint8(at++);
    for (let more = flags & POINT.repeat ? view.getUint8(at++) : 0; more >= 0; more--)
      points.push({ x: 0, y: 0, flags });
  }
  const readAxis = (axis: "x" | "y", short: number, same: number) => {
    let value = 0;
    for (const point of points) {
      if (point.flags & short) value += view.getUint8(at++) * (point.flags & same ? 1 : -1);
      else if (!(point.flags & same)) {
        value += view.getInt16(at);
        at += 2;
      }
      point[axis] = value;
    }
  };
  readAxis("x", POINT.shortX, POINT.sameX);
  readAxis("y", POINT.shortY, POINT.sameY);
  return ends.map((end, i) => toContour(points.slice(ends[i - 1] ?? 0, end)));
}

/** Between two control points in a row, a point on the curve is implied half-way. */
function toContour(points: OutlinePoint[]): Contour {
  const segments: Segment[] = [];
  points.forEach(({ x, y, flags }, i) => {
    const next = points[(i + 1) % points.length] as OutlinePoint;
    const nextIsOn = next.flags & POINT.onCurve;
    if (!(flags & POINT.onCurve)) {
      segments.push(nextIsOn ? [x, y, next.x, next.y] : [x, y, (x + next.x) / 2, (y + next.y) / 2]);
    } else if (nextIsOn) segments.push([next.x, next.y]);
  });
  return [(segments.at(-1) as Segment).slice(-2), ...segments];
}
