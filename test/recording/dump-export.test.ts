import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { openRecording } from "../../src/recording/open.ts";
import { run, TREC, trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";
import { inTerminal } from "../support/recorded-session.ts";
import { output, readEvents, scratchFile, writeRecording } from "../support/recordings.ts";

const FIXTURE = resolve("test/fixtures/recordings/v1.trec");

async function exported(file: string, ...flags: string[]): Promise<string> {
  const out = join(scratch(), "new", "out.cast");
  expect(await trec(["export", file, "--out", out, ...flags])).toMatchObject({ status: 0, stdout: `${out}\n` });
  return out;
}

function damaged(): string {
  const bytes = readFileSync(writeRecording([output(0, "good"), output(1000, "spoilt")]));
  bytes[bytes.indexOf("spoilt")] ^= 1;
  return scratchFile("damaged.trec", bytes);
}

test("dump lists the header and each event", async () => {
  const { stdout } = await trec(["dump", FIXTURE, "--payload-limit", "5"]);
  expect(stdout).toContain('format: "trec"\ncols: 40\nrows: 10\ncommand: ["/bin/bash"]\n');
  expect(stdout).toContain('    0.700000 input  user 6 B "login"… 6c6f67696e…\n');
  expect(stdout).toContain("    1.500000 secret step TREC_SECRET_1\n");
  expect(stdout).toContain("    2.000000 resize 90x20\n");
  expect((await trec(["dump", FIXTURE, "--no-hex"])).stdout).toContain(' 6 B "login\\r"\n');
});

test.each([
  {
    name: "hostile text",
    events: [output(0.001, '\x1b]52;\x9b\x7f\u2028\ufeff": #\\\0'), { timeMs: 1, kind: "marker", name: "no" }],
  },
  { name: "no events", events: [] },
])("JSON and YAML agree on $name, and hold no control character", async ({ events }) => {
  const file = writeRecording(events, { command: ["a: b", "\x1b"] });
  const [json, yaml, text] = await Promise.all(
    ["json", "yaml", "text"].map((f) => trec(["dump", file, "--format", f])),
  );
  const value = JSON.parse(json.stdout);
  expect(value.events.map((event) => event.hex)).toEqual(events.map((event) => event.bytes?.toString("hex")));
  expect(parse(yaml.stdout)).toEqual(value);
  expect(json.stdout + yaml.stdout + text.stdout).not.toMatch(/[\0-\t\v-\x1f\x7f-\x9f]/);
});

test("dump reads a pipe, and ends quietly when its own is closed", async () => {
  const file = writeRecording(Array.from({ length: 20_000 }, (_, i) => output(i / 100, "some output")));
  const outcome = await run([
    "sh",
    "-c",
    'cat "$2" | "$0" "$1" dump /dev/stdin | head -n 1',
    process.execPath,
    TREC,
    file,
  ]);
  expect(outcome).toMatchObject({ stdout: 'format: "trec"\n', stderr: "" });
});

test("a recording 30 times as long takes about the same memory", async () => {
  const probe = scratchFile("probe.cjs", 'process.on("exit", () => console.error(process.resourceUsage().maxRSS));');
  const peakKilobytes = async (count: number) => {
    const bytes = Buffer.alloc(50_000, "x");
    const file = writeRecording(Array.from({ length: count }, (_, timeMs) => ({ timeMs, kind: "output", bytes })));
    return Number((await run([process.execPath, "-r", probe, TREC, "dump", file, "--payload-limit", "1"])).stderr);
  };
  expect((await peakKilobytes(6000)) - (await peakKilobytes(200))).toBeLessThan(25_000);
});

test("damage is reported after what precedes it, and nothing half-made is left", async () => {
  const file = damaged();
  const text = await trec(["dump", file]);
  expect(text).toMatchObject({ status: 2, stdout: expect.stringContaining('"good"') });
  expect(text.stderr).toMatch(/damaged from byte \d+, 0\.000 s in/);
  expect(JSON.parse((await trec(["dump", file, "--json"])).stdout).error.code).toBe("damaged_recording");
  expect((await trec(["export", file, "--out", `${file}.cast`])).status).toBe(2);
  expect(existsSync(`${file}.cast`)).toBe(false);
});

test.each(["2", "3"])("a v%s cast has the resize, and nothing about who recorded it", async (version) => {
  const out = await exported(FIXTURE, "--cast-version", version);
  expect(openRecording(out).format).toBe(`asciicast-v${version}`);
  expect(readFileSync(out, "utf8")).toContain('"r", "90x20"]');
  expect(readFileSync(out, "utf8")).not.toMatch(/recorder|workstation|project|MODE/);
  expect(statSync(out).mode & 0o777).toBe(0o600);
});

test.each([
  { command: ["vim", "it's here"], expected: "vim 'it'\\''s here'" },
  { command: ["/srv/shop/run"], expected: undefined },
  { command: ["curl", "-H", `Authorization: Bearer ${["k9Xw", "2LmQ7", "vRt5Zp0aB3"].join("")}`], expected: undefined },
])("the command $command.0 is exported as $expected", async ({ command, expected }) => {
  const out = await exported(writeRecording([], { command, cwd: "/srv/shop" }));
  expect(JSON.parse(readFileSync(out, "utf8")).command).toBe(expected);
});

test("--from takes a marker, and --to a time", async () => {
  const events = readEvents(await exported(FIXTURE, "--from", "inside", "--to", "3.5s", "--speed", "2"));
  expect(events.find((event) => event.kind === "marker")?.timeMs).toBe(0);
  expect(events.at(-1)?.timeMs).toBe(500);
});

test.each([
  { flags: ["--out", "x.docx"], message: "Cannot tell a format" },
  { flags: ["--out", "x.cast", "--from", "insid"], message: 'Did you mean "inside"?' },
  { flags: ["--out", "x.cast", "--from", "1500"], message: "ends at 4.000 s" },
  { flags: ["--out", "x.cast", "--from", "2", "--to", "1"], message: "comes before the start" },
])("export refuses $flags", async ({ flags, message }) => {
  const outcome = await trec(["export", FIXTURE, ...flags], { cwd: scratch() });
  expect(outcome).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test("export will not replace its source", async () => {
  const cast = await exported(FIXTURE);
  expect((await trec(["export", cast, "--out", cast, "--to", "1"])).stderr).toContain("is an input");
});

test.skipIf(lacks("asciinema"))("asciinema plays the export", async () => {
  const player = await inTerminal(["asciinema", "play", await exported(FIXTURE, "--speed", "20")]);
  expect(await player.exited()).toBe(0);
  expect(player.text()).toContain("$ login\nPassword: \ufffdé");
});
