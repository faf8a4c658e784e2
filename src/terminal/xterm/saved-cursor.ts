/**
 * Saves and restores the cursor as xterm does (DECSC and DECRC). xterm.js lets the saved row scroll away with its text,
 * forgets a pending wrap and the underline's style, and restores autowrap.
 */

import type { Charset, Core, ScreenBuffer } from "./internals.ts";

interface SavedCursor {
  /** One past the last column if a wrap was pending. */
  x: number;
  y: number;
  fg: number;
  bg: number;
  /** The underline's style and colour. */
  ext: number;
  isOriginMode: boolean;
  charsets: readonly (Charset | undefined)[];
  level: number;
}

/** What is restored when nothing was saved. */
const HOME: SavedCursor = { x: 0, y: 0, fg: 0, bg: 0, ext: 0, isOriginMode: false, charsets: [], level: 0 };

export class SavedCursors {
  readonly #core: Core;
  /** Each screen has its own. A full reset replaces the screens. */
  readonly #saved = new WeakMap<ScreenBuffer, SavedCursor>();

  constructor(core: Core) {
    this.#core = core;
    core._inputHandler.saveCursor = () => this.#save();
    core._inputHandler.restoreCursor = () => this.#restore();
  }

  /** Forgets the active screen's saved cursor. */
  clear(): void {
    this.#saved.delete(this.#core.buffer);
  }

  /** A resize wraps lines anew, and each saved cursor stays with its line. */
  aroundResize(resize: () => void): void {
    const { buffers, cols } = this.#core;
    const all = [buffers.normal, buffers.alt].flatMap((buffer) => {
      const saved = this.#saved.get(buffer);
      return saved ? [{ buffer, saved }] : [];
    });
    for (const { buffer, saved } of all) buffer.savedY = buffer.ybase + saved.y;
    resize();
    for (const { buffer, saved } of all) {
      saved.y = Math.max(0, buffer.savedY - buffer.ybase);
      if (this.#core.cols !== cols) saved.x = Math.min(saved.x, this.#core.cols - 1);
    }
  }

  #save(): boolean {
    const { buffer, coreService, _charsetService: sets, _inputHandler: handler } = this.#core;
    const { fg, bg, extended } = handler.getAttrData();
    this.#saved.set(buffer, {
      x: buffer.x,
      y: buffer.y,
      fg,
      bg,
      ext: extended._ext,
      isOriginMode: coreService.decPrivateModes.origin,
      charsets: sets.charsets.slice(),
      level: sets.glevel,
    });
    return true;
  }

  #restore(): boolean {
    const { buffer, coreService, _charsetService: sets, _inputHandler: handler } = this.#core;
    const saved = this.#saved.get(buffer) ?? HOME;
    const pen = handler.getAttrData();
    pen.fg = saved.fg;
    pen.bg = saved.bg;
    if (pen.extended._ext !== saved.ext) {
      // Cells share the pen's object, so it is not changed in place.
      pen.extended = pen.extended.clone();
      pen.extended._ext = saved.ext;
    }
    pen.updateExtended();
    for (let level = 0; level < 4; level++) sets.setgCharset(level, saved.charsets[level]);
    sets.setgLevel(saved.level);
    coreService.decPrivateModes.origin = saved.isOriginMode;
    buffer.y = saved.y;
    handler._restrictCursor();
    buffer.x = saved.x;
    return true;
  }
}
