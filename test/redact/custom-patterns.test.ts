import { expect, test } from "vitest";
import { parseConfig } from "../../src/home/config-format.ts";
import { Redactor } from "../../src/redact/redactor.ts";

const compile = (pattern: string) => parseConfig(`[redaction]\npatterns = ['${pattern}']`, "config.toml").redaction;
const redact = (pattern: string, text: string) =>
  new Redactor(compile(pattern)).redact(text).replaceAll("[REDACTED:custom-pattern]", "#");
const nfd = (text: string) => text.normalize("NFD");

test.each([
  ["\\bÉmile\\b", "ask Émile, not Émiles", "ask #, not Émiles"],
  ["\\bRené\\b", nfd("é René é"), nfd("é # é")],
  ["Müller", nfd("Frau Müller."), "Frau #."],
  [nfd("Müller"), "Frau Müller.", "Frau #."],
  [nfd("Müller"), nfd("Frau Müller."), "Frau #."],
  ["M[üö]ller", nfd("Möller"), "#"],
  ["M.ller", nfd("Müller"), "#"],
  ["Müller", '"M\\u00fcller" \x1b[1mMu\u0308\x1b[0mller', '"#" \x1b[1m#\x1b[0m'],
  ["김민수", nfd("a 김민수 b"), "a # b"],
  ["(?i)\\bиван\\b", "это ИВАН.", "это #."],
  ["\\b田中\\b", "これは田中さん", "これは#さん"],
  ["[𠮷吉]田", "a𠮷田", "a#"],
  ["Dr\\. \\w+", "Dr. Jürgen said", "# said"],
  ["id\\-[\\w-.]+{x}", "id-zoë.k{x} ok", "# ok"],
  ["by [^\\W\\d]+", "by Åsa1", "#1"],
  ["Zo\\Bë", "Zoë", "#"],
  ["no\\.\\d+", "no.１２３", "#"],
  ["staff (?<secret>\\w+)", `staff Jürgens; ${nfd("Jürgens")}`, "staff #; #"],
  ["/Falcon/i", "the FALCON plan", "the # plan"],
  ["/\\bfalcon\\b/gi", "Falcon falcons", "# falcons"],
  ["/ACME-\\d+/", "ACME-12 and x/ACME-3/y", "# and x#y"],
  ["/srv/alice/", "/srv/alice/x srv/alice", "#x srv/alice"],
  ["/srv/gus", "/srv/gus srv", "# srv"],
  ["/alice/", "x/alice/y malice", "x#y malice"],
  ["\\bFalcon\\b", "éFalcon", "é#"],
])("%s on %j", (pattern, text, redacted) => {
  expect(redact(pattern, text)).toBe(redacted);
});

test.each(["\\pL+", "\\x{e9}", "a\\Kb", "C:\\Users", "[[:^alpha:]]", "[[:<:]]a", "a(?i)b", "(?P<x>a)", "\\351"])(
  "refuses %s",
  (pattern) => {
    expect(() => compile(pattern)).toThrow(/pattern 1 of redaction.patterns is invalid: \S/);
  },
);

test("hides the same in composed and decomposed text", () => {
  let seed = 7;
  const pick = (items: string[]) => {
    seed = (seed * 48271) % 2147483647;
    return items[seed % items.length];
  };
  for (let round = 0; round < 200; round++) {
    const text = Array.from({ length: 12 }, () => pick(["Zoë", "ệ", "한", " ", " ", "a", "😀", "\n"])).join("");
    expect(redact("Zoë[ệ한😀]", nfd(text)).normalize()).toBe(redact("Zoë[ệ한😀]", text));
  }
});
