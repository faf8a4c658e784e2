/** The emulator, as the rest of trec sees it: output goes in; Frames, modes and replies come out. It keeps no time. */

import { Terminal as Xterm } from "@xterm/headless";
import { inRange } from "../base/ranges.ts";
import type { InputModes } from "../input/modes.ts";
import { type Cursor, type Frame, type Line, MAX_SCREEN_SIDE, type Size } from "../screen/frame.ts";
import { DEFAULT_THEME, type Theme } from "../screen/theme.ts";
import { Backlog } from "./backlog.ts";
import { Colors } from "./colors.ts";
import { Images } from "./images/images.ts";
import { type BufferLine, type Core, coreOf, cursorColumn, onCsi, screenRows } from "./internals.ts";
import { LineReader } from "./line-reader.ts";
import { Links } from "./links.ts";
import { BLINKING_CURSOR, ModeTracker, REVERSE_VIDEO } from "./mode-tracker.ts";
import { takeOverPrinting } from "./print.ts";
import { PROFILES, type ProfileName } from "./profiles.ts";
import { answerQueries } from "./queries.ts";
import { partLongLines, repair } from "./repairs.ts";
import { WidthProvider } from "./widths.ts";

/** How long a program may hold the screen in a synchronized update before its half-drawn state is shown. */
export const SYNCHRONIZED_TIMEOUT_MS = 2000;

const SYNCHRONIZED_OUTPUT = 2026;
const MAX_UNANSWERED = 8;
const MAX_TITLE_LENGTH = 4096;

export interface TerminalOptions extends Size {
  /** Rows kept above the screen. Default 0. */
  scrollback?: number;
  profile?: ProfileName;
  /** The colours that the program is told when it asks. */
  theme?: Theme;
  /** Makes a line feed return the carriage too, as the kernel does for a program on a terminal. */
  newlineReturns?: boolean;
  /** Takes each answer to a query, in the order asked, during `write`. */
  onReply?: (reply: string) => void;
}

export class Terminal {
  readonly #xterm: Xterm;
  readonly #core: Core;
  readonly #backlog: Backlog;
  readonly #reader: LineReader;
  readonly #modes: ModeTracker;
  readonly #colors: Colors;
  readonly #images: Images;
  readonly #unanswered = new Set<string>();
  readonly #keepsScrollback: boolean;
  #title = "";
  #frame: Frame | undefined;
  #held: Frame | undefined;
  #updates = 0;
  /** The rows of the last Frame. */
  #shown: BufferLine[] = [];
  #isScrollbackRead = false;

