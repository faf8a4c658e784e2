import { expect, test } from "vitest";
import { Redactor } from "../../src/redact/redactor.ts";
import { ASCII_TRANSLATIONS, PASSWORD_TRANSLATIONS } from "../../src/redact/secret-words.ts";
import { asksForSecret } from "../../src/session/secrets/secret-prompt.ts";
import { Terminal } from "../../src/terminal/terminal.ts";

test.each(PASSWORD_TRANSLATIONS)("the recorder and redaction both know $word", ({ word }) => {
  const prompt = `${word.replace(/^./, (letter) => letter.toUpperCase())}: `;
  const terminal = new Terminal({ cols: 40, rows: 3 });
  terminal.write(prompt);
  expect(asksForSecret(terminal.frame())).toBe(true);
  expect(new Redactor().redact(`${prompt}${"tulip"}2041`)).toBe(`${prompt}[REDACTED:password]`);
});

test.each(ASCII_TRANSLATIONS)("a variable named %s holds a password", (word) => {
  const name = `DB_${word.toUpperCase()}`;
  expect(new Redactor().redact(`${name}=tulip`)).toBe(`${name}=[REDACTED:password]`);
});
