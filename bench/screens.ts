/** Full screens of output for the benchmarks. */

export const SIZE = { cols: 120, rows: 40 };
export const WORDS = "Sphinx of black quartz, judge my vow 0123456789 ".repeat(4);

/** Fills the screen from `piece`, which gives four cells at a time. */
function screenOf(piece: (x: number, y: number) => string, { cols, rows }: typeof SIZE): string {
  const row = (y: number) => Array.from({ length: cols / 4 }, (_, i) => piece(4 * i, y)).join("");
  return Array.from({ length: rows }, (_, y) => `\x1b[${y + 1}H${row(y)}`).join("");
}

const wordsAt = (at: number) => WORDS.slice(at % 48, (at % 48) + 4);

const PIECES: Record<string, (x: number, y: number) => string> = {
  dense(x, y) {
    const rgb = (...channels: number[]) => channels.map((value) => value & 255).join(";");
    const colors = `38;2;${rgb(255 - 3 * y, 128 + x, 127 + 2 * y)};48;2;${rgb(x, 2 * y, (x + 3 * y) % 128)}`;
    return `\x1b[0;${x % 20 === 0 ? "1;" : ""}${colors}m${wordsAt(x + y)}`;
  },
  plain: (x, y) => wordsAt(x + y),
  Chinese: (x, y) => String.fromCodePoint(0x4e00 + ((x * y) % 800), 0x5e00 + x + y),
  "Chinese and emoji": (x, y) =>
    String.fromCodePoint(0x4e00 + ((31 * x + 197 * y) % 3500), 0x1f442 + ((x + 7 * y) % 180)),
};

export const screensOf = (size: typeof SIZE) =>
  Object.fromEntries(Object.entries(PIECES).map(([name, piece]) => [name, screenOf(piece, size)]));

export const SCREENS = screensOf(SIZE);
