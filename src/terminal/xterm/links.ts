/** Keeps the targets of OSC 8 hyperlinks. The emulator's own table grows with every redraw, and slows scrolling. */

import type { Core } from "./internals.ts";

/** Past this many different targets the oldest is forgotten, and its cells become plain text. */
const MAX_LINKS = 16_384;
const MAX_TARGET_LENGTH = 4096;

export class LinkTable {
  readonly #ids = new Map<string, number>();
  readonly #targets = new Map<number, string>();
  #lastId = 0;

  constructor(core: Core) {
    core._oscLinkService.registerLink = ({ uri }) => this.#ids.get(uri) ?? this.#add(uri);
    core._oscLinkService.addLineToLink = () => {};
  }

  target(id: number): string | null {
    return this.#targets.get(id) ?? null;
  }

  #add(target: string): number {
    if (target.length > MAX_TARGET_LENGTH) return 0;
    const id = ++this.#lastId;
    this.#ids.set(target, id);
    this.#targets.set(id, target);
    this.#ids.delete(this.#targets.get(id - MAX_LINKS) ?? "");
    this.#targets.delete(id - MAX_LINKS);
    return id;
  }
}
