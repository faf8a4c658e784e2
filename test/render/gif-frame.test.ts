import fc from "fast-check";
import { GifReader, GifWriter } from "omggif";
import { expect, test } from "vitest";
import { firstGifFrame } from "../../src/render/images/gif-frame.ts";

test("a GIF decodes as omggif decodes it, with any offset, transparency and interlacing", () => {
  const side = fc.integer({ min: 1, max: 150 });
  const check = (width, height, bits, seed, interlaced) => {
    const palette = Array.from({ length: 1 << bits }, (_, i) => (i * 0x010305) & 0xffffff);
    const indices = Array.from(
      { length: width * height },
      (_, i) => Math.floor(seed * (1 + Math.sin(i * i))) % palette.length,
    );
    const file = Buffer.alloc(2000 + 2 * indices.length);
    const writer = new GifWriter(file, width + 2, height + 1, { palette });
    const flagsAt = writer.getOutputBufferPosition() + 17;
    writer.addFrame(2, 1, width, height, indices, { transparent: 1 });
    writer.end();
    if (interlaced) file[flagsAt] |= 0x40;
    const reader = new GifReader(file);
    const expected = new Uint8Array(4 * reader.width * reader.height);
    reader.decodeAndBlitFrameRGBA(0, expected);
    expect(reader.frameInfo(0).interlaced).toBe(interlaced);
    expect(Buffer.compare(firstGifFrame(file), expected)).toBe(0);
  };
  const height = fc.integer({ min: 8, max: 150 });
  fc.assert(fc.property(side, height, fc.integer({ min: 1, max: 8 }), fc.nat(200), fc.boolean(), check), {
    numRuns: 40,
  });
});

test("a code that is not yet in the table is refused", () => {
  const file = Buffer.from("47494638396104000300800000ff000000ff002c0000000004000300000205b462078b05003b", "hex");
  expect(() => firstGifFrame(file)).toThrow("out of place");
});
