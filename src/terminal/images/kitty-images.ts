/** The images that a program has sent by kitty's protocol, and their placements. */

import { CELL_PIXELS } from "../../input/modes.ts";
import { MAX_SCREEN_SIDE } from "../../screen/frame.ts";
import type { Image, Rectangle } from "../../screen/image.ts";
import { cellsOf, fitted, rowsScrolling } from "./geometry.ts";
import type { KittyCommand, KittyError } from "./kitty-command.ts";
import { MAX_IMAGE_SIDE, MAX_PLACEMENTS } from "./limits.ts";
import { type KittyImage, type KittyPlacement, RowLayer } from "./row-layer.ts";
import type { ImageHost } from "./store.ts";

const { width: CELL_WIDTH, height: CELL_HEIGHT } = CELL_PIXELS;

function targetOf({ c, r, X, Y, U }: KittyCommand, source: Rectangle): Rectangle {
  const [x, y] = U ? [0, 0] : [Math.min(X, CELL_WIDTH - 1), Math.min(Y, CELL_HEIGHT - 1)];
  const width = c ? Math.min(c, MAX_SCREEN_SIDE) * CELL_WIDTH - x : Infinity;
  const height = r ? Math.min(r, MAX_SCREEN_SIDE) * CELL_HEIGHT - y : Infinity;
  if (!c && !r) return { ...source, x, y };
  if (c && r && !U) return { x, y, width, height };
  const inside = fitted(source, Math.min(width, MAX_IMAGE_SIDE), Math.min(height, MAX_IMAGE_SIDE));
  return c && r ? { ...inside, x: (width - inside.width) >> 1, y: (height - inside.height) >> 1 } : { ...inside, x, y };
}

export class KittyImages {
  readonly layer: RowLayer;
  readonly #host: ImageHost;
  /** Both are in order of age, oldest first. */
  readonly #entries = new Map<number, KittyImage>();
  readonly #placed = new Set<KittyPlacement>();
  #lastKey = 0;
  #lastId = 0;

