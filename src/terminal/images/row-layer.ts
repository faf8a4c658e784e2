/**
 * kitty's placements belong to rows, not cells: they scroll with the text, but writing and erasing leave them alone.
 * They are stored under the row's `contentKey`, so clearing or reusing a row drops them with no further code.
 */

import type { Emulator } from "../xterm/emulator.ts";
import { type BufferRow, contentKey } from "../xterm/rows.ts";
import { MAX_DEPTH } from "./limits.ts";
import type { Anchor, ImageSpan, StoredImage } from "./store.ts";

export interface KittyImage {
  /** 0 if the program gave neither an id nor a number. */
  readonly id: number;
  readonly number: number;
  readonly stored: StoredImage;
  /** Keyed by placement id. A placement with no id gets a negative key. */
  readonly placements: Map<number, KittyPlacement>;
  /** What a placeholder with no placement id shows. */
  newestVirtual?: KittyPlacement;
}

export interface KittyPlacement extends Anchor {
  readonly entry: KittyImage;
  readonly key: number;
  /** Shown only through Unicode placeholders. */
  readonly isVirtual: boolean;
  isDeleted: boolean;
}

type KittySpan = ImageSpan & { anchor: KittyPlacement };

export class RowLayer {
  readonly #emulator: Emulator;
  readonly #spans = new WeakMap<object, KittySpan[]>();

  constructor(emulator: Emulator, isInUse: () => boolean) {
    this.#emulator = emulator;
    // ED 0 and ED 1 clear whole rows too, but only ED 2 and up may remove placements, so restore them.
    emulator.onCsi("J", (params) => {
      const mode = params[0] ?? 0;
      if (mode > 1 || !isInUse()) return false;
      const before = emulator.screenRows().map((line) => ({ line, spans: this.spans(line) }));
      emulator.eraseInDisplay(mode);
      for (const { line, spans } of before) if (spans.length > 0) this.#spans.set(contentKey(line), spans);
      return true;
    });
  }

  /** Oldest first. They may reach past the right edge. */
  spans(line: BufferRow): KittySpan[] {
    return this.#spans.get(contentKey(line))?.filter(({ anchor }) => !anchor.isDeleted) ?? [];
  }

  add(anchor: KittyPlacement, start: number, end: number, lines: Iterable<BufferRow>): void {
    const { cols } = this.#emulator.size;
    let rowsDown = 0;
    for (const line of lines) {
      const spans = [...this.spans(line), { anchor, start, end, originX: start, rowsDown: rowsDown++ }];
      let covered = 0;
      const tooDeep = spans.findLastIndex((span) => {
        covered += Math.max(1, Math.min(cols, span.end) - span.start);
        return covered > MAX_DEPTH * cols;
      });
      this.#spans.set(contentKey(line), spans.slice(tooDeep + 1));
    }
  }
}