  constructor({ cols, rows, scrollback = 0, newlineReturns = false, ...options }: TerminalOptions) {
    const profile = PROFILES[options.profile ?? "trec"];
    const reply = options.onReply ?? (() => {});
    const xterm = new Xterm({
      cols: inRange("cols", cols, 2, MAX_SCREEN_SIDE),
      rows: inRange("rows", rows, 1, MAX_SCREEN_SIDE),
      // With none at all, the emulator loses rows when it reflows.
      scrollback: Math.max(scrollback, 1),
      convertEol: newlineReturns,
      allowProposedApi: true,
      logLevel: "off",
      reflowCursorLine: true,
      vtExtensions: { kittyKeyboard: profile.kittyKeyboard },
      windowOptions: { pushTitle: true, popTitle: true },
    });
    const core = coreOf(xterm);
    const widths = new WidthProvider();
    xterm.unicode.register(widths);
    xterm.unicode.activeVersion = widths.version;
    repair(core);
    takeOverPrinting(core, widths);

    this.#keepsScrollback = scrollback > 0;
    this.#xterm = xterm;
    this.#core = core;
    this.#backlog = new Backlog(core);
    this.#reader = new LineReader(new Links(core));
    this.#modes = new ModeTracker(xterm, core, widths, profile);
    this.#colors = new Colors(core, options.theme ?? DEFAULT_THEME, reply);
    xterm.onData(reply);
    xterm.onTitleChange((title) => {
      this.#title = title.slice(0, MAX_TITLE_LENGTH);
    });
    onCsi(core, "?h", (modes) => {
      if (modes.includes(SYNCHRONIZED_OUTPUT) && this.synchronizedUpdate === undefined) {
        this.#held = this.#read();
        this.#updates++;
      }
      return false;
    });
    answerQueries({
      xterm,
      core,
      profile,
      reply,
      modes: this.#modes,
      cursor: () => this.#cursor(),
      pen: () => {
        const { fg, bg, extended } = core._inputHandler.getAttrData();
        return this.#reader.style(fg, bg, extended);
      },
      unanswered: (query) => {
        this.#unanswered.add(query);
        if (this.#unanswered.size > MAX_UNANSWERED) this.#unanswered.delete([...this.#unanswered][0] ?? "");
      },
    });
    // Last, so that its handlers run before those that note a query as unanswered.
    this.#images = new Images(core, profile, this.#modes, reply);
  }

  get size(): Size {
    return { cols: this.#xterm.cols, rows: this.#xterm.rows };
  }

  get modes(): InputModes {
    return this.#modes.inputModes();
  }

  get onAlternateScreen(): boolean {
    return this.#xterm.buffer.active.type === "alternate";
  }

  /** The latest queries that got no reply. */
  get unansweredQueries(): string[] {
    return [...this.#unanswered];
  }

  /**
   * The number of the synchronized update (mode 2026) that is open, if one is.
   * Call `endSynchronizedUpdate` once the same one has lasted SYNCHRONIZED_TIMEOUT_MS, or the output has ended.
   */
  get synchronizedUpdate(): number | undefined {
    return this.#core.coreService.decPrivateModes.synchronizedOutput ? this.#updates : undefined;
  }

  /** Answers queries before it returns. The bytes may be split anywhere. */
  write(output: Uint8Array | string): void {
    this.#frame = undefined;
    this.#backlog.write(output);
  }

  resize({ cols, rows }: Size): void {
    this.endSynchronizedUpdate();
    this.#frame = undefined;
    this.#backlog.apply();
    partLongLines(this.#core, cols);
    this.#xterm.resize(cols, rows);
  }

  endSynchronizedUpdate(): void {
    this.#core.coreService.decPrivateModes.synchronizedOutput = false;
  }

  /** What a person would see: during a synchronized update, the screen from before it. */
  frame(): Frame {
    if (this.#held && this.synchronizedUpdate !== undefined) return this.#held;
    this.#frame ??= this.#read();
    return this.#frame;
  }

  /** The rows above the screen, oldest first: all of them, or the last `limit`. */
  scrollback(limit = Number.POSITIVE_INFINITY): Line[] {
    this.#backlog.apply();
    this.#isScrollbackRead = true;
    const { ybase, lines } = this.#core.buffer;
    const count = this.#keepsScrollback ? Math.min(limit, ybase) : 0;
    const rows = Array.from({ length: count }, (_, i) => lines.get(ybase - count + i));
    return this.#lines(rows, lines.get(ybase));
  }

  #read(): Frame {
    this.#backlog.apply();
    const shown = screenRows(this.#core);
    // Whoever has read the scrollback will do so again. Otherwise the rows that went there need no Lines.
    if (!this.#isScrollbackRead && shown[0] !== this.#shown[0]) {
      for (const row of this.#shown) if (!shown.includes(row)) this.#reader.forget(row);
    }
    this.#shown = shown;
    return {
      cols: this.#core.cols,
      rows: shown.length,
      lines: this.#lines(shown),
      cursor: this.#core.coreService.isCursorHidden ? null : this.#cursor(),
      title: this.#title,
      colors: this.#colors.overrides(this.#modes.isOn(REVERSE_VIDEO) === true),
    };
  }

  /** `below` is the row after the last. */
  #lines(rows: BufferLine[], below?: BufferLine): Line[] {
    const { cols } = this.#core;
    return rows.map((row, y) => this.#images.addTo(this.#reader.line(row, cols, rows[y + 1] ?? below), row));
  }

  #cursor(): Cursor {
    const { buffer, coreService } = this.#core;
    const { cursorStyle = "block", cursorBlink = this.#modes.isOn(BLINKING_CURSOR) } = coreService.decPrivateModes;
    return { x: cursorColumn(this.#core), y: buffer.y, style: cursorStyle, blinking: !!cursorBlink };
  }
}
