/** Panes and marks in real programs, through the command line. */

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { closeSessionsAfterEach, json, launchScript, ok } from "../support/named.ts";
import { lacks } from "../support/programs.ts";

closeSessionsAfterEach();

const PATIENT = ["--timeout-ms", "30000"];

function folderWith(files: Record<string, string>): string {
  const folder = scratch();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

const start = (cwd: string, ...command: string[]) =>
  ok(
    "launch",
    "-n",
    "s",
    "--cols",
    "120",
    "--rows",
    "36",
    "--cwd",
    cwd,
    "--",
    "env",
    "-u",
    "NO_COLOR",
    "LC_ALL=C.UTF-8",
    ...command,
  );
const send = (...steps: string[]) => ok("send", "s", ...steps, ...PATIENT);
const wait = (...words: string[]) => ok("wait", "s", ...words, ...PATIENT);
const pane = (title: string) => ok("show", "s", "--pane", title, "--deadline-ms", "500");

/** The highlighted texts, read again until the program has drawn what is expected. */
const marks = (...flags: string[]) =>
  expect.poll(
    async () => (await json("show", "s", "--marks", "--deadline-ms", "500", ...flags)).marks.map(({ text }) => text),
    { timeout: 20_000 },
  );

test.skipIf(lacks("lazygit", "git"))("lazygit: a click in a pane, and a pop-up over it", async () => {
  const folder = folderWith({ "a.txt": "one\n", "b.txt": "one\n" });
  const git = "git init -q && git add . && git -c user.name=n -c user.email=n@example.com commit -qm 'add b.txt'";
  execFileSync("sh", ["-c", `${git} && echo more | tee -a a.txt b.txt`], { cwd: folder });
  const config = folderWith({
    "config.yml": "disableStartupPopups: true\nupdate: {method: never}\ngit: {autoFetch: false}\n",
  });
  await start(folder, "lazygit", "--use-config-dir", config);
  await wait("add b.txt", "--pane", "Commits");
  await send("click-text:b.txt", "--pane", "Files");
  await marks("--pane", "Files").toEqual(["M b.txt"]);
  await send("text:?");
  await wait("Stage", "--pane", "Keybindings");
  expect(await pane("Files")).not.toMatch(/Stage|[│╭]/);
  await send("escape");
  await wait("--pane", "Keybindings", "--gone");
});

test.skipIf(lacks("btop"))("btop: titles between brackets, sections and a nested box", async () => {
  await start(scratch(), "btop");
  await wait("Pid:", "--pane", "proc");
  await wait("Available:", "--pane", "mem");
  await wait("Total:", "--pane", "download");
  expect((await json("show", "s", "--pane", "cpu", "--deadline-ms", "0")).region).toMatchObject({
    x: 1,
    y: 1,
    width: 118,
  });
  expect(await pane("mem")).not.toContain("Pid:");
});

test.skipIf(lacks("mc"))("mc: two panels, and a dialog with its buttons", async () => {
  const folder = scratch();
  for (const side of ["left", "right"]) {
    mkdirSync(join(folder, side));
    writeFileSync(join(folder, side, "same.txt"), "");
  }
  await start(folder, "mc", "-u", "left", "right");
  await wait("same.txt", "--pane", "right");
  await send("down");
  await marks("--pane", "left").toEqual([expect.stringMatching(/^same\.txt/)]);
  await send("f5");
  await wait("Cancel", "--pane", "Copy");
  // The click closes the pane, so the whole screen is shown.
  expect(await send("click-text:Cancel", "--pane", "Copy", "--show")).toContain("10Quit");
  await wait("--pane", "Copy", "--gone");
});

test.skipIf(lacks("tmux")).each(["top", "bottom"])(
  "tmux: titles at the %s, with the screen's edges as sides",
  async (place) => {
    const shows = (name: string) => [`echo in-${name}; cat`, ";", "select-pane", "-T", name, ";"];
    await start(
      ...[scratch(), "tmux", "-S", join(scratch(), "s"), "-f", "/dev/null", "new", ...shows("head")],
      ...["set", "destroy-unattached", "on", ";", "set", "pane-border-status", place, ";"],
      ...["split-window", "-v", ...shows("left"), "split-window", "-h", ...shows("upper")],
      ...["split-window", "-v", ...shows("lower"), "split-window", "-fv", "-l", "4", ...shows("foot")],
    );
    const names = ["foot", "head", "left", "upper", "lower"];
    for (const name of names) await wait(`in-${name}`, "--pane", name);
    for (const name of names) expect(await pane(name)).toBe(`in-${name}\n`);
  },
);

test.skipIf(lacks("dialog"))("dialog: the item and the button that are selected", async () => {
  await start(scratch(), "dialog", "--title", "Pick", "--menu", "Fruit", "12", "40", "3", "a", "Apple", "b", "Banana");
  await send("wait:Cancel", "down", "tab");
  await marks("--pane", "Pick").toEqual(["b", "Banana", "<Cancel>"]);
});

test.skipIf(lacks("fzf"))("fzf: the current line", async () => {
  await start(scratch(), "sh", "-c", "seq 11 13 | fzf --border --border-label Numbers");
  await send("wait:3/3", "up");
  await marks("--pane", "Numbers").toEqual([expect.stringMatching(/12$/)]);
});

test.skipIf(lacks("htop"))("htop: the selected process", async () => {
  await start(scratch(), "htop", "--pid", String(process.pid));
  await wait("Quit");
  await marks().toContainEqual(expect.stringMatching(`^${process.pid} `));
});

test.skipIf(lacks("vim"))("vim: a visual selection, and a search's matches", async () => {
  await start(folderWith({ f: "red fox\nblue hen\nold fox\n" }), "vim", "--clean", "-n", "+set hlsearch", "f");
  await send("wait:old fox", "text:wvj$");
  await marks().toEqual(["fox", "blue hen"]);
  await send("escape", "text:/fox", "enter");
  await marks().toEqual(["fox", "fox"]);
});

const BOXES = "printf '┌─A────┬─B────┐\\n│n=1   │\\033[7mn=2\\033[m   │\\n└──────┴──────┘\\n'; cat";

test("what the commands print", async () => {
  await launchScript("s", BOXES);
  expect(await wait("never", "n=2")).toBe("n=2\n8 1\n");
  expect(await json("wait", "s", "--regex", "never", "n=(?<n>\\d)", "--nth", "1")).toMatchObject({
    index: 1,
    match: { x: 8, groups: ["2"], named: { n: "2" } },
  });
  expect(await ok("find", "s", "--regex", "n=(\\d)")).toBe('1 1 "1"\n8 1 "2"\n');
  expect(await ok("show", "s", "--pane", "B", "--marks")).toBe('n=2\n[no cursor]\n[inverse: 8,1 "n=2"]\n');
  expect(await ok("snapshot", "s", "--within", "1,1,3,1", "--out", "-")).toBe("n=1\n");
  expect(await trec(["find", "s", "n=1", "--pane", "B"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('is not in the pane "B"'),
  });
  expect(await trec(["show", "s", "--pane", "C"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('"B" at 8,1,6,1'),
  });
  expect((await trec(["send", "s", "text:x", "--within", "1,2"])).status).toBe(2);
  expect(await ok("show", "s", "--within", "0,3,9,1")).toBe("");
});

test("capture saves a pane in every format", async () => {
  const stem = join(scratch(), "shot");
  await ok("capture", "--pane", "B", "--out", stem, "--", "sh", "-c", BOXES);
  const read = (extension: string) => readFileSync(`${stem}.${extension}`, "utf8");
  expect([read("txt"), read("ansi")]).toEqual(["n=2\n", "\x1b[0;7mn=2\x1b[0m"]);
  expect(JSON.parse(read("json"))).toMatchObject({ cols: 6, rows: 1 });
  expect(read("svg")).not.toContain("n=1");
});
