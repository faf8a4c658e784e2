/**
 * Fuzzing of parsers. In `npm test` each target is a short seeded slice. `npm run fuzz` sets FUZZ_SECONDS and a heap
 * cap: each target then runs that long, and also fails on an input that is slow or takes much memory.
 *
 *   fuzz("a damaged cast opens or is refused", mutatedBytes([CAST], ['"o"']), async (bytes) => {
 *     const cast = await orRefused(() => readCast(bytes));
 *     if (!cast) return REFUSED;
 *     expect(cast.cols).toBeGreaterThan(0);
 *   });
 */

import fc from "fast-check";
import { expect, test } from "vitest";
import { TrecError } from "../../src/base/errors.ts";

const LONG_RUN_MS = Number(process.env.FUZZ_SECONDS ?? 0) * 1000;
const MAX_CPU_MS_AN_INPUT = 2000;
/** Buffers lie outside the heap, so its cap does not bound them. */
const MAX_RSS_BYTES = 1024 * 2 ** 20;

/** What a check returns when the parser refused the input, so that nothing could be asserted about the result. */
export const REFUSED = Symbol("refused");
/** A target that has fewer of its inputs accepted fails, because its assertions hardly ever run. */
const MIN_ACCEPTED_SHARE = 0.1;

export function fuzz<T>(name: string, inputs: fc.Arbitrary<T>, check: (input: T) => unknown, sliceRuns = 200): void {
  let [tried, accepted] = [0, 0];
  const property = fc.asyncProperty(inputs, async (input) => {
    const start = process.cpuUsage();
    tried++;
    if ((await check(input)) !== REFUSED) accepted++;
    if (LONG_RUN_MS === 0) return;
    const { user, system } = process.cpuUsage(start);
    if (user + system > MAX_CPU_MS_AN_INPUT * 1000) throw new Error(`This input took ${(user + system) / 1000} ms.`);
    if (process.memoryUsage.rss() > MAX_RSS_BYTES) throw new Error(`Memory is at ${process.memoryUsage.rss()} bytes.`);
  });
  test(name, { timeout: LONG_RUN_MS + 60_000 }, async () => {
    const end = Date.now() + LONG_RUN_MS;
    const first = fc.readConfigureGlobal().seed ?? 1;
    let seed = first;
    do await fc.assert(property, { seed: seed++, numRuns: sliceRuns });
    while (Date.now() < end);
    expect(accepted / tried, "the share of inputs that were accepted").toBeGreaterThanOrEqual(MIN_ACCEPTED_SHARE);
    if (LONG_RUN_MS > 0) console.log(`${name}: ${tried} inputs from seed ${first}, ${accepted} accepted`);
  });
}

/** What `parse` gives, or undefined if it refuses with one of trec's own errors. Any other error is a finding. */
export async function orRefused<T>(parse: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await parse();
  } catch (error) {
    if (!(error instanceof TrecError) || error.code === "internal") throw error;
    return undefined;
  }
}

const EDGE_WORDS = [
  "0",
  "-1",
  "65536",
  "4294967296",
  "99999999999",
  "1e999",
  "\0",
  "\n",
  "\r\n",
  "\x1b",
  "\ufeff",
  "漢",
];
const position = fc.nat(2 ** 20).map((n) => (length: number) => n % (length + 1));

/** One of the valid `samples` after a few cuts, copies and insertions. `words` are tokens of the format. */
export function mutatedBytes(samples: (string | Uint8Array)[], words: string[] = []): fc.Arbitrary<Buffer> {
  const edit = fc.record({
    at: position,
    removed: fc.oneof(fc.nat(2), fc.nat(64), { arbitrary: fc.constant(Infinity), weight: 1 }, fc.constant(0)),
    inserted: fc.oneof(
      fc.uint8Array({ maxLength: 4 }),
      fc.constantFrom(...EDGE_WORDS, ...words, ...words).map((word) => Buffer.from(word)),
      fc.record({ from: position, length: fc.nat(200) }),
    ),
  });
  return fc.tuple(fc.constantFrom(...samples), fc.array(edit, { minLength: 1, maxLength: 6 })).map(([sample, edits]) =>
    edits.reduce((bytes, { at, removed, inserted }) => {
      const start = at(bytes.length);
      const piece =
        "from" in inserted ? bytes.subarray(inserted.from(bytes.length)).subarray(0, inserted.length) : inserted;
      return Buffer.concat([bytes.subarray(0, start), piece, bytes.subarray(start + removed)]);
    }, Buffer.from(sample)),
  );
}

const EDGE_VALUES = [
  undefined,
  null,
  true,
  0,
  -1,
  0.5,
  2 ** 32,
  1e300,
  "",
  "__proto__",
  "constructor",
  "\ud800",
  [],
  {},
];

/** One of the valid JSON `samples`, with a few values at any depth removed, swapped about or replaced. */
export function mutatedJson(samples: unknown[]): fc.Arbitrary<unknown> {
  const replacement = fc.oneof(fc.constantFrom(...EDGE_VALUES), fc.jsonValue({ maxDepth: 2 }), position);
  const edits = fc.array(fc.tuple(position, replacement), { minLength: 1, maxLength: 4 });
  return fc.tuple(fc.constantFrom(...samples), edits).map(([sample, chosen]) => {
    const root = [structuredClone(sample)];
    for (const [at, value] of chosen) {
      const slots = slotsOf(root);
      const pick = (where: typeof at) => slots[where(slots.length - 1)] as Slot;
      const [parent, key] = pick(at);
      const [donor, donorKey] = typeof value === "function" ? pick(value) : [{ value }, "value"];
      parent[key] = structuredClone(donor[donorKey]);
    }
    return JSON.parse(JSON.stringify(root))[0];
  });
}

const EDGE_LEAVES = [true, false, 0, 1, 2, 7, 255, 999, "", " ", "漢", "e\u0301", "\x1b[m", '<"&', "\ud800", "#0f0"];

/** For a strict format, which refuses nearly all of `mutatedJson`: in half of these, every value keeps its type. */
export function nearlyValidJson(samples: unknown[]): fc.Arbitrary<unknown> {
  const edits = fc.array(fc.tuple(position, position), { minLength: 1, maxLength: 3 });
  const sameTypes = fc.tuple(fc.constantFrom(...samples), edits).map(([sample, chosen]) => {
    const root = structuredClone(sample);
    const leaves = slotsOf(root).filter(([parent, key]) =>
      ["boolean", "number", "string"].includes(typeof parent[key]),
    );
    for (const [whichLeaf, whichValue] of chosen) {
      const [parent, key] = leaves[whichLeaf(leaves.length - 1)] as Slot;
      const values = EDGE_LEAVES.filter((value) => typeof value === typeof parent[key]);
      parent[key] = values[whichValue(values.length - 1)];
    }
    return root;
  });
  return fc.oneof(mutatedJson(samples), sameTypes);
}

type Slot = [parent: Record<string, unknown>, key: string];

function slotsOf(value: unknown): Slot[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, child]) => [[value, key] as Slot, ...slotsOf(child)]);
}
