import { deflateSync } from "node:zlib";
import fc from "fast-check";
import { encode as encodeJpeg } from "jpeg-js";
import { GifWriter } from "omggif";
import { expect } from "vitest";
import { decodeFile } from "../../src/render/images/image-decoders.entry.ts";
import { DEFAULT_LOOK } from "../../src/render/look.ts";
import { Painter } from "../../src/render/painter.ts";
import { sameScreen } from "../../src/screen/compare.ts";
import { packFrame, unpackFrame } from "../../src/screen/pack.ts";
import { fileHeader } from "../../src/terminal/images/file-header.ts";
import { imageOfFile } from "../../src/terminal/images/make-image.ts";
import { fuzz, mutatedBytes, REFUSED } from "../support/fuzz.ts";
import { iterm, kitty, RED, RED_BLOCKS, solid, solidPng } from "../support/images.ts";
import { anyOutput, emulate } from "../support/terminal.ts";

const DOT = solid(1, 1, RED);

function gif(): Buffer {
  const bytes = Buffer.alloc(200);
  const writer = new GifWriter(bytes, 4, 3, { palette: [0xff0000, 0x00ff00] });
  writer.addFrame(0, 0, 4, 3, [0, 1, 1, 0, 1, 1, 1, 0, 0, 0, 1, 0]);
  return bytes.subarray(0, writer.end());
}

function tiff(): Buffer {
  const tags = Object.entries({ 256: 2, 257: 2, 258: 8, 262: 2, 273: 8, 277: 4, 278: 2 });
  const entries = tags.flatMap(([tag, value]) => [Number(tag), 3, 1, 0, value, 0]);
  const directory = Buffer.from(Uint16Array.of(tags.length, ...entries).buffer);
  return Buffer.concat([Buffer.from("II*\0\x18\0\0\0"), solid(2, 2, RED), directory]);
}

const jpeg = encodeJpeg({ width: 9, height: 9, data: solid(9, 9, RED) }).data;
const FILES = [solidPng(9, 9, RED), jpeg, gif(), tiff(), "BM".padEnd(30, "\x01"), "RIFF....WEBPVP8X".padEnd(30, "\0")];
const overwritten = fc
  .tuple(fc.constantFrom(...FILES), fc.array(fc.tuple(fc.nat(700), fc.nat(255)), { maxLength: 3 }))
  .map(([sample, edits]) => {
    const file = Buffer.from(sample);
    for (const [at, byte] of edits) file[at % file.length] = byte;
    return file;
  });
const anyFile = fc.oneof(overwritten, mutatedBytes(FILES));

fuzz("a damaged image file gives no pixels, or as many as its header says", anyFile, (file) => {
  const header = fileHeader(file);
  const decoded = [decodeFile(file), header && imageOfFile(file, header)].filter((image) => image?.rgba);
  if (decoded.length === 0) return REFUSED;
  for (const { rgba } of decoded) expect(rgba.length).toBe(4 * header.width * header.height);
});

const number = fc.constantFrom(0, 1, 2, 3, 7, 40, 4294967295);
const keys = fc.array(fc.tuple(fc.constantFrom(..."iIpxywhXYcrzCUm"), number), { maxLength: 5 });
const SAMPLES = [
  ...Object.values(RED_BLOCKS),
  kitty("a=T,i=1,s=1,v=1,U=1,c=2,r=2,o=z", deflateSync(DOT)),
  "\x1b[38;5;1m\u{10eeee}\u030d\u{10eeee}",
  "\x1b]1337;MultipartFile=inline=1\x07\x1b]1337;FilePart=R0lGODlhBAADAA\x07\x1b]1337;FileEnd\x07",
  ...["?80h", "?1070l", "?8452h"].map((mode) => `\x1b[${mode}`),
];
const anyImage = fc.oneof(
  fc.constantFrom(...SAMPLES),
  mutatedBytes(SAMPLES, [...";,=!#-$"]),
  fc
    .array(fc.constantFrom(..."~?N$-;", "!999999999", "#2", "#3;1;9;50;99", '"1;1;99999999;99999999'))
    .map((pieces) => `\x1bP0;1q${pieces.join("")}\x1b\\`),
  fc
    .tuple(fc.constantFrom(..."TTtpd"), fc.constantFrom(..."aAiInNcpqrRxyz"), keys)
    .map(([a, d, pairs]) => kitty([`a=${a},d=${d},s=1,v=1`, ...pairs.map((pair) => pair.join("="))].join(), DOT)),
  fc.tuple(number, number, anyFile).map(([width, height, file]) => iterm(`width=${width};height=${height}px`, file)),
);

fuzz(
  "any images, split anywhere, give one Frame, which packs whole and repaints as it paints",
  fc.tuple(fc.array(fc.oneof(anyImage, anyImage, anyOutput)), fc.integer({ min: 1, max: 40 })),
  ([pieces, step]) => {
    const output = Buffer.concat(pieces.map((piece) => Buffer.from(piece)));
    const { frame, replies } = emulate(output);
    const split = emulate("");
    const [running, fresh] = [0, 1].map(() => new Painter(frame, { ...DEFAULT_LOOK, pixelRatio: 0.7 }));
    for (let at = 0; at < output.length; at += step) {
      split.terminal.write(output.subarray(at, at + step));
      running.paint(split.terminal.frame());
    }
    running.paint(split.terminal.frame());
    expect(sameScreen(split.terminal.frame(), frame)).toBe(true);
    expect(split.replies).toEqual(replies);
    const unpacked = unpackFrame(JSON.parse(JSON.stringify(packFrame(frame))));
    expect(sameScreen(unpacked, frame)).toBe(true);
    fresh.paint(unpacked);
    expect(Buffer.compare(running.surface.rgba, fresh.surface.rgba)).toBe(0);
  },
  100,
);
