/** Shared code must not name a harness's hook events, variables or payload fields, nor import from its folder. */

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { HARNESS_NAMES } from "../../src/agents/harness-names.ts";
import { HARNESSES } from "../../src/agents/harnesses/all.ts";
import { filesBelow } from "../../src/files/folders.ts";

const FOLDER = "src/agents/harnesses/";
const sources = filesBelow("src", 10).map((path) => ({ path, text: readFileSync(path, "utf8") }));
const ownText = (names: RegExp) =>
  sources.flatMap(({ path, text }) => (path.startsWith(FOLDER) && names.test(path) ? text : [])).join("\n");
const matches = (text: string, pattern: RegExp) => Array.from(text.matchAll(pattern), (match) => match[1]);

const events = Object.values(HARNESSES).flatMap(({ installer }) => installer?.events ?? []);
const ENVIRONMENT_VARIABLE = /(?:"|env\.)(?!TREC_)([A-Z]+(?:_[A-Z]+)+)\b/g;
const PAYLOAD_FIELD = /(?:payload\.|Field: ")([a-z]+(?:_[a-z]+)+)\b/g;
const META_KEY = /meta\["(.+?)"\]/g;

/** Collected from the harnesses' own code, so a new harness is checked without an edit here. */
const WORDS = [
  // An event that is an ordinary word, such as Stop, counts only as a string.
  ...events.map((event) => (/.[A-Z]/.test(event) ? event : `"${event}"`)),
  ...matches(ownText(/./), ENVIRONMENT_VARIABLE),
  ...matches(ownText(/(hooks|identity|caller)\.ts$/), PAYLOAD_FIELD),
  ...matches(ownText(/caller\.ts$/), META_KEY),
  ...HARNESS_NAMES.map((name) => `harnesses/${name}`),
];

/** Other formats that happen to have a field of the same name: ATIF, and the content blocks of a model's API. */
const SAME_NAME = { "src/viewer/export/atif.ts": ["session_id"], "src/agents/import/fields.ts": ["tool_name"] };
const HELP_TEXT = /\bhelp: "[^"\n]*"|\bexamples: \[[\s\S]*?\],$/gm;

function wordsIn(text: string): string[] {
  const code = text.replace(HELP_TEXT, "");
  return [...new Set(WORDS)].filter((word) => new RegExp(`(?<!\\w)${word}(?!\\w)`).test(code));
}

test.each(["PreToolUse", '"Stop"', "CODEX_HOME", "CODEX_SANDBOX", "tool_use_id", "session_id", "claudecode/toolUseId"])(
  "the check finds %s",
  (word) => expect(wordsIn(`({ help: "Text",\n value: ${word}, other: "x" })`)).toEqual([word]),
);

test("no shared file names what is particular to a harness", () => {
  const found = sources
    .filter(({ path }) => !path.startsWith(FOLDER))
    .flatMap(({ path, text }) =>
      wordsIn(text).flatMap((word) => (SAME_NAME[path]?.includes(word) ? [] : `${path}: ${word}`)),
    );
  expect(found).toEqual([]);
});
