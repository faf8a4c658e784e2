/**
 * Distinguishes piped text, where a line feed starts a new line, from terminal output, where it only moves down. On a
 * terminal the kernel adds the carriage return, unless the program has switched that off.
 */

/** Sequences that only a program which controls a terminal sends. */
const CONTROL_SEQUENCES = {
  applicationKeypad: /=/,
  screenOrInputMode: /\[\?(\d+;)*(1|47|1047|1049|100[0236]|2004|2026)(;\d+)*h/,
  margins: /\[\d+;\d+r/,
  cursorQuery: /\[6n/,
  keyboardProtocol: /\[>[\d;]+[mu]/,
};
const SOURCES = Object.values(CONTROL_SEQUENCES).map(({ source }) => source);
const TAKES_CONTROL = new RegExp(`\x1b(${SOURCES.join("|")})`);
const MOVES_CURSOR = /\x1b\[[\d;]*[A-Hdf]/;

export function isPipedText(output: Buffer): boolean {
  const text = output.toString("latin1");
  return !TAKES_CONTROL.test(text) && !(text.includes("\r\n") && MOVES_CURSOR.test(text));
}

export function countLineFeeds(text: Uint8Array): number {
  const view = new DataView(text.buffer, text.byteOffset, text.length);
  let [count, at] = [0, 0];
  // Four bytes at a time, since a flood of output passes through here.
  for (; at + 4 <= text.length; at += 4) {
    const differences = view.getInt32(at, true) ^ 0x0a0a0a0a;
    const zeroByteFlags = ~(((differences & 0x7f7f7f7f) + 0x7f7f7f7f) | differences) & 0x80808080;
    // The product's top byte is the sum of the four flags.
    count += Math.imul(zeroByteFlags >>> 7, 0x01010101) >>> 24;
  }
  for (; at < text.length; at++) count += Number(text[at] === 0x0a);
  return count;
}
