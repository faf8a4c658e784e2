/** What one 900 by 540 image in each protocol adds to `trec ansi` writing a PNG, and what a very large one takes. */

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { encodePng } from "../src/terminal/images/png-format.ts";
import { TREC } from "../test/support/cli.ts";
import { iterm, kitty } from "../test/support/images.ts";
import { scratch } from "../test/support/isolate.ts";
import { command, compare, reportUsage } from "./measure.ts";

const SIXEL_COLORS = 16;

/** Waves of colour, which compress about as badly as a photograph. */
function waves(width: number, height: number): Buffer {
  const rgba = Buffer.alloc(4 * width * height, 255);
  for (let i = 0; i < width * height; i++) {
    const [x, y] = [i % width, Math.floor(i / width)];
    for (let channel = 0; channel < 3; channel++)
      rgba[4 * i + channel] = 128 + 127 * Math.sin((x * y) / (999 + 400 * channel));
  }
  return rgba;
}

/** Every band is gone over in every colour, as for a dithered picture. */
function sixel(width: number, height: number): string {
  const pass = (band: number, color: number) => {
    const sixes = Array.from({ length: width }, (_, x) => 63 + ((1 << ((x + band + color) % SIXEL_COLORS)) & 63));
    return `#${color}${String.fromCharCode(...sixes)}`;
  };
  const band = (_: unknown, y: number) => Array.from({ length: SIXEL_COLORS }, (_, color) => pass(y, color)).join("$");
  return `\x1bPq${Array.from({ length: height / 6 }, band).join("-")}\x1b\\`;
}

function outputs(width: number, height: number): [string, string][] {
  const rgba = waves(width, height);
  return [
    ["Sixel", sixel(width, height)],
    ["kitty, raw", kitty(`a=T,f=32,s=${width},v=${height}`, rgba)],
    ["iTerm2, PNG", iterm("", encodePng(rgba, width, height))],
  ];
}

export default async function images(): Promise<void> {
  const folder = scratch();
  const picturing = (name: string, output: string, cols: number, rows: number) => {
    const file = join(folder, `${name}.ansi`);
    writeFileSync(file, output);
    return [TREC, "ansi", "--input", file, "--cols", `${cols}`, "--rows", `${rows}`, "--out", join(folder, "out.png")];
  };
  const small = (name: string, output: string) => command([process.execPath, ...picturing(name, output, 110, 32)]);
  for (const [name, output] of outputs(900, 540)) {
    await compare(name, { trec: small("image", output), "with no image": small("text", "hello") }, 5);
  }
  for (const [name, output] of outputs(2880, 1800)) {
    reportUsage(`${name}, 2880x1800 at 400x120`, picturing("image", output, 400, 120));
  }
}
