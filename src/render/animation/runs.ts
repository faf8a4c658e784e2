/** A patch as runs of one colour. Screens are mostly flat, so there are far fewer runs than pixels. */

const FLAT_RUN = 8;

export class Runs {
  /** The number of distinct colours. They are numbered from 0, which is always transparent. */
  count = 0;
  /** Each colour as a pixel word: red is the low byte. */
  readonly values: Int32Array;
  /** How many pixels have each colour. */
  readonly weights: Int32Array;
  /** 1 for a colour that fills a stretch of a row, as a background or a rule does and a glyph's edge does not. */
  readonly flat: Uint8Array;
  runCount = 0;
  /** For each run: the number of its colour, and its length. */
  readonly numbers: Int32Array;
  readonly lengths: Int32Array;
  /** From a pixel's 24 bits to its number. Only the pages that are touched take memory. */
  readonly #known = new Int32Array(1 << 24);

  constructor(maxPixels: number) {
    this.values = new Int32Array(maxPixels + 1);
    this.weights = new Int32Array(maxPixels + 1);
    this.flat = new Uint8Array(maxPixels + 1);
    this.numbers = new Int32Array(maxPixels);
    this.lengths = new Int32Array(maxPixels);
  }

  read(pixels: Int32Array): void {
    const { values, weights, flat, numbers, lengths } = this;
    const known = this.#known;
    for (let i = 1; i < this.count; i++) known[(values[i] as number) & 0xffffff] = 0;
    weights.fill(0, 0, this.count);
    flat.fill(0, 0, this.count);
    let [count, runs] = [1, 0];
    for (let start = 0, end = 1; start < pixels.length; start = end++) {
      const pixel = pixels[start] as number;
      while (end < pixels.length && pixels[end] === pixel) end++;
      let number = pixel === 0 ? 0 : (known[pixel & 0xffffff] as number);
      if (number === 0 && pixel !== 0) {
        number = count++;
        known[pixel & 0xffffff] = number;
        values[number] = pixel;
      }
      weights[number] = (weights[number] as number) + end - start;
      if (end - start >= FLAT_RUN) flat[number] = 1;
      numbers[runs] = number;
      lengths[runs++] = end - start;
    }
    this.count = count;
    this.runCount = runs;
  }
}
