/** Gives the hot loops a text as bytes. Reading four at a time is several times quicker than `charCodeAt`. */

import { isAscii } from "node:buffer";

/** How many bytes past the end of the text a loop may read. */
const PADDING = 32;
const SHARED_SIZE = 1 << 20;
const shared = Buffer.allocUnsafeSlow(SHARED_SIZE + PADDING);
const sharedView = new DataView(shared.buffer);
let sharedText = "";

/**
 * The low byte of each UTF-16 code unit, followed by zeros. A non-ASCII character may look like ASCII here, so confirm
 * each hit in the text. The buffer is shared, and is valid only until the next call.
 */
export function lowBytes(text: string): DataView {
  if (text === sharedText) return sharedView;
  const { length } = text;
  const bytes = length <= SHARED_SIZE ? shared : Buffer.allocUnsafeSlow(length + PADDING);
  if (length < 48) for (let i = 0; i < length; i++) bytes[i] = text.charCodeAt(i);
  else bytes.write(text, 0, "latin1");
  const view = bytes === shared ? sharedView : new DataView(bytes.buffer);
  for (let i = 0; i < PADDING; i += 4) view.setInt32(length + i, 0);
  if (bytes === shared) sharedText = text;
  return view;
}

/** Much quicker than a search for non-ASCII: V8 knows without reading a one-byte string that the first test fails. */
export function isAsciiText(text: string): boolean {
  return !/[^\0-\xff]/.test(text) && isAscii(new Uint8Array(lowBytes(text).buffer, 0, text.length));
}
