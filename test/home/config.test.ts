import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import fc from "fast-check";
import { beforeEach, expect, test } from "vitest";
import { chooseDefaultServer, configPath, ensureDeviceToken, readConfig, saveToken } from "../../src/home/config.ts";
import { run } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";

const FIXTURE = readFileSync("test/fixtures/config-v1.toml", "utf8");
const write = (text) => writeFileSync(configPath(), text);
const read = () => readFileSync(configPath(), "utf8");

beforeEach(() => {
  process.env.TREC_HOME = scratch();
});

test.each([
  { form: "as written", text: FIXTURE },
  { form: "with a BOM and CRLF", text: `\uFEFF${FIXTURE.replaceAll("\n", "\r\n")}` },
])("reads version 1 $form", ({ text }) => {
  write(text);
  expect(readConfig()).toMatchObject({
    deviceToken: "device",
    server: "https://trec.example.com",
    tokens: new Map([["https://trec.example.com", "team"]]),
    redaction: { patterns: [/ACME-\d{8}/m, /project falcon/im], allow: ["not-a-secret"] },
  });
});

test("reading creates nothing, and the first token makes an owner-only file", () => {
  process.env.TREC_HOME = join(scratch(), "new");
  expect(readConfig().deviceToken).toBeUndefined();
  expect(existsSync(process.env.TREC_HOME)).toBe(false);
  const token = ensureDeviceToken();
  expect(token).toMatch(/^trec_[0-9a-f]{48}$/);
  expect(ensureDeviceToken()).toBe(token);
  expect(statSync(configPath()).mode & 0o777).toBe(0o600);
  expect(statSync(process.env.TREC_HOME).mode & 0o777).toBe(0o700);
  expect(readdirSync(process.env.TREC_HOME)).toEqual(["config.toml"]);
});

test.each([
  ["# mine\nversion = 1 # one\n\n# next\n[tokens]\n", "# mine\nversion = 1 # one\nENTRY\n\n# next\n[tokens]\n"],
  ["\uFEFF# mine\r\n[tokens]\r\n", "\uFEFFENTRY\r\n# mine\r\n[tokens]\r\n"],
  ["[redaction]\nallow = [\n  'a', # why\n]", "ENTRY\n[redaction]\nallow = [\n  'a', # why\n]"],
])("adds the device token to %j", (before, after) => {
  write(before);
  const token = ensureDeviceToken();
  expect(read()).toBe(after.replace("ENTRY", `device_token = "${token}"`));
});

test.each([
  ["version = 1", 'version = 1\n\n[tokens]\n"https://a.test" = "new"\n'],
  ["[tokens] # mine\n\n[redaction]\n", '[tokens] # mine\n"https://a.test" = "new"\n\n[redaction]\n'],
  ["[tokens]\n'https://A.test:443/'  = 'old' # work\n", "[tokens]\n'https://A.test:443/'  = \"new\" # work\n"],
  ['tokens."http://b.test" = "b"\n', 'tokens."http://b.test" = "b"\ntokens."https://a.test" = "new"\n'],
  ['tokens = { "http://b.test" = "b" }', 'tokens = { "https://a.test" = "new", "http://b.test" = "b" }'],
])("saves a token in %j", (before, after) => {
  write(before);
  saveToken("https://a.test/some/path", "new");
  expect(read()).toBe(after);
  expect(readConfig().tokens.get("https://a.test")).toBe("new");
});

test.each([
  ['device_token = "hush', /not valid TOML at line 1/],
  ["version = 2\nfuture = 1", /has version 2/],
  ["[redact]", /"redact" is not a setting/],
  ["[redaction]\npattern = ['hush']", /"pattern" is not a setting of redaction/],
  ["[redaction]\npatterns = 'hush'", /must be a list/],
  ["[redaction]\npatterns = ['a', 'hush(']", /pattern 2 .* Unterminated group/],
  ['[redaction]\npatterns = ["\\bhush"]', /backspace/],
  ["[redaction]\npatterns = ['hush[[:digit:]]']", /POSIX/],
  ["[redaction]\npatterns = ['hush\\z']", /not supported/],
  ["server = 'localhost:7457'", /server must be an http/],
  ["[tokens]\n'https://a.test' = 'hush hush'", /token for https:\/\/a.test must be/],
])("refuses %j, leaves it alone and does not quote it", (text, message) => {
  write(text);
  expect(ensureDeviceToken).toThrow(message);
  expect(ensureDeviceToken).not.toThrow(/hush/);
  expect(read()).toBe(text);
});

