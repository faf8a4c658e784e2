/** For `export --from`: replaces all the events before a cut with output that draws the screen of that moment. */

import { setImmediate } from "node:timers/promises";
import { cellsToAnsi } from "../screen/ansi.ts";
import { hexColor } from "../screen/color.ts";
import { BLANK_CELL, type Cell, CURSOR_STYLES, type Frame, type Line } from "../screen/frame.ts";
import type { Terminal } from "../terminal/terminal.ts";
import type { EventSource, RecordingEvent } from "./events.ts";
import { Playback } from "./playback.ts";

/** These match the end of output, read as Latin-1, when it stops inside an escape sequence or a UTF-8 character. */
const OPEN_SEQUENCE = /\x1b(?:\[[ -?]*|[\]P_^X][^\x07\x18\x1a\x1b]*\x1b?|[ -/]*)/;
const OPEN_CHARACTER = /[\xc0-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf7][\x80-\xbf]{0,2}/;
const UNFINISHED = new RegExp(`(?:${OPEN_SEQUENCE.source}|${OPEN_CHARACTER.source})$`);
const MAX_UNFINISHED_BYTES = 1024 * 1024;
/** A pause lets a signal stop the export. */
const EVENTS_BETWEEN_PAUSES = 100;

const concealed = (cell: Cell): Cell[] => (cell.style.invisible ? [{ ...cell, text: " ", width: 1 }] : [cell]);

function drawLines(lines: readonly Line[]): string {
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
    // The screen behind an alternate one does not show, so it is left blank.
    terminal.onAlternateScreen ? "\x1b[?1049h" : "",
    drawColors(frame) + drawLines(lines),
    saved + margins + origin + position + edge,
    wrap + insert + pen + sets,
    shape === null ? "\x1b[?25l" : shape === 2 ? "" : `\x1b[${shape} q`,
  ].join("");
}

/** The recording from `fromMs` on. Its first event draws the screen of that moment, and its header has that size. */
export async function withoutStart(source: EventSource, fromMs: number, signal: AbortSignal): Promise<EventSource> {
  if (fromMs === 0) return source;
  let replies = "";
  let lastMs = 0;
  /** A sequence that has only begun. It is held back, as the emulator cannot answer queries in the middle of one. */
  let unfinished = "";
  function* beforeCut(): Generator<RecordingEvent> {
    for (const event of source.events({ borrow: true })) {
      lastMs = event.timeMs;
      if (lastMs >= fromMs) return;
      if (event.kind !== "output") yield event;
      else {
        const output = unfinished + event.bytes.toString("latin1");
        unfinished = UNFINISHED.exec(output.slice(-MAX_UNFINISHED_BYTES))?.[0] ?? "";
        yield { ...event, bytes: Buffer.from(output.slice(0, output.length - unfinished.length), "latin1") };
      }
    }
  }
  const playback = new Playback(source.header, { onReply: (reply) => (replies += reply) });
  let count = 0;
  for (const _ of playback.play(beforeCut())) {
    replies = "";
    if (++count % EVENTS_BETWEEN_PAUSES === 0) await setImmediate(undefined, { signal });
  }
  const { terminal } = playback;
  const screen = redraw(terminal, (queries) => {
    replies = "";
    terminal.write(queries);
    return replies;
  });
  function* events(): Generator<RecordingEvent> {
    // If the recording ends before the cut, this time is before it too, and `trim` refuses the cut.
    const timeMs = Math.min(fromMs, lastMs);
    yield { timeMs, kind: "output", bytes: Buffer.concat([Buffer.from(screen), Buffer.from(unfinished, "latin1")]) };
    for (const event of source.events()) if (event.timeMs >= fromMs) yield event;
  }
  return { header: { ...source.header, ...terminal.size }, events };
}
