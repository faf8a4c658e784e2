/** Packs redacted screens into parts that each fit in one event. */

import type { Style } from "../../screen/frame.ts";
import type { PackedLines } from "../../screen/pack.ts";
import type { ScreensEvent } from "../../trace/terminal-events.ts";
import type { KeptScreen } from "./kept-screens.ts";

export type Part = Pick<ScreensEvent, "cols" | "rows" | "colors" | "lines" | "steps" | "elapsedMs">;

/** Each row is the JSON of its own `PackedLines`, masks and all. */
export interface RedactedScreen extends Pick<KeptScreen, "frame" | "atMs" | "elapsedMs"> {
  rows: string[];
}

/** Leaves room, in 64 KiB, for the event's other fields. */
const MAX_PART_BYTES = 62 * 1024;
const BLANK_ROW = JSON.stringify({ styles: [], runs: [[]], wrappedRows: [] } satisfies PackedLines);

const sizeOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value)) + 1;
const shapeOf = ({ cols, rows, colors }: KeptScreen["frame"]) => JSON.stringify([cols, rows, colors]);

class Draft {
  readonly part: Part;
  readonly #shape: string;
  readonly #styles = new Map<string, number>();
  readonly #rows = new Map<string, number>();
  #shown: number[] = [];
  #bytes: number;

  constructor(frame: KeptScreen["frame"]) {
    const { cols, rows, colors } = frame;
    this.part = { cols, rows, colors, lines: { styles: [], runs: [], wrappedRows: [] }, steps: [], elapsedMs: [] };
    this.#shape = shapeOf(frame);
    this.#bytes = sizeOf(this.part);
  }

  /** Says whether the screen fit. If not, the part is as it was, and takes no more. */
  add({ frame, rows, atMs, elapsedMs }: RedactedScreen): boolean {
    if (shapeOf(frame) !== this.#shape) return false;
    const lists = Object.values(this.part.lines) as unknown[][];
    const lengths = lists.map(({ length }) => length);
    const numbers = rows.map((row) => this.#rows.get(row) ?? this.#addRow(row));
    const changes = numbers.flatMap((number, y) => (number === this.#shown[y] ? [] : [y, number]));
    const step: Part["steps"][number] = [atMs, frame.cursor, ...changes];
    this.#bytes += sizeOf(step) + sizeOf(elapsedMs);
    if (this.#bytes > MAX_PART_BYTES) {
      for (const [i, list] of lists.entries()) list.length = lengths[i] as number;
      return false;
    }
    this.#shown = numbers;
    this.part.steps.push(step);
    this.part.elapsedMs.push(elapsedMs);
    return true;
  }

  #addRow(json: string): number {
    const row = JSON.parse(json) as PackedLines;
    const { runs, wrappedRows } = this.part.lines;
    const indices = row.styles.map((style) => this.#styleIndex(style));
    const own = row.runs[0] ?? [];
    for (const run of own) run[0] = indices[run[0]] as number;
    const number = runs.push(own) - 1;
    if (row.wrappedRows.length > 0) wrappedRows.push(number);
    this.#bytes += sizeOf(own) + row.wrappedRows.length * sizeOf(number);
    this.#rows.set(json, number);
    return number;
  }

  #styleIndex(style: Partial<Style>): number {
    const key = JSON.stringify(style);
    if (!this.#styles.has(key)) {
      this.#styles.set(key, this.part.lines.styles.push(style) - 1);
      this.#bytes += key.length + 1;
    }
    return this.#styles.get(key) as number;
  }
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

/** More screens at the end change only the last part, so a live share sends little again. */
export function packParts(screens: Iterable<RedactedScreen>): { parts: Part[]; simplified: number } {
  const parts: Part[] = [];
  let simplified = 0;
  let draft: Draft | undefined;
  for (const screen of screens) {
    if (draft?.add(screen)) continue;
    for (const form of simplerForms(screen)) {
      draft = new Draft(screen.frame);
      if (!draft.add(form)) continue;
      parts.push(draft.part);
      if (form !== screen) simplified++;
      break;
    }
  }
  return { parts, simplified };
}
