/** Inline images. Each Line holds its own strips of the images, so they move with the Line. */

export const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "application/octet-stream"] as const;

/** A picture as a file. One that cannot be decoded is drawn as a placeholder. */
export interface ImageFile {
  /** A hash of what the program sent. Images with one id are the same. */
  readonly id: string;
  readonly width: number;
  readonly height: number;
  readonly type: (typeof IMAGE_TYPES)[number];
  /** The file, in base64. For an image that came as pixels it is made when first read, so compare ids instead. */
  readonly data: string;
}

export interface Image extends ImageFile {
  /** Four bytes a pixel, if the image came as pixels. It saves decoding `data`. */
  readonly rgba?: Uint8Array;
}

/** The whole image, at any resolution. Alpha is not premultiplied. */
export interface Pixels {
  readonly rgba: Uint8Array;
  readonly width: number;
  readonly height: number;
}

export interface Rectangle {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** How an image is laid over the cells, from the top left corner of one of them: its origin. */
export interface Placement {
  readonly image: Image;
  /** The part that is shown, in the image's pixels. */
  readonly source: Rectangle;
  /** Where that part goes, in the pixels that programs are told of: 9 by 18 to a cell. */
  readonly target: Rectangle;
  /** From 0 up it covers the text. Below 0 it is under the text, and below UNDER_BACKGROUNDS under cells' colours too. */
  readonly z: number;
}

export const UNDER_BACKGROUNDS = -(2 ** 30);

/** What one row shows of a placement. */
export interface ImageStrip {
  readonly placement: Placement;
  /** The first column that shows it, and the one after the last. */
  readonly start: number;
  readonly end: number;
  /** The origin's column, and how many rows above this one it is. It may be off the screen. */
  readonly originX: number;
  readonly rowsDown: number;
}

function sameRectangle(a: Rectangle, b: Rectangle): boolean {
  return a.x === b.x && a.y === b.y && a.width === b.width && a.height === b.height;
}

function samePlacement(a: Placement, b: Placement): boolean {
  if (a === b) return true;
  const isAlike = a.image.id === b.image.id && a.z === b.z;
  return isAlike && sameRectangle(a.source, b.source) && sameRectangle(a.target, b.target);
}

export function sameStrip(a: ImageStrip, b: ImageStrip | undefined): boolean {
  const isAligned = a.start === b?.start && a.end === b.end && a.originX === b.originX && a.rowsDown === b.rowsDown;
  return isAligned && samePlacement(a.placement, b.placement);
}

export function sameStrips(a: readonly ImageStrip[] = [], b: readonly ImageStrip[] = []): boolean {
  return a.length === b.length && a.every((strip, i) => sameStrip(strip, b[i]));
}

/** What a row's images show in one column, as a key that equal cells share. Empty where there is none. */
export function imageKeyAt(column: number, strips: readonly ImageStrip[] = []): string {
  let key = "";
  for (const { placement, start, end, originX, rowsDown } of strips) {
    if (column < start || column >= end) continue;
    const { image, source, target, z } = placement;
    const numbers = [source, target].flatMap(({ x, y, width, height }) => [x, y, width, height]);
    key += `${[image.id, z, column - originX, rowsDown, ...numbers]};`;
  }
  return key;
}
