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

/**
 * Returns a function that adds the images of `row` to `line`, which is that row's text. While neither the text nor the
 * images change, its result is the same object.
 */
export function acceptImages(emulator: Emulator, profile: Profile, modes: ModeTracker, reply: (text: string) => void) {
  /** Maps a text-only Line to the same Line with its images. */
  let lines = new WeakMap<Line, Line>();
  const onScreen = () => {
    const rows = [...new Set([...emulator.screenRows(), ...emulator.screenRows("normal")])];
    return new Set(rows.flatMap((row) => spansOf(row).map(({ anchor }) => anchor.stored)));
  };
  const store = new ImageStore(onScreen, () => {
    lines = new WeakMap();
  });
  const host = { emulator, store, reply };
  const kitty = new KittyImages(host);
  if (profile.images.includes("sixel")) acceptSixel(host, modes);
  if (profile.images.includes("kitty")) acceptKitty(host, kitty);
  if (profile.images.includes("iterm2")) acceptIterm(host);
  emulator.onReset(() => store.clear());

  /** In painting order: by z, then by kitty's image id, then by age. */
  function spansOf(row: BufferRow): ImageSpan[] {
    const tiles: ImageSpan[] = [];
    const placeholderAt = placeholderReader(row, (image, placement) => kitty.findVirtual(image, placement));
    for (let x = 0, { cols } = emulator.size; x < cols; x++) {
      const tile = tileAt(row, x) ?? placeholderAt(x);
      if (tile) addTile(tiles, x, tile);
    }
    const placed = kitty.layer.spans(row).sort((a, b) => a.anchor.entry.id - b.anchor.entry.id);
    return [...tiles, ...placed].sort((a, b) => a.anchor.z - b.anchor.z);
  }

  return (line: Line, row: BufferRow): Line => {
    if (store.isEmpty) return line;
    const images = spansOf(row).flatMap(({ anchor: { stored, source, target, z }, ...span }): ImageStrip[] => {
      const end = Math.min(span.end, line.cells.length);
      if (!stored.image || end <= span.start) return [];
      return [{ placement: { image: stored.image, source, target, z }, ...span, end }];
    });
    if (images.length === 0) return line;
    const known = lines.get(line);
    const whole = known && sameStrips(known.images, images) ? known : { ...line, images };
    lines.set(line, whole);
    return whole;
  };
}
