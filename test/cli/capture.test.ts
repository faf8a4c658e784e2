import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { describe, expect, test } from "vitest";
import { run, startTrec, TREC, trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { isAlive } from "../support/processes.ts";

const words = (line) => line.split(" ").filter(Boolean);
const capture = (options, script, more = {}) => trec(["capture", ...words(options), "--", "sh", "-c", script], more);
const files = (folder) => readdirSync(folder, { recursive: true }).sort();

test("writes five files at the promised sizes, the same each time", async () => {
  const cwd = scratch();
  const { stdout, status } = await capture("", "printf 'hello\\n'", { cwd });
  expect([status, stdout]).toEqual([0, "capture.svg\ncapture.png\ncapture.json\ncapture.txt\ncapture.ansi\n"]);
  const read = (name) => readFileSync(join(cwd, name));
  expect(PNG.sync.read(read("capture.png"))).toMatchObject({ width: 1512, height: 936 });
  expect(String(read("capture.svg"))).toMatch(/<svg [^>]*width="756" height="468"/);
  expect([String(read("capture.txt")), String(read("capture.ansi"))]).toEqual(["hello\n", "hello\r\n"]);
  await capture("--out again", "printf 'hello\\n'", { cwd });
  for (const format of ["svg", "png", "json"])
    expect(read(`again.${format}`).equals(read(`capture.${format}`))).toBe(true);
});

test.each([
  { options: "--out a/v1.2 --no-png --no-svg", written: ["a", "a/v1.2.ansi", "a/v1.2.json", "a/v1.2.txt"] },
  { options: "--format txt,SVG", written: ["capture.svg", "capture.txt"] },
  { options: "--out shot.png", written: ["shot.png"] },
  { options: "--out a/ --format txt", written: ["a", "a/capture.txt"] },
  { options: "--out -", written: [] },
])("$options writes $written", async ({ options, written }) => {
  const cwd = scratch();
  await capture(options, "echo hi", { cwd });
  expect(files(cwd)).toEqual(written);
});

test("runs in the caller's folder, without what describes the outer terminal", async () => {
  const cwd = scratch();
  const env = {
    CI: "1",
    NO_COLOR: "1",
    TMUX: "x",
    COLUMNS: "9",
    TERM_PROGRAM: "x",
    LC_ALL: "C",
    TERM: "dumb",
    MINE: "kept",
    GONE: "x",
  };
  const script =
    'pwd; echo "[$CI$NO_COLOR$TMUX$TERM_PROGRAM$GONE]" $TERM $COLORTERM $(locale charmap) $MINE $FORCE_COLOR';
  const { stdout } = await capture("--out - --cols 200 --env FORCE_COLOR=a=b --unset-env GONE", script, { cwd, env });
  expect(stdout).toBe(`${cwd}\n[] xterm-256color truecolor UTF-8 kept a=b\n`);
});

test.each(["kitty", "ghostty"])("curses programs find the terminfo of --host %s", async (host) => {
  const { stdout } = await capture(`--out - --host ${host}`, "echo $TERM $(tput colors)");
  expect(stdout).toBe(`xterm-${host} 256\n`);
});

test.each([
  { script: "echo hi; exit 3", reason: "exited", exit: { code: 3, signal: null }, status: 3 },
  { script: "echo hi; kill -TERM $$", reason: "exited", exit: { code: null, signal: "SIGTERM" }, status: 143 },
  { script: "echo hi; read x", reason: "idle", exit: null, status: 0 },
])("reports how `$script` ended", async ({ script, status, ...ending }) => {
  const settle = ending.exit ? "--settle-ms 30000 --deadline-ms 30000" : "";
  const outcome = await capture(`--json --exit-code --format txt ${settle}`, script, { cwd: scratch() });
  expect(outcome.status).toBe(status);
  expect(JSON.parse(outcome.stdout)).toMatchObject({ ...ending, text: "hi\n", files: { txt: "capture.txt" } });
});

test("steps start when the text shows, on a screen that never goes quiet", async () => {
  const script = "stty -echo; echo go; while :; do printf '.\\b'; done & read x; kill $!; echo got $x";
  expect((await capture("--out - --wait-for go -s text:it enter", script)).stdout).toContain("got it");
});

test("past --max-bytes the screen stays right, and only the raw output is cut", async () => {
  const cwd = scratch();
  const { stderr } = await capture("--max-bytes 4 --rows 2 --format txt,ansi", "seq 5000", { cwd });
  expect(stderr).toContain("The raw output is cut to 4 of its 28893 bytes");
  expect(["txt", "ansi"].map((format) => readFileSync(join(cwd, `capture.${format}`), "utf8"))).toEqual([
    "5000\n",
    "1\r\n2",
  ]);
});

test.each([
  {
    options: "--wait-for never",
    script: "echo shown",
    says: /"never" did not appear.*\n.*exited with code 0.*\n│ shown/,
  },
  { options: "-s sleep:50 wait:shown sleep:1500 enter", script: "echo shown", says: /ended before the step enter/ },
  { options: "--deadline-ms 100", script: "read x", says: /printed nothing within 100 ms/ },
])("$options is exit 1 with no artifacts", async ({ options, script, says }) => {
  const cwd = scratch();
  expect(await capture(options, script, { cwd })).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(says),
  });
  expect(files(cwd)).toEqual([]);
});

