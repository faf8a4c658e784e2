import fc from "fast-check";
import { expect } from "vitest";
import { printsCredential, printsEnvAmongOutput, printsSecretFile } from "../../src/publish/redact/secret-commands.ts";
import { Redactor, type TextContext } from "../../src/redact/redactor.ts";
import { HOSTILE } from "../redact/hostile.ts";
import { HARMLESS, SECRETS } from "../redact/labelled.ts";
import { base64, draw, githubToken, leaks } from "../redact/made-up.ts";
import { fuzz, mutatedBytes } from "../support/fuzz.ts";

const LINES = [...HARMLESS, ...SECRETS.map(([template, secret]) => template.split("§").join(secret))];
const OPTIONS = { homes: ["/home/person"] };
const redact = (text: string) => new Redactor(OPTIONS).redact(text);
const mutated = mutatedBytes(LINES, HOSTILE).map(String);
const noise = fc
  .array(fc.oneof(fc.constantFrom(...HOSTILE, ...LINES), mutated, fc.string({ unit: "binary", maxLength: 4 })))
  .map((pieces) => pieces.join(""));
const settings = fc.constantFrom<TextContext>(
  {},
  { name: "password" },
  { name: "token" },
  { hasCredential: true },
  { secretFile: "diff" },
  { secretFile: "among-output" },
);
const key = githubToken();

fuzz("in any company a key is hidden, and ranges are in order", fc.tuple(noise, noise, settings), (input) => {
  const [before, after, setting] = input;
  const text = `${before} ${key} ${after}`;
  const redactor = new Redactor(OPTIONS);
  const bounds = redactor.find(text, redactor.scan(text, setting)).flatMap(({ start, end }) => [start, end]);
  expect([0, ...bounds, text.length]).toEqual([0, ...bounds, text.length].toSorted((a, b) => a - b));
  expect(leaks(redact(text), key)).toBe(false);
  expect(leaks(redact(JSON.stringify([before, `${"line\n".repeat(100)}${text}`])), key)).toBe(false);
});

const ENCODINGS = [
  (text: string) => JSON.stringify({ text }),
  (text: string) => `\n${base64(text).replace(/.{64}/g, "$&\n")}\n`,
  (text: string) => text.replace(/.{7}/g, "$&\x1b[1m"),
  encodeURIComponent,
];
const values = fc.constantFrom(draw(24), "moonflower", `${draw(8)}"${draw(8)}`, `${draw(8)}/${draw(8)}`);

fuzz(
  "a value once found is hidden under any two encodings",
  fc.tuple(values, fc.nat(70), fc.array(fc.constantFrom(...ENCODINGS), { maxLength: 2 })),
  ([secret, indent, encodings]) => {
    const text = encodings.reduce(
      (inner, encode) => encode(inner),
      `it was${" ".repeat(indent)}\n${secret}\nyesterday`,
    );
    expect(new Redactor({ secrets: [secret] }).redact(text)).toContain("[REDACTED:secret]");
  },
);

const documentOf = (lines: string[]) =>
  fc
    .tuple(fc.array(fc.constantFrom(...lines)), fc.boolean())
    .map(([chosen, asJson]) => (asJson ? JSON.stringify({ text: chosen.join("\n\n.\n") }) : chosen.join("\n\n.\n")));

fuzz("text without secrets is unchanged", documentOf(HARMLESS), (text) => expect(redact(text)).toBe(text));

fuzz("a second redaction changes nothing", documentOf(LINES), (text) => {
  const once = redact(text);
  expect(redact(once)).toBe(once);
});

/** One stretch is repeated to 300 KB. In the long run, a rule that is not linear on it passes the limit on time. */
const pumped = fc
  .tuple(fc.oneof(mutated, fc.constantFrom(...LINES, ...HOSTILE)), fc.nat(), fc.integer({ min: 1, max: 24 }))
  .map(([text, place, length]) => {
    const at = place % (text.length + 1);
    const unit = text.slice(at, at + length) || " ";
    return text.slice(0, at) + unit.repeat(300_000 / unit.length) + text.slice(at);
  });

fuzz(
  "repeated text takes linear time",
  fc.noShrink(fc.tuple(pumped, settings)),
  ([text, setting]) => {
    const redactor = new Redactor(OPTIONS);
    expect(redactor.find(text, redactor.scan(text, setting)).at(-1)?.end ?? 0).toBeLessThanOrEqual(text.length);
    for (const prints of [printsSecretFile, printsEnvAmongOutput, printsCredential]) prints(text);
  },
  10,
);
