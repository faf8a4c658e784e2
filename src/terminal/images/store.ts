/** Holds a terminal's images within a memory limit. Cells and placements refer to a StoredImage, so it can be freed. */

import type { Image, ImageStrip, Placement } from "../../screen/image.ts";
import type { Emulator } from "../xterm/emulator.ts";
import { MAX_STORED_BYTES, MIN_STORED_BYTES } from "./limits.ts";

/** What an image protocol needs from its terminal. */
export interface ImageHost {
  emulator: Emulator;
  store: ImageStore;
  reply(text: string): void;
}

export interface StoredImage {
  /** Undefined once freed. */
  image: Image | undefined;
  /** Called when the image is freed. Present only if the program can show the image again by its id. */
  readonly forget?: () => void;
}

/** A Placement whose image may be gone. */
export interface Anchor extends Omit<Placement, "image"> {
  readonly stored: StoredImage;
}

export interface ImageSpan extends Omit<ImageStrip, "placement"> {
  readonly anchor: Anchor;
  end: number;
}

/** An encoded file also costs a byte per pixel, which bounds the time to decode a screen of small files. */
function costOf(image: Image): number {
  const bytes = image.rgba?.length ?? (image.data === "" ? 0 : image.data.length + image.width * image.height);
  return Math.max(MIN_STORED_BYTES, bytes);
}

export class ImageStore {
  /** Oldest first. */
  readonly #all = new Set<StoredImage>();
  readonly #onScreen: () => Set<StoredImage>;
  readonly #onFree: () => void;
  #bytes = 0;

  constructor(onScreen: () => Set<StoredImage>, onFree: () => void) {
    this.#onScreen = onScreen;
    this.#onFree = onFree;
  }

  get isEmpty(): boolean {
    return this.#all.size === 0;
  }

  add(image: Image, forget?: () => void): StoredImage {
    const cost = costOf(image);
    if (this.#bytes + cost > MAX_STORED_BYTES) this.#evict(MAX_STORED_BYTES - cost);
    const stored = { image, forget };
    this.#all.add(stored);
    this.#bytes += cost;
    return stored;
  }

  free(stored: StoredImage): void {
    if (!stored.image) return;
    this.#bytes -= costOf(stored.image);
    this.#all.delete(stored);
    stored.image = undefined;
    stored.forget?.();
    this.#onFree();
  }

  clear(): void {
    for (const stored of this.#all) this.free(stored);
  }

  /** Frees off-screen images with no id, then those with an id, then visible ones. Leaves 1/16 of the limit spare. */
  #evict(maxBytes: number): void {
    const shown = this.#onScreen();
    const freeUntil = (bytes: number, mayGo: (stored: StoredImage) => boolean) => {
      for (const stored of this.#all) {
        if (this.#bytes <= bytes) return;
        if (mayGo(stored)) this.free(stored);
      }
    };
    const withRoom = maxBytes - MAX_STORED_BYTES / 16;
    freeUntil(withRoom, (stored) => !shown.has(stored) && !stored.forget);
    if (this.#bytes > maxBytes) freeUntil(withRoom, (stored) => !shown.has(stored));
    if (this.#bytes > maxBytes) freeUntil(withRoom, () => true);
  }
}
