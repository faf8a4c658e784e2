/** Scans a terminal's output and screens for secrets. */

import { StringDecoder } from "node:string_decoder";
import type { RecordingHeader } from "../../recording/events.ts";
import { type RowMatch, reachesEdge } from "../../redact/screens/passages.ts";
import { type Row, toRow } from "../../redact/screens/row.ts";
import type { ScreenRedactor, ScreenText } from "../../redact/screens/screen-redactor.ts";
import { parseTheme } from "../../render/theme-file.ts";
import type { Frame, Line } from "../../screen/frame.ts";
import { DEFAULT_THEME, type Theme, withOverrides } from "../../screen/theme.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import { SecretViews } from "./secret-views.ts";

/** A screen with what the rules found on it. It is not redacted: never store or send it. */
export interface ScannedScreen {
  frame: Omit<Frame, "lines" | "title">;
  /** The screen's rows are the last `frame.rows` of these. */
  text: ScreenText;
  masks: RowMatch[];
}

/** Rows read above the screen, to find the start of a line or of a command that has scrolled off. */
export const ROWS_ABOVE = 48;
const SCAN_LENGTH = 256 * 1024;
/** Each scan of output repeats this much of the last, which is more than any private key. */
const SCAN_OVERLAP = 16 * 1024;

export function themeOf({ theme }: RecordingHeader): Theme | undefined {
  return theme && parseTheme(theme, "of the recording");
}

export function commandLine({ command = [] }: RecordingHeader): string {
  return command.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word}'`)).join(" ");
}

export class ScreenScanner {
  /** How often the title has changed. */
  titles = 0;
  readonly #terminal: Terminal;
  readonly #redactor: ScreenRedactor;
  readonly #theme: Theme;
  readonly #views: SecretViews;
  readonly #decoder = new StringDecoder();
  #output = "";
  #scannedLength = 0;
  #title = "";
  /** A Row depends on the colours, which decide what is concealed, so this cache is emptied when they change. */
  #rows = { colors: "", byLine: new WeakMap<Line, Row>() };

  constructor(terminal: Terminal, header: RecordingHeader, redactor: ScreenRedactor) {
    this.#terminal = terminal;
    this.#redactor = redactor;
    this.#views = new SecretViews(commandLine(header));
    this.#theme = themeOf(header) ?? DEFAULT_THEME;
  }

  addOutput(bytes: Buffer): void {
    this.#output += this.#decoder.write(bytes);
    if (this.#output.length > SCAN_LENGTH) this.scanOutput();
  }

  /** Call it after the last `addOutput`. */
  scanOutput(): void {
    if (this.#output.length > this.#scannedLength) this.#redactor.scanOutput(this.#output, this.#terminal.size.cols);
    this.#output = this.#output.slice(-SCAN_OVERLAP);
    this.#scannedLength = this.#output.length;
  }

  scanScreen(): ScannedScreen {
    const { lines, title, ...frame } = this.#terminal.frame();
    if (title !== this.#title) this.titles++;
    this.#title = title;
    const colors = JSON.stringify(frame.colors);
    if (colors !== this.#rows.colors) this.#rows = { colors, byLine: new WeakMap() };
    const theme = withOverrides(this.#theme, frame.colors);
    const rowOf = (line: Line) => {
      const row = this.#rows.byLine.get(line) ?? toRow(line, theme);
      this.#rows.byLine.set(line, row);
      return row;
    };
    const rows = lines.map(rowOf);
    const above = this.#terminal.scrollback(ROWS_ABOVE);
    for (const line of above.toReversed()) {
      if (!rows[0]?.wrapped && !reachesEdge(rowOf(line))) break;
      rows.unshift(rowOf(line));
    }
    const lead = rows.length - lines.length;
    const isAlternate = this.#terminal.onAlternateScreen;
    const shifted = <T extends { from: number; to: number }>(part: T) => ({
      ...part,
      from: part.from + lead,
      to: part.to + lead,
    });
    const sections = this.#views
      .sections(above, lines, isAlternate, frame.cursor !== null)
      .map((section) => ({ ...shifted(section), spared: section.spared?.map(shifted) }));
    const text = { rows, cursor: frame.cursor && { x: frame.cursor.x, y: frame.cursor.y + lead }, isAlternate };
    return { frame, text, masks: this.#redactor.scan(text, sections) };
  }
}
