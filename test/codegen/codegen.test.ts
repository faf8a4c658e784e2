import { copyFileSync, existsSync, linkSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { run, trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";
import { input, output, scratchFile, writeRecording } from "../support/recordings.ts";
import { generate, makeProject, ROOT } from "./scripts.ts";

const typing = () =>
  writeRecording(
    [
      input(100, "l"),
      input(200, "s"),
      input(900, "\r"),
      output(950, "notes.txt\r\n"),
      input(1000, Buffer.of(0xff)),
      { timeMs: 1100, kind: "exit", status: 0 },
    ],
    { shell: true },
  );

const everything = () =>
  writeRecording(
    [
      output(0, "\x1b[?1003h\x1b[?1006h\x1b[?2004hPassword: "),
      { timeMs: 0, kind: "secret", source: "user" },
      input(
        600,
        `\r\x1bOA\x1b[1;3A\x1b[<2;4;5M\x1b[<2;4;5m\x1b[<64;2;3M\x1b[200~${"a line of text that was pasted\r".repeat(3)}\x1b[201~`,
      ),
      { timeMs: 700, kind: "resize", cols: 100, rows: 30 },
    ],
    { command: ["vim", "my notes.txt"], profile: "kitty", envNames: ["EDITOR"] },
  );

const codegen = (file: string, ...flags: string[]) => trec(["codegen", "-f", file, "-o", "-", ...flags]);

test.each([
  { flags: [], steps: 'send_text("ls") sleep_ms(700) send_key(Key.ENTER)' },
  { flags: ["--merge-threshold-ms", "800"], steps: 'send_text("ls") send_key(Key.ENTER)' },
  { flags: ["--no-timing"], steps: 'send_text("ls") send_key(Key.ENTER)' },
  { flags: ["--interval-ms", "40"], steps: 'send_text("ls") sleep_ms(40) send_key(Key.ENTER) sleep_ms(40)' },
  {
    flags: ["--timing-mode", "recorded"],
    steps: 'sleep_ms(100) send_text("l") sleep_ms(100) send_text("s") sleep_ms(700) send_key(Key.ENTER) sleep_ms(100)',
  },
])("keeps time as $flags says", async ({ flags, steps }) => {
  const { stdout } = await codegen(typing(), "-l", "python", ...flags);
  const calls = [...stdout.matchAll(/^ +s\.(.+)/gm)].map(([, call]) => call).slice(1, -1);
  expect(calls.join(" ")).toBe(`${steps} send_bytes(b"\\xff")`);
});

test.each([
  { args: ["-o", "a.py"], language: "python" },
  { args: ["-o", "a.TS"], language: "typescript" },
  { args: ["-o", "new/a.txt"], language: "c" },
  { args: ["-o", "a.c", "-l", "python"], language: "python" },
])("writes $language for $args", async ({ args, language }) => {
  const cwd = scratch();
  const { stdout } = await trec(["codegen", "-f", typing(), "--json", ...args], { cwd });
  expect(JSON.parse(stdout)).toEqual({ output: args[1], language, timingMode: "merge", steps: 3, secrets: [] });
  expect(existsSync(join(cwd, args[1]))).toBe(true);
});

test("comments and records only when asked", async () => {
  const asked = await codegen(
    typing(),
    "--include-output-comments",
    "--include-raw-comments",
    "--record-file",
    "r.trec",
  );
  const plain = await codegen(typing());
  for (const text of ["/* Output: notes.txt */", "is not text, a key or a mouse report. */", 'file(&s, "r.trec")']) {
    expect([asked.stdout.includes(text), plain.stdout.includes(text)], text).toEqual([true, false]);
  }
});

test.each([
  { args: ["-o", "a.c", "--strict"], says: "bytes:ff" },
  { args: ["-o", "a.c", "--no-timing", "--timing-mode", "merge"], says: "contradicts" },
  { args: ["-o", "./made.trec"], says: "is an input" },
  { args: ["-o", "a.c", "--record-file", "made.trec"], says: "is an input" },
  { args: ["-o", "a.c", "--record-file", "soft.trec"], says: "is an input" },
  { args: ["-o", "a.c", "--record-file", "hard.trec"], says: "is an input" },
  { args: ["-o", "a.c", "--record-file", "./a.c"], says: "Two outputs" },
])("refuses $args", async ({ args, says }) => {
  const file = typing();
  const [cwd, before] = [dirname(file), readFileSync(file)];
  symlinkSync(file, join(cwd, "soft.trec"));
  linkSync(file, join(cwd, "hard.trec"));
  const outcome = await trec(["codegen", "-f", file, ...args], { cwd });
  expect(outcome).toMatchObject({ status: 2, stderr: expect.stringContaining(says) });
  expect([existsSync(join(cwd, "a.c")), readFileSync(file)]).toEqual([false, before]);
});

test("pins a record file that would be the source when run from the source's folder", async () => {
  const cwd = scratch();
  const { stdout } = await trec(["codegen", "-f", typing(), "-o", "-", "--record-file", "made.trec"], { cwd });
  expect(stdout.replace(/"\s+"/g, "")).toContain(`"${cwd}/made.trec"`);
});

test("reads a cast, and says when it has no input", async () => {
  const cast = scratchFile("a.cast", '{"version":2,"width":40,"height":10}\n[0.1,"o","hi"]\n');
  const { stdout, stderr } = await codegen(cast);
  expect(stdout).toContain("trec_session_start_shell(&s, 10, 40);");
  expect(stderr).toContain("holds no input");
});

test.skipIf(lacks("ruff", "mypy"))("writes Python that passes ruff and mypy", async () => {
  const script = await generate("python", everything());
  const line = `ruff check --no-cache --select E,F,I "$0" && ruff format --no-cache --diff "$0" && mypy --strict "$0"`;
  const outcome = await run(["sh", "-c", line, script], { env: { MYPYPATH: `${ROOT}/sdk/python` } });
  expect(outcome.status, outcome.stdout + outcome.stderr).toBe(0);
});

test("writes TypeScript that passes a strict type check", async () => {
  const script = await generate("typescript", everything());
  const cwd = dirname(script);
  copyFileSync(script, join(cwd, "script.ts"));
  makeProject(cwd);
  const options = `--strict --noEmit --skipLibCheck --module nodenext --types node --typeRoots`.split(" ");
  const tsc = [`${ROOT}/node_modules/.bin/tsc`, ...options, `${ROOT}/node_modules/@types`, "script.ts"];
  expect(await run(tsc, { cwd })).toMatchObject({ status: 0, stdout: "" });
});
