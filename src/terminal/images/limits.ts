/** The limits on inline images. docs/reference/images.md states them. */

const MB = 1 << 20;

/** The total for one terminal. */
export const MAX_STORED_BYTES = 128 * MB;
/** An image counts for at least this much, which bounds their number. */
export const MIN_STORED_BYTES = 16 << 10;

/** One image as it is sent: Sixel, or base64. It holds MAX_IMAGE_PIXELS as uncompressed RGBA. */
export const MAX_TRANSFER_BYTES = 96 * MB;
export const MAX_IMAGE_PIXELS = 4096 * 4096;
/** A file whose header claims a longer side is treated as unreadable. */
export const MAX_IMAGE_SIDE = 65_535;
export const MAX_SIXEL_HEIGHT = 4096;
/** iTerm2's own limit. */
export const MAX_ITERM_ROWS = 255;

export const MAX_PLACEMENTS = 8192;
/** How many times over kitty placements may cover one row, which bounds the work of painting it. */
export const MAX_DEPTH = 16;
