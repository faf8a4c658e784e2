/** Plays output on an emulator, and reads its screens as rows for redaction. All that it sees is scanned. */

import { StringDecoder } from "node:string_decoder";
import type { RecordingHeader } from "../../recording/events.ts";
import { type RowMatch, reachesEdge } from "../../redact/screens/passages.ts";
import { type Row, toRow } from "../../redact/screens/row.ts";
import type { ScreenRedactor, ScreenText } from "../../redact/screens/screen-redactor.ts";
import { parseTheme } from "../../render/theme-file.ts";
import type { Frame, Line } from "../../screen/frame.ts";
import { DEFAULT_THEME, type Theme, withOverrides } from "../../screen/theme.ts";
import { profileNamed } from "../../session/record/recorded-launch.ts";
import { Terminal } from "../../terminal/terminal.ts";
import { SecretViews } from "./secret-views.ts";

/** A screen with what the rules found on it. It is not redacted: never store or send it. */
export interface ScannedScreen {
  frame: Omit<Frame, "lines" | "title">;
  /** The screen's rows are the last `frame.rows` of these. */
  text: ScreenText;
  masks: RowMatch[];
}

/** Enough for the start of a line that has partly scrolled off, and for the rows that a resize brings back. */
const SCROLLBACK = 48;
const SCAN_LENGTH = 256 * 1024;
/** Longer than any private key. */
const SCAN_OVERLAP = 16 * 1024;

export function themeOf({ theme }: RecordingHeader): Theme | undefined {
  return theme && parseTheme(theme, "of the recording");
}

export function commandLine({ command = [] }: RecordingHeader): string {
  return command.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word}'`)).join(" ");
}

export class ScreenScanner {
  readonly terminal: Terminal;
  /** How often the title has changed. */
  titles = 0;
  readonly #redactor: ScreenRedactor;
  readonly #theme: Theme;
  readonly #views: SecretViews;
  readonly #decoder = new StringDecoder();
  #output = "";
  #scannedLength = 0;
  #title = "";
  /** Rows hold what the colours conceal, so they last only as long as the colours do. */
  #rows = { colors: "", byLine: new WeakMap<Line, Row>() };

  constructor(header: RecordingHeader, redactor: ScreenRedactor) {
    const { cols, rows, profile } = header;
    this.#redactor = redactor;
    this.#views = new SecretViews(commandLine(header));
    this.#theme = themeOf(header) ?? DEFAULT_THEME;
    this.terminal = new Terminal({
      cols,
      rows,
      scrollback: SCROLLBACK,
      profile: profileNamed(profile),
      theme: this.#theme,
    });
  }

  write(bytes: Buffer): void {
    this.terminal.write(bytes);
    this.#output += this.#decoder.write(bytes);
    if (this.#output.length > SCAN_LENGTH) this.scanOutput();
  }

  /** Call it after the last `write`. */
  scanOutput(): void {
    if (this.#output.length > this.#scannedLength) this.#redactor.scanOutput(this.#output, this.terminal.size.cols);
    this.#output = this.#output.slice(-SCAN_OVERLAP);
    this.#scannedLength = this.#output.length;
  }

  shoot(): ScannedScreen {
    const { lines, title, ...frame } = this.terminal.frame();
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
    const above = this.terminal.scrollback();
    for (const line of above.toReversed()) {
      if (!rows[0]?.wrapped && !reachesEdge(rowOf(line))) break;
      rows.unshift(rowOf(line));
    }
    const lead = rows.length - lines.length;
    const isAlternate = this.terminal.onAlternateScreen;
    const lowered = <T extends { from: number; to: number }>(part: T) => ({
      ...part,
      from: part.from + lead,
      to: part.to + lead,
    });
    const sections = this.#views
      .sections(above, lines, isAlternate, frame.cursor !== null)
      .map((section) => ({ ...lowered(section), spared: section.spared?.map(lowered) }));
    const text = { rows, cursor: frame.cursor && { x: frame.cursor.x, y: frame.cursor.y + lead }, isAlternate };
    return { frame, text, masks: this.#redactor.scan(text, sections) };
  }
}