test("a token is saved in any layout, and all else in the file stays", () => {
  const decoys = ["", '# "https://a.test" = "old" {\n', "# [tokens]\n"];
  const lists = [
    "['a']",
    `[\n  "server = 'x' }", # ]\n  '''\n[tokens]\n"https://a.test" = "x"''',\n]`,
    '["""a\\"""""]',
  ];
  const entries = fc.shuffledSubarray([
    `"https://a.test" = """old"""`,
    `'http://b.test'='#b'`,
    `"http://\\u0063.test" = "}"`,
  ]);
  const style = fc.constantFrom("section", "dotted", "inline");
  const table = (name, lines, form) => {
    if (form === "inline") return `${name} = { ${lines.join(", ")} } # note\n`;
    if (form === "dotted") return lines.map((line) => `${name} . ${line} # note\n`).join("");
    return `  [ "${name}" ] # note\n${lines.map((line) => `${line}\n`).join("")}`;
  };
  const layouts = fc.tuple(fc.constantFrom(...decoys), fc.constantFrom(...lists), entries, style, style, fc.boolean());
  const property = fc.property(layouts, ([decoy, list, tokens, tokensStyle, redactionStyle, isWindows]) => {
    const tables = [table("tokens", tokens, tokensStyle), table("redaction", [`allow = ${list}`], redactionStyle)];
    const text = decoy + (tokensStyle === "section" ? tables.toReversed() : tables).join(decoy);
    const before = isWindows ? `\uFEFF${text.replaceAll("\n", "\r\n")}` : text;
    write(before);
    const old = readConfig();
    saveToken("https://a.test", "$&new");
    chooseDefaultServer("https://a.test");
    const saved = new Map([...old.tokens, ["https://a.test", "$&new"]]);
    expect(readConfig()).toMatchObject({ server: "https://a.test", tokens: saved, redaction: old.redaction });
    expect(read().match(/#.*/g)?.length).toBe(before.match(/#.*/g)?.length);
    expect(/[^\r]\n/.test(read())).toBe(!isWindows);
  });
  fc.assert(property, { numRuns: 200 });
});

test("changes the default server, and nothing else", () => {
  write(FIXTURE);
  chooseDefaultServer("https://b.test/trec");
  expect(read()).toBe(FIXTURE.replace('server = "https://trec.example.com"', 'server = "https://b.test/trec"'));
});

test("refuses a file that is not UTF-8, whose patterns would never match", () => {
  write(Buffer.from("[redaction]\npatterns = ['Müller']", "latin1"));
  expect(readConfig).toThrow("it is not UTF-8 text");
});

test("a file that cannot be reached is an error, as its patterns would go unused", () => {
  symlinkSync(configPath(), configPath());
  expect(readConfig).toThrow("it is a link that cannot be followed");
});

test("racing processes agree on the device token and lose no write, past a dead process's lock", async () => {
  const script = join(scratch(), "race.cjs");
  const contents = `import * as config from "./src/home/config.ts";
    console.log(config.ensureDeviceToken());
    for (let i = 0; i < 5; i++) config.saveToken("http://host" + process.argv[2] + ":" + (1000 + i), "t");`;
  buildSync({ stdin: { contents, resolveDir: "." }, bundle: true, platform: "node", outfile: script });
  mkdirSync(`${configPath()}.lock`);
  utimesSync(`${configPath()}.lock`, 0, 0);
  const outcomes = await Promise.all([..."abcdef"].map((name) => run([process.execPath, script, name])));
  expect(outcomes.map(({ stdout }) => stdout.trim())).toEqual(Array(6).fill(readConfig().deviceToken));
  expect(readConfig().tokens.size).toBe(30);
});
