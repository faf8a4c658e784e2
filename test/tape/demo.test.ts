import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { GifReader } from "omggif";
import { expect, test } from "vitest";
import { trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";
import { joined, readEvents } from "../support/recordings.ts";

const SMALL = "Set Columns 30\nSet Rows 5\nSet Padding 4\nSet FontSize 12\n";

async function play(tape: string, ...flags: string[]) {
  const cwd = scratch();
  writeFileSync(join(cwd, "a.tape"), tape);
  const outcome = await trec(["tape", "a.tape", ...flags], { cwd, env: { TAPE_WORD: "s3same" } });
  return { ...outcome, cwd, read: (name: string) => readFileSync(join(cwd, name)) };
}

function delaysOf(gif: Buffer): number[] {
  const reader = new GifReader(gif);
  return Array.from({ length: reader.numFrames() }, (_, i) => 10 * reader.frameInfo(i).delay);
}

test("typing is even, a pause costs no time, and two runs give the same bytes", async () => {
  const names = ["a.gif", "a.svg", "a.cast", "a.html", "a.apng"];
  const tape = `${SMALL}${names.map((name) => `Output ${name}\n`).join("")}Set CursorBlink false\nPause 1\nType@100ms "seq 2" Enter\nPause 10m`;
  const [one, two] = await Promise.all([play(tape), play(tape)]);
  expect(delaysOf(one.read("a.gif"))).toEqual([1000, 100, 100, 100, 100, 100, 600_050]);
  for (const name of names) expect(one.read(name).equals(two.read(name)), name).toBe(true);
});

test.each([
  ["", [600, 600, 600, 200]],
  ["Set PlaybackSpeed 2\n", [600, 400]],
  ["Set LoopOffset 25%\n", [100, 600, 600, 200, 500]],
])("with %j the cursor blinks for %j ms", async (setting, delays) => {
  const { read } = await play(`${SMALL}${setting}Output a.gif\nPause 2`);
  expect(delaysOf(read("a.gif"))).toEqual(delays);
});

test("--fast ends a Sleep at the prompt, and the demo keeps its length", async () => {
  const { read } = await play(
    `${SMALL}Output a.cast\nType@0 "sleep 0.3; echo up" Enter\nSleep 50m`,
    "--fast",
    "--out",
    "b.gif",
    "--out",
    "b.txt",
  );
  expect(delaysOf(read("b.gif")).reduce((a, b) => a + b)).toBeGreaterThanOrEqual(3_000_000);
  expect(read("b.txt").toString()).toContain("\nup\n>\n");
});

test("hidden input is in no output", async () => {
  const outputs = "Output a.cast\nOutput a.trec\nOutput a.txt\n";
  const { cwd, read } = await play(
    `${SMALL}${outputs}Hide\nType "w=shown; : private; clear" Enter\nShow\nType "echo $w" Enter\nHide\nType "private"`,
  );
  for (const name of ["a.cast", "a.trec"]) {
    const events = readEvents(join(cwd, name));
    expect(joined(events, "output") + joined(events, "input")).toMatch(/^(?!.*private).*shown/s);
  }
  expect(read("a.txt").toString()).toMatch(/^(?!.*private).*shown/s);
});

test("ScrollUp shows the scrollback until the next key", async () => {
  const { cwd } = await play(`${SMALL}Output a.trec\nType "seq 20" Enter\nScrollUp 4\nMark up\nPause 1\nType "x"`);
  const screen = async (...flags: string[]) => {
    await trec(["export", "a.trec", "--out", "s.txt", ...flags], { cwd });
    return readFileSync(join(cwd, "s.txt"), "utf8");
  };
  expect([await screen("--at", "up"), await screen()]).toEqual(["13\n14\n15\n16\n17\n", "17\n18\n19\n20\n> x\n"]);
});

test("a failed wait shows the screen, exits with 1 and writes nothing", async () => {
  const { cwd, status, stderr } = await play(
    `${SMALL}Output a.gif\nType "echo one" Enter\nScreenshot s.png\nWait+Screen@100ms /two/`,
  );
  expect([status, readdirSync(cwd)]).toEqual([1, ["a.tape"]]);
  expect(stderr).toMatch(/a\.tape:8: Wait\+Screen@100ms \/two\/: .*│ one/s);
});

test("--check runs nothing, and reports what a run would refuse", async () => {
  const good = await play('Setup "touch ran"\nSet FontFamily "No Such Font"', "--check");
  expect([good.status, good.stdout, readdirSync(good.cwd)]).toEqual([0, "ok a.tape\n", ["a.tape"]]);
  expect(good.stderr).toContain("JetBrains Mono is used in its place");
  for (const bad of ["Entr", "Set Theme nosuch", "Output a.bmp", "Set Width 100"])
    expect((await play(bad, "--check")).status, bad).toBe(2);
});

test("the frozen tape writes its outputs, in its size", async () => {
  const { status, read } = await play(readFileSync(new URL("../fixtures/tapes/v1.tape", import.meta.url), "utf8"));
  const { width, height } = new GifReader(read("out/demo.gif"));
  expect([status, width, height, read("out/still.png").readUInt32BE(16)]).toEqual([0, 1800, 800, 1800]);
});

test("several tapes run at once, and one that fails does not stop the others", async () => {
  const cwd = scratch();
  for (const [own, other] of ["ab", "ba"])
    writeFileSync(
      join(cwd, `${own}.tape`),
      `${SMALL}Output ${own}.gif\nType@0 "touch ${own}; until [ -e ${other} ]; do sleep 0.05; done" Enter\nWait`,
    );
  writeFileSync(join(cwd, "c.tape"), 'Output c.gif\nExpect@10ms "never"');
  expect(await trec(["tape", "a.tape", "c.tape", "b.tape"], { cwd })).toMatchObject({
    status: 1,
    stdout: "a.gif\nb.gif\n",
  });
  expect(existsSync(join(cwd, "c.gif"))).toBe(false);
});

test.skipIf(lacks("zsh", "fish", "vim", "less"))("tapes end on the screens that VHS gave, at its sizes", async () => {
  const cwd = scratch();
  cpSync(new URL("../fixtures/tapes/vhs", import.meta.url), cwd, { recursive: true });
  const expected = JSON.parse(readFileSync(join(cwd, "expected.json"), "utf8"));
  const names = Object.keys(expected);
  expect((await trec(["tape", ...names.map((name) => `${name}.tape`)], { cwd })).status).toBe(0);
  const resultOf = (name: string) => {
    const { width, height } = new GifReader(readFileSync(join(cwd, `${name}.gif`)));
    const screens = readFileSync(join(cwd, `${name}.txt`), "utf8").split(`${"─".repeat(80)}\n`);
    return { size: `${width}x${height}`, screens: screens.length - 1, last: screens.at(-2) };
  };
  expect(Object.fromEntries(names.map((name) => [name, resultOf(name)]))).toEqual(expected);
});

test("ScrollUp stops short of hidden rows", async () => {
  const { read } = await play(`${SMALL}Output a.txt\nHide\nType "echo private; seq 9" Enter\nWait\nShow\nScrollUp 20`);
  expect(read("a.txt").toString()).toMatch(/^(?!.*private).*9/s);
});

test("--check lists a bad theme, backdrop and file name with the other errors, each at its place", async () => {
  const tape = 'Set Theme "Nope"\nSet MarginFill gone.png\nOutput a.xyz\nTpye "a"\nScreenshot b.gif';
  const { status, stderr } = await play(tape, "--check");
  expect([status, stderr.match(/a\.tape:\d+:\d+/g)]).toEqual([
    2,
    ["a.tape:1:11", "a.tape:2:16", "a.tape:3:8", "a.tape:4:1", "a.tape:5:12"],
  ]);
});

test("no output replaces the tape's backdrop", async () => {
  const { cwd, read } = await play(`${SMALL}Screenshot bg.png`);
  const before = read("bg.png");
  writeFileSync(join(cwd, "b.tape"), `${SMALL}Set Margin 9\nSet MarginFill "bg.png"\nScreenshot bg.png`);
  const { status, stderr } = await trec(["tape", "b.tape", "--force"], { cwd });
  expect([status, read("bg.png").equals(before)]).toEqual([2, true]);
  expect(stderr).toContain("bg.png is an input");
});

test("a prompt that follows many short programs is stamped with the key that asked for it", async () => {
  const script = "for i in $(seq 150); do /bin/true; done; read -p 'name? '";
  const { read } = await play(`${SMALL}Output a.cast\nType@0 \`${script}\`\nEnter\nSleep 100ms`);
  expect(read("a.cast").toString()).toMatch(/^\[0(?:\.0+)?, ?"o",.*name\? "\]$/m);
});
