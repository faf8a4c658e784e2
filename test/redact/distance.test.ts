import fc from "fast-check";
import { expect, test } from "vitest";
import { distanceTo } from "../../src/redact/distance.ts";

test("the distance is right, whichever texts and offsets were asked about before", () => {
  const toDash = distanceTo(/-/g);
  const text = fc.string({ unit: fc.constantFrom("a", "a", "-"), maxLength: 8 });
  fc.assert(
    fc.property(text, fc.array(fc.nat(8)), (text, offsets) => {
      for (const from of offsets)
        expect(toDash(text, from)).toBe(text.includes("-", from) ? text.indexOf("-", from) - from : Infinity);
    }),
  );
});
