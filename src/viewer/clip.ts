/** The clip that the player plays, and its reader, which runs in a browser too. A clip holds no raw output and no keys. */

import { firstIndex } from "../base/sorted.ts";
import type { PackedScreens } from "../recording/clip-part.ts";
import type { Frame, Line, Size } from "../screen/frame.ts";
import { type PackedLines, unpackLines } from "../screen/pack.ts";
import type { Path } from "../screen/shapes/path.ts";
import type { Theme } from "../screen/theme.ts";

export const CLIP_VERSION = 1;

/** A glyph's coordinates are whole numbers, in this many parts of a CSS pixel. */
export const GLYPH_UNITS = 32;

/** Outlines, relative to the top left corner of the cell. Only an emoji's layers have colours of their own. */
export type ClipGlyph = { path: Path; color?: number; opacity?: number }[];

/** An image in `lines` has no data if an earlier part has it. */
export interface ClipPart extends PackedScreens {
  /** The glyphs that no earlier part has, by the key of their Drawable. With them a page needs no font. */
  glyphs?: Record<string, ClipGlyph>;
}

/** `cols` and `rows` are the most that any frame has. */
export interface ClipHead extends Size {
  version: number;
  durationMs: number;
  markers: { timeMs: number; name: string }[];
  look: { theme: Theme; cellWidth: number; cellHeight: number; padding: number; fontSize?: number };
}

/** Immutable. To extend a clip that is playing, make a new one with more parts. */
export interface Clip extends ClipHead {
  parts: readonly ClipPart[];
}

/** The index of the last item that starts by `timeMs`, or else 0. */
function indexAt<Item>(items: readonly Item[], timeMs: number, startOf: (item: Item) => number): number {
  return Math.max(0, firstIndex(items.length, (i) => !(startOf(items[i] as Item) <= timeMs)) - 1);
}

function withEarlierImages(packed: PackedLines, parts: readonly ClipPart[]): PackedLines {
  if (!packed.images) return packed;
  const all = parts.flatMap(({ lines }) => lines.images?.files ?? []);
  const whole = new Map(all.filter(({ data }) => data !== "").map((file) => [file.id, file]));
  const files = packed.images.files.map((file) => whole.get(file.id) ?? file);
  return { ...packed, images: { ...packed.images, files } };
}

function unpackPart({ cols, rows, colors, lines: packed, steps }: ClipPart, parts: readonly ClipPart[]): Frame[] {
  const distinct = unpackLines(withEarlierImages(packed, parts), cols);
  const lines: Line[] = [];
  return steps.map(([, cursor, ...changes]) => {
    for (let i = 0; i < changes.length; i += 2)
      lines[changes[i] as number] = distinct[changes[i + 1] as number] as Line;
    return { cols, rows, colors, cursor, title: "", lines: [...lines] };
  });
}

/** Reads a clip's frames in any order. It keeps one part unpacked. */
export class ClipReader {
  readonly glyphs: ReadonlyMap<string, ClipGlyph>;
  readonly #parts: readonly ClipPart[];
  #unpacked: { part: ClipPart; frames: Frame[] } | undefined;

  constructor({ version, parts }: Clip) {
    if (version > CLIP_VERSION) {
      throw new Error(
        `This recording has version ${version}, and this player reads up to ${CLIP_VERSION}. Upgrade trec.`,
      );
    }
    this.#parts = parts;
    this.glyphs = new Map(parts.flatMap((part) => Object.entries(part.glyphs ?? {})));
  }

  /** Undefined while the clip has no part. */
  frameAt(timeMs: number): Frame | undefined {
    const part = this.#parts[this.#partAt(timeMs)];
    if (!part) return undefined;
    if (this.#unpacked?.part !== part) this.#unpacked = { part, frames: unpackPart(part, this.#parts) };
    return this.#unpacked.frames[indexAt(part.steps, timeMs, ([startMs]) => startMs)];
  }

  /** When the frame after, or before, the one at `timeMs` starts. */
  neighbourMs(timeMs: number, direction: 1 | -1): number | undefined {
    const at = this.#partAt(timeMs);
    const times = this.#parts.slice(Math.max(0, at - 1), at + 2).flatMap(({ steps }) => steps.map(([ms]) => ms));
    return times[indexAt(times, timeMs, (ms) => ms) + direction];
  }

  #partAt(timeMs: number): number {
    return indexAt(this.#parts, timeMs, ({ steps }) => steps[0]?.[0] ?? 0);
  }
}
