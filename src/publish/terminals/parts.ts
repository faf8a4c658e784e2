/** Packs redacted screens into the parts of a clip, each of which fits in one event of a trace. */

import { type FrameLayout, type PackedScreens, PartEncoder } from "../../recording/clip-part.ts";
import type { PackedLines } from "../../screen/pack.ts";

type EventPart = PackedScreens & { elapsedMs: number[] };

export interface RedactedScreen {
  frame: FrameLayout;
  /** Each is the JSON of a `PackedLines` with one row, whose secrets are covered. */
  rows: string[];
  atMs: number;
  elapsedMs: number;
}

/** Leaves room, in 64 KiB, for the event's other fields. */
const MAX_PART_BYTES = 62 * 1024;
const BLANK_ROW = JSON.stringify({ styles: [], runs: [[]], wrappedRows: [] } satisfies PackedLines);

/** The size in JSON, with a comma after it. */
const bytesOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value)) + 1;

/** `add` returns false if the screen does not fit. The part is then unchanged, and must get no more screens. */
function startPart(frame: FrameLayout): { part: EventPart; add(screen: RedactedScreen): boolean } {
  const encoder = new PartEncoder(frame);
  const part: EventPart = { ...encoder.part, elapsedMs: [] };
  const lists: unknown[][] = [...Object.values(part.lines), part.steps, part.elapsedMs];
  let bytes = bytesOf(part);
  const add = ({ frame, rows, atMs, elapsedMs }: RedactedScreen) => {
    if (!encoder.accepts(frame)) return false;
    const lengths = lists.map(({ length }) => length);
    encoder.add(atMs, frame, rows);
    part.elapsedMs.push(elapsedMs);
    for (const [i, list] of lists.entries()) for (const item of list.slice(lengths[i])) bytes += bytesOf(item);
    if (bytes > MAX_PART_BYTES) for (const [i, list] of lists.entries()) list.length = lengths[i] as number;
    return bytes <= MAX_PART_BYTES;
  };
  return { part, add };
}

function withoutStyles(json: string): string {
  const { runs, wrappedRows } = JSON.parse(json) as PackedLines;
  const plain: PackedLines["runs"][number] = [];
  for (const [, text, width] of runs[0] ?? []) {
    const last = plain.at(-1);
    if (width !== undefined) plain.push([0, text, width]);
    else if (last?.length === 2) last[1] += text;
    else plain.push([0, text]);
  }
  return JSON.stringify({ styles: [{}], runs: [plain], wrappedRows });
}

/** The screen, then without its colours, then with fewer and fewer rows. */
function* simplerForms(screen: RedactedScreen): Generator<RedactedScreen> {
  yield screen;
  const plain = screen.rows.map(withoutStyles);
  for (let kept = plain.length; ; kept = Math.floor(kept * 0.8)) {
    yield { ...screen, rows: plain.map((row, y) => (y < kept ? row : BLANK_ROW)) };
    if (kept === 0) return;
  }
}

/** More screens at the end change only the last part, so a live share sends the earlier parts only once. */
export function packParts(screens: Iterable<RedactedScreen>): { parts: EventPart[]; simplified: number } {
  const parts: EventPart[] = [];
  let simplified = 0;
  let open: ReturnType<typeof startPart> | undefined;
  for (const screen of screens) {
    if (open?.add(screen)) continue;
    for (const form of simplerForms(screen)) {
      open = startPart(screen.frame);
      if (!open.add(form)) continue;
      parts.push(open.part);
      if (form !== screen) simplified++;
      break;
    }
  }
  return { parts, simplified };
}