  constructor(host: ImageHost) {
    this.#host = host;
    this.layer = new RowLayer(host.emulator, () => this.#placed.size > 0);
  }

  /** Finds an image by its id (`i`), or else the newest image with the number (`I`). */
  find({ i, I }: Pick<KittyCommand, "i" | "I">): KittyImage | undefined {
    return i || !I ? this.#entries.get(i) : [...this.#entries.values()].findLast(({ number }) => number === I);
  }

  /** A placement id of 0 takes any virtual placement of the image. */
  findVirtual(imageId: number, placementId: number): KittyPlacement | undefined {
    const entry = this.#entries.get(imageId);
    if (entry?.newestVirtual?.isDeleted) {
      entry.newestVirtual = [...entry.placements.values()].findLast(({ isVirtual }) => isVirtual);
    }
    const placed = placementId ? entry?.placements.get(placementId) : entry?.newestVirtual;
    return placed?.isVirtual ? placed : undefined;
  }

  /** Replaces any image with the same id, and deletes that image's placements. */
  add({ i, I }: KittyCommand, image: Image): KittyImage {
    const { store } = this.#host;
    let id = i;
    while (I && (id === 0 || this.#entries.has(id))) id = ++this.#lastId;
    const old = this.#entries.get(id);
    if (old) store.free(old.stored);
    const forget = () => {
      this.#entries.delete(id);
      for (const placed of entry.placements.values()) this.#remove(placed);
    };
    const entry = { id, number: I, stored: store.add(image, id ? forget : undefined), placements: new Map() };
    if (id) this.#entries.set(id, entry);
    return entry;
  }

  place(entry: KittyImage, command: KittyCommand): KittyError | undefined {
    const { x, y, w, h, z, p, U, P } = command;
    if (P) return "ENOTSUP:relative placements are not supported";
    const image = entry.stored.image as Image;
    const [width, height] = [Math.min(w || Infinity, image.width - x), Math.min(h || Infinity, image.height - y)];
    if (width <= 0 || height <= 0) return "EINVAL:the source rectangle is outside the image";
    const source = { x, y, width, height };
    const key = (entry.id && p) || --this.#lastKey;
    // A virtual placement gets a negative z so that the cursor is drawn over it.
    const anchor = { stored: entry.stored, source, target: targetOf(command, source), z: U ? -1 : z };
    const placed = { ...anchor, entry, key, isVirtual: U !== 0, isDeleted: false };
    this.#remove(entry.placements.get(key));
    if (this.#placed.size >= MAX_PLACEMENTS) this.#prune();
    this.#placed.add(placed);
    entry.placements.set(key, placed);
    if (U) entry.newestVirtual = placed;
    else this.#lay(placed, command.C === 1);
    return undefined;
  }

  /** A capital letter in `d` also frees the images that are left with no placement. */
  delete(command: KittyCommand): void {
    const { d, p, x, y } = command;
    const kind = d.toLowerCase();
    let entries: KittyImage[] = [];
    if (kind === "r") entries = [...this.#entries.values()].filter(({ id }) => x <= id && id <= y);
    const named = kind === "i" ? this.#entries.get(command.i) : kind === "n" && this.find({ ...command, i: 0 });
    if (named) entries = [named];
    const selected =
      named && p ? [named.placements.get(p)] : entries.flatMap((entry) => [...entry.placements.values()]);
    const shown = this.#shownAt(kind, command);
    for (const placed of [...selected, ...shown]) this.#remove(placed);
    for (const { id, placements, stored } of [...entries, ...shown.map(({ entry }) => entry)]) {
      if ((d !== kind || id === 0) && placements.size === 0) this.#host.store.free(stored);
    }
  }

  /** The placements that a delete command selects by position or z. `kind` is its `d`, in lower case. */
  #shownAt(kind: string, { x = 0, y = 0, z = 0 }: Partial<KittyCommand> = {}): KittyPlacement[] {
    const { emulator } = this.#host;
    if (kind === "z") return [...this.#placed].filter((placed) => placed.z === z && !placed.isVirtual);
    if (!/^[acpqxy]$/.test(kind)) return [];
    const [column, row] = kind === "c" ? [emulator.cursor.x, emulator.cursor.y] : [x - 1, y - 1];
    return emulator
      .screenRows()
      .flatMap((line, at) => ("ax".includes(kind) || at === row ? this.layer.spans(line) : []))
      .filter(({ start, end }) => "ay".includes(kind) || (start <= column && column < end))
      .map(({ anchor }) => anchor)
      .filter((placed) => kind !== "q" || placed.z === z);
  }

  #lay(placed: KittyPlacement, keepsCursor: boolean): void {
    const { emulator } = this.#host;
    const { x: left, y: top } = emulator.cursor;
    const { cols, rows } = cellsOf(placed.target);
    const lines = keepsCursor
      ? emulator.screenRows().slice(top, top + rows)
      : rowsScrolling(emulator, Math.min(rows, MAX_SCREEN_SIDE));
    this.layer.add(placed, left, left + cols, lines);
    if (keepsCursor) return;
    const wraps = left + cols >= emulator.size.cols;
    emulator.moveToColumn(wraps ? 0 : left + cols);
    if (wraps) emulator.moveDown();
  }

  #remove(placed: KittyPlacement | undefined): void {
    if (!placed) return;
    placed.isDeleted = true;
    placed.entry.placements.delete(placed.key);
    this.#placed.delete(placed);
  }

  /** Makes room by dropping the oldest placements, those that are off the screen first. */
  #prune(): void {
    const shown = new Set(this.#shownAt("a"));
    const rank = (placed: KittyPlacement) => (shown.has(placed) || placed.isVirtual ? 1 : 0);
    const byRank = [...this.#placed].sort((a, b) => rank(a) - rank(b));
    for (const placed of byRank.slice(0, MAX_PLACEMENTS / 8)) this.#remove(placed);
  }
}
