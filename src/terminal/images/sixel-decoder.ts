/** Turns Sixel data into pixels. Memory use depends on what is drawn, not on the size that the data declares. */

export const SIXEL_REGISTERS = 1024;

/** The VT340's colours, as percentages of red, green and blue. */
const VT340 =
  "0 0 0,20 20 80,80 13 13,20 80 20,80 20 80,20 80 80,80 80 20,53 53 53,26 26 26,33 33 60,60 26 26,33 60 33,60 33 60,33 60 60,60 60 33,80 80 80";

/** The word whose bytes, on a little-endian machine, are R, G, B and 255. */
function fromPercentages([r = 0, g = 0, b = 0]: number[]): number {
  const byte = (percent: number) => Math.round((Math.min(100, percent) * 255) / 100);
  return 0xff000000 | (byte(b) << 16) | (byte(g) << 8) | byte(r);
}

/** DEC's hue has blue at 0 degrees and red at 120. */
function fromHls([hue = 0, lightness = 0, saturation = 0]: number[]): number {
  const light = Math.min(100, lightness);
  const reach = (Math.min(100, saturation) / 100) * Math.min(light, 100 - light);
  const channel = (turn: number) => {
    const sector = (turn + (hue + 240) / 30) % 12;
    return light - reach * Math.max(-1, Math.min(sector - 3, 9 - sector, 1));
  };
  return fromPercentages([0, 8, 4].map(channel));
}

export function defaultRegisters(): Int32Array {
  const registers = new Int32Array(SIXEL_REGISTERS).fill(0xff000000);
  registers.set(VT340.split(",").map((color) => fromPercentages(color.split(" ").map(Number))));
  return registers;
}

export interface Sixels {
  /** `width` by `height` words. One that was never drawn is 0, which is transparent. */
  pixels: Int32Array;
  width: number;
  height: number;
  /** The top of the band in which drawing ended. */
  finalY: number;
  /** The size in the raster attributes, within the limits. */
  declared: { width: number; height: number };
}

const [REPEAT, RASTER, COLOR, RETURN, NEXT_BAND, ZERO, SEMICOLON, BLANK] = [33, 34, 35, 36, 45, 48, 59, 63];

/** White space counts, because some files have line breaks inside a number. */
const isParameterByte = (byte: number) => byte < REPEAT || (byte >= ZERO && byte <= SEMICOLON);

/** Sets a run of one sixel in a band of six rows. */
function drawRun(band: Int32Array, stride: number, bits: number, start: number, end: number, color: number): void {
  for (let at = 0, rest = bits; rest > 0; rest >>= 1, at += stride) {
    if ((rest & 1) === 0) continue;
    if (end - start > 16) band.fill(color, at + start, at + end);
    else for (let x = start; x < end; x++) band[at + x] = color;
  }
}

function joinBands(bands: Int32Array[], stride: number, width: number, height: number): Int32Array {
  const pixels = new Int32Array(width * height);
  for (let y = 0; y < height; y++) {
    const band = bands[Math.floor(y / 6)];
    if (band) pixels.set(band.subarray((y % 6) * stride, (y % 6) * stride + width), y * width);
  }
  return pixels;
}

/** What falls past `maxWidth` or `maxHeight` is dropped. Colours that the data defines stay in `registers`. */
export function decodeSixels(data: Uint8Array, registers: Int32Array, maxWidth: number, maxHeight: number): Sixels {
  const bands: Int32Array[] = [];
  let declared = { width: 0, height: 0 };
  let [x, band, width, height, count] = [0, 0, 0, 0, 1];
  let color = registers[0] as number;
  for (let at = 0; at < data.length; ) {
    const code = data[at++] as number;
    if (code >= BLANK && code < BLANK + 64) {
      const end = Math.min(maxWidth, x + count);
      if (code > BLANK && x < end && band * 6 < maxHeight) {
        bands[band] ??= new Int32Array(6 * maxWidth);
        drawRun(bands[band] as Int32Array, maxWidth, code - BLANK, x, end, color);
        width = Math.max(width, end);
        height = Math.max(height, Math.min(maxHeight, band * 6 + 32 - Math.clz32(code - BLANK)));
      }
      x = end;
      count = 1;
    } else if (code === RETURN || code === NEXT_BAND) {
      x = 0;
      if (code === NEXT_BAND) band++;
    } else if (code === REPEAT || code === COLOR || code === RASTER) {
      const numbers: number[] = [];
      let number = 0;
      for (let next = data[at] ?? BLANK; isParameterByte(next); next = data[++at] ?? BLANK) {
        if (next === SEMICOLON) {
          if (numbers.length < 5) numbers.push(number);
          number = 0;
        } else if (next >= ZERO) number = Math.min(1e6, number * 10 + next - ZERO);
      }
      numbers.push(number);
      const first = numbers[0] as number;
      if (code === REPEAT) count = first || 1;
      else if (code === COLOR) {
        const register = first % SIXEL_REGISTERS;
        if (numbers.length > 1) registers[register] = (numbers[1] === 1 ? fromHls : fromPercentages)(numbers.slice(2));
        color = registers[register] as number;
      } else declared = { width: Math.min(maxWidth, numbers[2] ?? 0), height: Math.min(maxHeight, numbers[3] ?? 0) };
    }
  }
  const pixels = joinBands(bands, maxWidth, width, height);
  return { pixels, width, height, finalY: Math.min(maxHeight, band * 6), declared };
}
