import fc from "fast-check";
import { expect } from "vitest";
import { EchoMask } from "../../src/session/secrets/echo-mask.ts";
import { SecretFilter } from "../../src/session/secrets/secret-filter.ts";
import { Terminal } from "../../src/terminal/terminal.ts";
import { fuzz, mutatedBytes, REFUSED } from "../support/fuzz.ts";
import { input, joined, output } from "../support/recordings.ts";

const cuts = fc.array(fc.nat(2 ** 16), { maxLength: 40, size: "max" });

function split(bytes, places) {
  const ends = [...new Set([...places.map((place) => place % (bytes.length + 1)), bytes.length])].sort((a, b) => a - b);
  return ends.map((end, i) => bytes.subarray(ends[i - 1] ?? 0, end)).filter((chunk) => chunk.length > 0);
}

const SEQUENCES = ["\x1b[31m", "\x1b[2;3H", "\x1b(B", "\x1b]0;", "\x07", "\x1b\\", "\x1bP", "\x1b[", "\x1b[6n", "│"];
const noise = mutatedBytes(["$ ls\r\n\x1b[1mé 漢 😀\x1b[0m Zq Zq7 Z\x1b[K\r\n"], SEQUENCES);
/** None of its characters is in the noise more than by chance. */
const secret = fc
  .array(fc.constantFrom(..."Zq7~§密🔑"), { minLength: 6, maxLength: 24 })
  .map((parts) => parts.join(""));
const gaps = fc.array(fc.constantFrom("", "", "", " ", "\r\n", "\x1b[1;4m", "│", "\x1b(B", "\b"), { minLength: 1 });
const echoOf = (text, between) => [...text].map((character, i) => character + between[i % between.length]).join("");

function masked(text, chunks) {
  const parts = [];
  const mask = new EchoMask((chunk) => parts.push(chunk));
  mask.addSecret(text, false);
  for (const chunk of chunks) mask.write(chunk);
  mask.flush();
  return Buffer.concat(parts);
}

fuzz("an echo is masked, the same however it is split", fc.tuple(secret, gaps, noise, noise, cuts), (given) => {
  const [text, between, before, after, places] = given;
  const stream = Buffer.concat([before, Buffer.from(`\n<${echoOf(text, between)}>`), after]);
  const whole = masked(text, [stream]);
  const stars = echoOf(text, between)
    .replace(/[密🔑]/gu, "**")
    .replace(/[Zq7~§]/g, "*");
  expect(whole.includes(`\n<${stars}>`)).toBe(true);
  expect(masked(text, split(stream, places)).equals(whole)).toBe(true);
});

fuzz("output with no secret in it passes unchanged", fc.tuple(noise, cuts), ([stream, places]) => {
  expect(masked("Zq7~§密Zq", split(stream, places)).equals(stream)).toBe(true);
});

/** A filter in front of an emulator. `stored()` ends it, and gives its events. */
function recording(lineSettings) {
  const terminal = new Terminal({ cols: 60, rows: 5 });
  const events = [];
  const filter = new SecretFilter((event) => events.push(event));
  const context = { frame: () => terminal.frame(), modes: () => terminal.modes, lineSettings };
  let timeMs = 0;
  return {
    type(bytes, afterMs) {
      timeMs += afterMs;
      filter.input(input(timeMs, bytes), context);
    },
    print(bytes, afterMs = 1) {
      timeMs += afterMs;
      filter.pass(output(timeMs, bytes));
      terminal.write(bytes);
    },
    stored() {
      filter.settle();
      return events;
    },
  };
}

const prompts = fc.constantFrom(
  { prompt: "Magic ", canonical: true, mask: "" },
  { prompt: "Password: ", canonical: false, mask: "" },
  { prompt: "Password: ", canonical: false, mask: "*" },
  { prompt: "Şifre: ", canonical: false, mask: "" },
  { prompt: "read> ", canonical: false, mask: "●" },
);

fuzz("a password is in no event, however keys and output are split", fc.tuple(prompts, secret, cuts, cuts), (given) => {
  const [{ prompt, canonical, mask }, text, keyCuts, outputCuts] = given;
  const session = recording(() => ({ echo: false, canonical }));
  session.print(prompt);
  const decoder = new TextDecoder();
  for (const keys of split(Buffer.from(text), keyCuts)) {
    session.type(keys, 200);
    const shown = mask.repeat([...decoder.decode(keys, { stream: true })].length);
    if (shown) session.print(shown);
  }
  session.type("\r", 200);
  for (const chunk of split(Buffer.from(`\r\n<${text}>`), outputCuts)) session.print(chunk);
  const events = session.stored();
  expect(joined(events, "input")).toBe("<secret>\r");
  expect(joined(events, "output")).toMatch(/\r\n<\*+>$/);
});

const keys = mutatedBytes(["ls\r", "a", "\x1b[200~a\x1b[201~", "\x1b[97;1:3u\x1b[<0;1;1M"], ["\r", "\x1b[", "\x03"]);
const answers = fc.oneof(noise, fc.constantFrom("\r\nPassword: ", "\r\nName: ", "*", "a", "ls"));
const turn = fc.record({
  keys,
  answer: fc.option(answers),
  ms: fc.nat(100),
  echo: fc.boolean(),
  canonical: fc.boolean(),
});

fuzz("any dialogue keeps its order, and loses no key but to a secret", fc.array(turn), (turns) => {
  let now = { echo: true, canonical: true };
  const session = recording(() => now);
  for (now of turns) {
    session.type(now.keys, now.ms);
    if (now.answer) session.print(now.answer, now.ms);
  }
  const events = session.stored();
  const times = events.map(({ timeMs }) => timeMs);
  expect(times).toEqual(times.toSorted((a, b) => a - b));
  if (events.some(({ kind }) => kind === "secret")) return REFUSED;
  const typed = events.flatMap(({ kind, bytes }) => (kind === "input" ? bytes : []));
  expect(Buffer.concat(typed).toString("latin1")).toBe(Buffer.concat(turns.map(({ keys }) => keys)).toString("latin1"));
});
