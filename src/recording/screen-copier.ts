/** Follows a recording, and at any point gives output that draws its screen from nothing. */

import { cellsToAnsi } from "../screen/ansi.ts";
import { hexColor } from "../screen/color.ts";
import { BLANK_CELL, type Cell, CURSOR_STYLES, type Frame, type Line, type Size } from "../screen/frame.ts";
import type { Terminal } from "../terminal/terminal.ts";
import type { RecordingEvent, RecordingHeader } from "./events.ts";
import { Playback } from "./playback.ts";

/** These match the end of output, read as Latin-1, when it stops inside an escape sequence or a UTF-8 character. */
const OPEN_SEQUENCE = /\x1b(?:\[[ -?]*|[\]P_^X][^\x07\x18\x1a\x1b]*\x1b?|[ -/]*)/;
const OPEN_CHARACTER = /[\xc0-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf7][\x80-\xbf]{0,2}/;
const UNFINISHED = new RegExp(`(?:${OPEN_SEQUENCE.source}|${OPEN_CHARACTER.source})$`);
const MAX_UNFINISHED_BYTES = 1024 * 1024;

const concealed = (cell: Cell): Cell[] => (cell.style.invisible ? [{ ...cell, text: " ", width: 1 }] : [cell]);

export function drawLines(lines: readonly Line[]): string {
  const rows = lines.map(({ cells }, y) => {
    const isContinued = lines[y + 1]?.wrapped;
    const last = cells.findLastIndex(({ text, style }) => text !== " " || style !== BLANK_CELL.style);
    const text = cellsToAnsi((isContinued ? cells : cells.slice(0, last + 1)).flatMap(concealed));
    return lines[y]?.wrapped && y > 0 ? text : `\x1b[${y + 1}H${text}`;
  });
  return rows.join("");
}

function drawColors({ colors: { foreground, background, cursor, palette = {} } }: Frame): string {
  const named = Object.entries({ 10: foreground, 11: background, 12: cursor });
  const indexed = Object.entries(palette).map(([index, color]) => [`4;${index}`, color] as const);
  return [...named, ...indexed]
    .map(([slot, color]) => (color === undefined ? "" : `\x1b]${slot};${hexColor(color)}\x1b\\`))
    .join("");
}

/** The output that puts a blank terminal in the state of `terminal`. Probing that state with `ask` destroys it. */
function redraw(terminal: Terminal, ask: (queries: string) => string): string {
  const frame = terminal.frame();
  const { cursor, cols, lines } = frame;
  const setting = (name: string) => `\x1b[${/\$r([\d;:]*[rm])/.exec(ask(`\x1bP$q${name}\x1b\\`))?.[1] ?? name}`;
  const mode = (name: string) => `\x1b[${name}${ask(`\x1b[${name}$p`).endsWith(";1$y") ? "h" : "l"}`;
  const place = () => ask("\x1b[6n").replace("R", "H");
  const drawsLines = (shift: string) => {
    ask(`${shift}\x1b[Hq`);
    return terminal.frame().lines.some(({ cells }) => cells[0]?.text === "─");
  };
  const characterSets = () => {
    ask("\x1b[2J");
    const [now, g0, g1] = ["", "\x0f", "\x0e"].map(drawsLines);
    return `\x1b(${g0 ? 0 : "B"}\x1b)${g1 ? 0 : "B"}${now === g0 ? "\x0f" : "\x0e"}`;
  };

  const [margins, pen, position] = [setting("r"), setting("m"), place()];
  const [origin, wrap, insert] = [mode("?6"), mode("?7"), mode("4")];
  // A wrap is pending after a character in the last column. The only way to restore that is to print the row again.
  ask("\x1b[?7h.");
  const isAtEdge = position.endsWith(`;${cols}H`) && !place().endsWith(`;${cols}H`);
  const line = lines[cursor?.y ?? Number.parseInt(position.slice(2), 10) - 1];
  const edge = isAtEdge && line ? `\r${cellsToAnsi(line.cells.flatMap(concealed))}` : "";
  const sets = characterSets();
  ask("\x1b[?6l\x1b[r\x0f\x1b8");
  const saved = `${place()}${setting("m")}${mode("?7")}${characterSets()}\x1b7\x1b[m\x1b[?7h\x1b(B\x0f`;
  const shape = cursor && CURSOR_STYLES.indexOf(cursor.style) * 2 + (cursor.blinking ? 1 : 2);
  return [
    drawColors(frame) + drawLines(lines),
    saved + margins + origin + position + edge,
    wrap + insert + pen + sets,
    shape === null ? "\x1b[?25l" : shape === 2 ? "" : `\x1b[${shape} q`,
  ].join("");
}

const FULL_RESET = "\x1bc";
/** Makes the alternate screen blank and its settings new, and leaves the screen behind it alone. */
const ALTERNATE_RESET = "\x1b[!p\x1b[2J\x1b]104\x07\x1b]110\x07\x1b]111\x07\x1b]112\x07";

interface CopierState {
  size: Size;
  isAlternate: boolean;
}

export class ScreenCopier {
  readonly #header: RecordingHeader;
  #playback: Playback;
  #replies = "";
  /** A sequence that has only begun. It is held back, as the emulator cannot answer queries in the middle of one. */
  #unfinished = "";

  constructor(header: RecordingHeader) {
    this.#header = header;
    this.#playback = this.#newPlayback(header);
  }

  #newPlayback(size: Size): Playback {
    return new Playback({ ...this.#header, ...size }, { onReply: (reply) => (this.#replies += reply) });
  }

  state(): CopierState {
    const { size, onAlternateScreen } = this.#playback.terminal;
    return { size, isAlternate: onAlternateScreen };
  }

  add(event: RecordingEvent): void {
    let whole = event;
    if (event.kind === "output") {
      const output = this.#unfinished + event.bytes.toString("latin1");
      this.#unfinished = UNFINISHED.exec(output.slice(-MAX_UNFINISHED_BYTES))?.[0] ?? "";
      whole = { ...event, bytes: Buffer.from(output.slice(0, output.length - this.#unfinished.length), "latin1") };
    }
    for (const _ of this.#playback.play([whole], { isGrowing: true })) this.#replies = "";
  }

  /** `over` is the state of the terminal that will get the output, if that is not new. The copier goes on from the copy. */
  copy(over?: CopierState): Buffer {
    const { terminal } = this.#playback;
    const { size, isAlternate } = this.state();
    terminal.endSynchronizedUpdate();
    const drawing = redraw(terminal, (queries) => {
      this.#replies = "";
      terminal.write(queries);
      return this.#replies;
    });
    // The screen behind an alternate one does not show, so it is left blank.
    const fresh = isAlternate ? "\x1b[?1049h" : "";
    this.#playback = this.#newPlayback(size);
    this.#playback.terminal.write(fresh + drawing);
    const opening = !over ? fresh : over.isAlternate && isAlternate ? ALTERNATE_RESET : FULL_RESET + fresh;
    return Buffer.concat([Buffer.from(opening + drawing), Buffer.from(this.#unfinished, "latin1")]);
  }
}
