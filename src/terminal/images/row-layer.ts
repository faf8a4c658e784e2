/**
 * kitty's placements lie over rows, not in cells: they scroll with the text, but writing and erasing leave them alone.
 * Each is filed under its row's table of extended attributes. The emulator replaces that table when it clears or
 * reuses a row, so scrolling needs no hook.
 */

import { type BufferLine, type Core, screenRows } from "../internals.ts";
import { MAX_DEPTH } from "./limits.ts";
import type { Anchor, Span } from "./store.ts";

export class RowLayer<Placed extends Anchor & { isDeleted: boolean }> {
  readonly #core: Core;
  readonly #spans = new WeakMap<object, (Span & { anchor: Placed })[]>();

  constructor(core: Core, isInUse: () => boolean) {
    this.#core = core;
    // Erasing above or below the cursor clears whole rows too, but only erasing the screen may take placements.
    core._inputHandler._parser.registerCsiHandler({ final: "J" }, (params) => {
      if ((params.params[0] ?? 0) > 1 || !isInUse()) return false;
      const before = screenRows(core).map((line) => ({ line, spans: this.spans(line) }));
      core._inputHandler.eraseInDisplay(params);
      for (const { line, spans } of before) if (spans.length > 0) this.#spans.set(line._extendedAttrs, spans);
      return true;
    });
  }

  /** Oldest first. They may reach past the right edge. */
  spans(line: BufferLine): (Span & { anchor: Placed })[] {
    return this.#spans.get(line._extendedAttrs)?.filter(({ anchor }) => !anchor.isDeleted) ?? [];
  }

  add(anchor: Placed, start: number, end: number, lines: Iterable<BufferLine>): void {
    const { cols } = this.#core;
    let rowsDown = 0;
    for (const line of lines) {
      const spans = [...this.spans(line), { anchor, start, end, originX: start, rowsDown: rowsDown++ }];
      let covered = 0;
      const tooDeep = spans.findLastIndex((span) => {
        covered += Math.max(1, Math.min(cols, span.end) - span.start);
        return covered > MAX_DEPTH * cols;
      });
      this.#spans.set(line._extendedAttrs, spans.slice(tooDeep + 1));
    }
  }
}
