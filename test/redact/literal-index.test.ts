import fc from "fast-check";
import { expect, test } from "vitest";
import { LiteralIndex } from "../../src/redact/literal-index.ts";

/** "š" has the same low byte as "a". */
const texts = fc.string({ unit: fc.constantFrom(..."abš\0😀"), minLength: 2, maxLength: 80, size: "max" });
const slices = fc.array(fc.tuple(fc.nat(80), fc.integer({ min: 2, max: 20 })));

test("finds exactly what a comparison at every offset finds", () => {
  const property = fc.property(texts, slices, fc.array(texts), (text, places, others) => {
    const parts = places.map(([start, length]) => text.slice(start % text.length).slice(0, length));
    const keys = [...new Set([...parts, ...others])].filter((key) => key.length >= 2);
    const index = new LiteralIndex<string>();
    for (const key of keys) index.set(key, key);
    const found: string[] = [];
    index.search(text, (start, end, key) => found.push(`${start}-${end} ${key}`));
    const expected = keys.flatMap((key) =>
      text.split("").flatMap((_, at) => (text.startsWith(key, at) ? `${at}-${at + key.length} ${key}` : [])),
    );
    expect(found.sort()).toEqual(expected.sort());
  });
  fc.assert(property, { numRuns: 500 });
});
