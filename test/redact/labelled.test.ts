import { expect, test } from "vitest";
import { Redactor } from "../../src/redact/redactor.ts";
import { HARMLESS, OPAQUE, SECRETS } from "./labelled.ts";
import { leaks } from "./made-up.ts";

const FORMS = {
  "as it is": (text) => text,
  "in JSON": (text) => JSON.stringify({ output: text }),
  "in a long JSON string": (text) => JSON.stringify({ output: `${'é\u0001"\n'.repeat(100)}${text}` }),
  "in JSON in JSON": (text) => JSON.stringify([JSON.stringify({ output: text })]),
  "in colour": (text) => text.replace(/[^\n]{5}/gu, "\x1b[1;31m$&\x1b[0m\x1b[K"),
};

test.each(Object.entries(FORMS))("the labelled set has no misses and no false alarms %s", (form, wrap) => {
  const misses = SECRETS.flatMap(([template, secret]) => {
    const redacted = new Redactor().redact(wrap(template.split("§").join(secret)));
    return leaks(redacted.replace(/\x1b\[[\d;]*[mK]/g, ""), secret) ? [redacted] : [];
  });
  const falseAlarms = HARMLESS.flatMap((text) => {
    const redacted = new Redactor().redact(wrap(text));
    return redacted === wrap(text) ? [] : [`${text} -> ${redacted}`];
  });
  console.log(
    `${form}: ${misses.length} of ${SECRETS.length} missed, ${falseAlarms.length} of ${HARMLESS.length} false alarms`,
  );
  expect({ misses, falseAlarms }).toEqual({ misses: [], falseAlarms: [] });
});

test.each(Object.entries(FORMS))("redacting the labelled set again changes nothing %s", (_form, wrap) => {
  const once = SECRETS.map(([template, secret]) => new Redactor().redact(wrap(template.split("§").join(secret))));
  expect(once.map((text) => new Redactor().redact(text))).toEqual(once);
});

test.each(OPAQUE)("only the random part of %j is hidden", (text) => {
  const matches = new Redactor().find(text);
  expect(new Set(matches.map(({ rule }) => rule))).toEqual(new Set(["random"]));
  for (const { start, end } of matches) expect(text.slice(start, end)).toMatch(/^(?![a-z]{4,}[_-])[A-Za-z\d-]{16,}$/);
});