test.each([
  { options: "-s text:x entr", says: 'Did you mean "enter"?' },
  { options: "-s click:80,0", says: "outside the 80x24 screen" },
  { options: "-s secret:UNSET_ONE", says: "UNSET_ONE, which is not set" },
  { options: "--cols 1001", says: "from 2 to 1000" },
  { options: "--pixel-ratio 9", says: "from 0.5 to 8" },
  { options: "--cols 1000 --rows 1000", says: "past the limit" },
  { options: "--out file/x", says: "Cannot write file/x.svg" },
  { options: "--out /proc/none/x", says: "Cannot write /proc/none/x.svg" },
  { options: "--out folder", says: "Cannot write folder.png: it is a folder." },
  { options: "--format jpeg", says: "The formats are svg, png, json, txt, ansi." },
  { options: "--out - --format txt,svg", says: "exactly one format" },
  { options: "--theme nope", says: 'no theme named "nope"' },
  { options: "--out z --record z.json", says: "would both write z.json" },
  { options: "--env NAME", says: "--env needs NAME=VALUE" },
])("$options is refused before the program starts", async ({ options, says }) => {
  const cwd = scratch();
  writeFileSync(join(cwd, "file"), "");
  mkdirSync(join(cwd, "folder.png"));
  expect(await capture(options, "touch started", { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(says),
  });
  expect(files(cwd)).toEqual(["file", "folder.png"]);
});

test("under --json an error is one JSON value", async () => {
  const { status, stdout, stderr } = await trec(["capture", "--json", "--", "no-such-program"], { cwd: scratch() });
  expect([status, stderr]).toEqual([3, ""]);
  expect(JSON.parse(stdout)).toEqual({
    error: { code: "program_not_found", message: expect.any(String), hint: "Install it, or give its path." },
  });
});

test("Ctrl-C stops the program too, and writes nothing", async () => {
  const cwd = scratch();
  const script = "trap '' HUP INT; echo $$ > pid.tmp; mv pid.tmp pid; exec sleep 600";
  const { child, done } = startTrec(["capture", "-s", "sleep:600000", "--", "sh", "-c", script], { cwd });
  await expect.poll(() => files(cwd)).toEqual(["pid"]);
  child.kill("SIGINT");
  expect(await done).toMatchObject({ status: 130, stderr: "" });
  expect(isAlive(Number(readFileSync(join(cwd, "pid"), "utf8")))).toBe(false);
  expect(files(cwd)).toEqual(["pid"]);
});

test("output that redraws a huge screen without end does not hold off the deadline", async () => {
  const script = "yes \"$(printf '\\033c\\033#8')\"";
  const { stdout } = await capture("--json --out - --cols 1000 --rows 1000 --deadline-ms 300", script);
  expect(JSON.parse(stdout.slice(0, stdout.indexOf(',"exit"')).concat("}"))).toEqual({ reason: "deadline" });
});

test.skipIf(process.platform !== "linux")("an argument that is not UTF-8 is refused, not altered", async () => {
  const line = `"$0" "$1" capture --out - -- echo "$(printf 'caf\\351')"`;
  expect(await run(["sh", "-c", line, process.execPath, TREC])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("is not UTF-8"),
  });
});

test.skipIf(process.platform !== "linux").each(["--out -", "--out - --json"])(
  "%s to a full disk is a clear error",
  async (options) => {
    const { status, stderr } = await run([
      "sh",
      "-c",
      `"$0" "$1" capture ${options} -- echo hi >/dev/full`,
      process.execPath,
      TREC,
    ]);
    expect([status, stderr.split("\n")[0]]).toEqual([3, "trec: Cannot write the output: the disk is full."]);
  },
);

test("a closed pipe ends quietly", async () => {
  const pipeline = 'set -o pipefail; "$0" "$1" capture --out - --format ansi -- seq 100000 | head -c 1';
  expect(await run(["bash", "-c", pipeline, process.execPath, TREC])).toMatchObject({
    status: 0,
    stdout: "1",
    stderr: "",
  });
});

describe("ansi", () => {
  test.each([
    { options: "", input: "\x1b[31mone\x1b[0m\ntwo\n", text: "one\ntwo\n" },
    { options: "", input: "\ufeffone\r\ntwo", text: "one\ntwo\n" },
    { options: "--raw", input: "one\ntwo", text: "one\n   two\n" },
    { options: "--cols 2 --rows 1", input: "abc", text: "c\n" },
  ])("$options reads $input", async ({ options, input, text }) => {
    expect((await trec(["ansi", "--out", "-", ...words(options)], { input })).stdout).toBe(text);
  });

  test("redraws a capture from its .ansi file, bare line feeds included", async () => {
    const cwd = scratch();
    await capture("--format json,ansi", "echo a; stty -opost; printf '\\033[3;3Hb\\nc'", { cwd });
    const { stdout } = await trec(words("ansi --input capture.ansi --out - --format json"), { cwd });
    expect(stdout).toBe(readFileSync(join(cwd, "capture.json"), "utf8"));
  });

  test("names an input that is missing", async () => {
    const outcome = await trec(words("ansi --input nope.ansi"), { cwd: scratch() });
    expect(outcome).toMatchObject({ status: 2, stderr: expect.stringContaining("Cannot read nope.ansi") });
  });
});
