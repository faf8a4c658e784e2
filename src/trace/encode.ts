const BUFFER_BYTES = 512 * 1024;

/** Encodes many small strings as a few chunks of UTF-8. A chunk is overwritten when the next is requested. */
export function* encodePieces(pieces: Iterable<string>): Generator<Uint8Array> {
  // Joining first is slower: one non-Latin-1 character makes V8 use two bytes for every character of the result.
  const buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  let used = 0;
  for (const piece of pieces) {
    const mostBytes = piece.length * 3;
    if (used + mostBytes > BUFFER_BYTES) {
      yield buffer.subarray(0, used);
      used = 0;
    }
    if (mostBytes > BUFFER_BYTES) yield Buffer.from(piece);
    else used += buffer.write(piece, used);
  }
  yield buffer.subarray(0, used);
}
