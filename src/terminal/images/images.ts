/** A terminal's inline images: registers the profile's protocols, and adds the visible images to each Line. */

import type { Line } from "../../screen/frame.ts";
import { type ImageStrip, sameStrips } from "../../screen/image.ts";
import type { ModeTracker } from "../mode-tracker.ts";
import type { Profile } from "../profiles.ts";
import type { Emulator } from "../xterm/emulator.ts";
import type { BufferRow } from "../xterm/rows.ts";
import { addTile, tileAt } from "./cell-layer.ts";
import { acceptIterm } from "./iterm.ts";
import { acceptKitty } from "./kitty.ts";
import { KittyImages } from "./kitty-images.ts";
import { placeholderReader } from "./kitty-placeholders.ts";
import { acceptSixel } from "./sixel.ts";
import { type ImageSpan, ImageStore } from "./store.ts";

export class Images {
  readonly #emulator: Emulator;
  readonly #store: ImageStore;
  readonly #kitty: KittyImages;
  /** Maps a text-only Line to the same Line with its images. */
  #lines = new WeakMap<Line, Line>();

  constructor(emulator: Emulator, profile: Profile, modes: ModeTracker, reply: (text: string) => void) {
    const onScreen = () => {
      const rows = [...new Set([...emulator.screenRows(), ...emulator.screenRows("normal")])];
      return new Set(rows.flatMap((row) => this.#spans(row).map(({ anchor }) => anchor.stored)));
    };
    const store = new ImageStore(onScreen, () => {
      this.#lines = new WeakMap();
    });
    const host = { emulator, store, reply };
    this.#emulator = emulator;
    this.#store = store;
    this.#kitty = new KittyImages(host);
    if (profile.images.includes("sixel")) acceptSixel(host, modes);
    if (profile.images.includes("kitty")) acceptKitty(host, this.#kitty);
    if (profile.images.includes("iterm2")) acceptIterm(host);
    emulator.onReset(() => store.clear());
  }

  /** `line` is the text of `row`. While neither it nor the images change, the result is the same object. */
  addTo(line: Line, row: BufferRow): Line {
    if (this.#store.isEmpty) return line;
    const images = this.#spans(row).flatMap(({ anchor: { stored, source, target, z }, ...span }): ImageStrip[] => {
      const end = Math.min(span.end, line.cells.length);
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
  #spans(row: BufferRow): ImageSpan[] {
    const tiles: ImageSpan[] = [];
    const placeholderAt = placeholderReader(row, (image, placement) => this.#kitty.findVirtual(image, placement));
    for (let x = 0, { cols } = this.#emulator.size; x < cols; x++) {
      const tile = tileAt(row, x) ?? placeholderAt(x);
      if (tile) addTile(tiles, x, tile);
    }
    const placed = this.#kitty.layer.spans(row).sort((a, b) => a.anchor.entry.id - b.anchor.entry.id);
    return [...tiles, ...placed].sort((a, b) => a.anchor.z - b.anchor.z);
  }
}
