/** A terminal's inline images: takes the protocols that its profile has, and adds what they show to its Lines. */

import type { Line } from "../../screen/frame.ts";
import { type ImageStrip, sameStrips } from "../../screen/image.ts";
import { type BufferLine, type Core, screenRows } from "../internals.ts";
import type { ModeTracker } from "../mode-tracker.ts";
import type { Profile } from "../profiles.ts";
import { addTile, tileAt } from "./cell-layer.ts";
import { acceptIterm } from "./iterm.ts";
import { acceptKitty } from "./kitty.ts";
import { KittyImages } from "./kitty-images.ts";
import { placeholderReader } from "./kitty-placeholders.ts";
import { acceptSixel } from "./sixel.ts";
import { type Span, Store } from "./store.ts";

export class Images {
  readonly #core: Core;
  readonly #store: Store;
  readonly #kitty: KittyImages;
  /** By the Line that has the text alone. */
  #lines = new WeakMap<Line, Line>();

  constructor(core: Core, profile: Profile, modes: ModeTracker, reply: (text: string) => void) {
    const onScreen = () => {
      const rows = [...new Set([core.buffer, core.buffers.normal])].flatMap((buffer) => screenRows(core, buffer));
      return new Set(rows.flatMap((row) => this.#spans(row).map(({ anchor }) => anchor.stored)));
    };
    const store = new Store(onScreen, () => {
      this.#lines = new WeakMap();
    });
    const around = { core, store, reply };
    this.#core = core;
    this.#store = store;
    this.#kitty = new KittyImages(around);
    if (profile.images.includes("sixel")) acceptSixel(around, modes);
    if (profile.images.includes("kitty")) acceptKitty(around, this.#kitty);
    if (profile.images.includes("iterm2")) acceptIterm(around);
    core._inputHandler.onRequestReset(() => store.clear());
  }

  /** `line` is the text of `row`. While neither it nor the images change, the result is the same object. */
  addTo(line: Line, row: BufferLine): Line {
    if (this.#store.isEmpty) return line;
    const images = this.#spans(row).flatMap(({ anchor: { stored, source, target, z }, ...span }): ImageStrip[] => {
      const end = Math.min(span.end, this.#core.cols);
      if (!stored.image || end <= span.start) return [];
      return [{ placement: { image: stored.image, source, target, z }, ...span, end }];
    });
    if (images.length === 0) return line;
    const known = this.#lines.get(line);
    const whole = known && sameStrips(known.images, images) ? known : { ...line, images };
    this.#lines.set(line, whole);
    return whole;
  }

  /** In painting order: by z, then by kitty's image id, then by age. */
  #spans(row: BufferLine): Span[] {
    const tiles: Span[] = [];
    const placeholderAt = placeholderReader(row, (image, placement) => this.#kitty.findVirtual(image, placement));
    for (let x = 0; x < this.#core.cols; x++) {
      const tile = tileAt(row, x) ?? placeholderAt(x);
      if (tile) addTile(tiles, x, tile);
    }
    const placed = this.#kitty.layer.spans(row).sort((a, b) => a.anchor.entry.id - b.anchor.entry.id);
    return [...tiles, ...placed].sort((a, b) => a.anchor.z - b.anchor.z);
  }
}
