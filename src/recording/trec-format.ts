/** The layout of a `.trec` file, which docs/reference/recording-format.md specifies. Released values never change. */

/** As in PNG, the high bit and the line ending show a transfer that treated the file as text. */
export const MAGIC = Buffer.from("\x89TREC\r\n", "latin1");

/** The byte after the magic. It goes up only for a change that older readers could not skip. */
export const FORMAT_VERSION = 1;

/** A block starts with its length, that length's complement, and the CRC-32 of its records. */
export const BLOCK_HEAD_BYTES = 12;
export const MAX_BLOCK_BYTES = 16 * 1024 * 1024;

export const RecordKind = { end: 0, header: 1, output: 2, input: 3, secret: 4, resize: 5, marker: 6, exit: 7 } as const;

/** Eight bytes of seven bits hold every safe integer. */
export const MAX_VARINT_BYTES = 8;
