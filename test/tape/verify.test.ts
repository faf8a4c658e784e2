import { copyFileSync, existsSync, mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { TREC, trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";
import { open } from "../support/terminal.ts";

const SHELL = 'Set Prompt "$ "\nSet Columns 60\nSet Rows 10\n';

/** A folder with `a.tape`. With `files`, it has a fixture that holds them. */
function project(tape: string, files?: Record<string, string>) {
  const cwd = scratch();
  const write = (name: string, text: string) => writeFileSync(join(cwd, name), text);
  if (tape) write("a.tape", tape);
  if (files) mkdirSync(join(cwd, "a.fixture"));
  for (const [name, text] of Object.entries(files ?? {})) write(`a.fixture/${name}`, text);
  const verify = (...flags: string[]) => trec(["verify", "a.tape", ...flags], { cwd, env: { TAPE_WORD: "s3same" } });
  return { cwd, write, verify, read: (name = "a.tape") => readFileSync(join(cwd, name), "utf8") };
}

test("the frozen tape passes, and writes no output", async () => {
  const { cwd, verify } = project("");
  copyFileSync(new URL("../fixtures/tapes/v1.tape", import.meta.url), join(cwd, "a.tape"));
  expect(await verify()).toMatchObject({ status: 0, stdout: expect.stringMatching(/^ok a.tape {2}6 checks in/) });
  expect(existsSync(join(cwd, "out"))).toBe(false);
});

test("the frozen tape with styles under its placeholders passes, and fails without those styles", async () => {
  const tape = readFileSync(new URL("../fixtures/tapes/v1-placeholder-styles.tape", import.meta.url), "utf8");
  const tapes = [tape, tape.replace("[33m", "[34m"), tape.replace("[32m", "[m")];
  const outcomes = await Promise.all(tapes.map((text) => project(text).verify()));
  expect(outcomes.map(({ status }) => status)).toEqual([0, 1, 1]);
});

test("a one-word change fails at its line, and is a one-line diff after an update", async () => {
  const steps =
    'Type "sh app" Enter # first\r\nScreen\r\n# second\r\nType "echo next" Enter\r\nScreen no styles\r\n  |\r\n';
  const { verify, write, read } = project(`\ufeff${SHELL.replaceAll("\n", "\r\n")}${steps}`, {
    app: "echo Hello; echo took $((2+3))ms",
  });
  expect((await verify()).stdout).toContain("This Screen has no block yet.");
  expect((await verify("--update")).stdout).toContain('a.tape:5: added {{duration under 1m}}: "5ms"');
  const before = read();
  expect(before).toMatch(
    /^\ufeff.*# first\r\nScreen cursor end\+1\r\n {2}\|\$ sh app\r\n.*# second\r\n.*Screen no styles\r\n/s,
  );
  expect((await verify()).status).toBe(0);

  write("a.fixture/app", "echo Howdy; echo took 7ms");
  const { status, stdout } = await verify("--json");
  expect({ status, ...JSON.parse(stdout).results[0].failure }).toMatchObject({
    status: 1,
    place: "a.tape:5",
    code: "screen_differs",
  });
  await verify("--update");
  expect(read()).toBe(before.replace("Hello", "Howdy"));
});

test.skipIf(lacks("git"))("an update runs three times in other folders, and learns a commit's hash", async () => {
  const log = join(scratch(), "log");
  const setup = `Setup "pwd >> ${log}; git init -qb main; git add .; git -c user.name=a -c user.email=a@example.com commit -qm First"`;
  const { verify, read, write } = project(
    `${SHELL}${setup}\nType "git log --format='%h %s' | cat; cat f" Enter\nScreen\n`,
    { f: "one\n" },
  );
  expect((await verify("--update")).status).toBe(0);
  expect(read()).toContain("  |{{hex 7}} First\n  |one\n");
  expect(readFileSync(log, "utf8").match(/[^/]+$/gm)).toEqual(
    ["trec-work", "trec-copy", "trec-spare"].map((name) => expect.stringContaining(name)),
  );
  expect((await verify()).status).toBe(0);
  write("a.fixture/f", "two\n");
  expect((await verify()).status).toBe(1);
});

test("an update does not type on after a new error, and leaves the tape as it was", async () => {
  const tape = `${SHELL}Type "cd build" Enter\nScreen\n  |$ cd build\n  |$\nType "rm keep" Enter\nScreen\n`;
  const { cwd, verify, read, write } = project(tape);
  write("keep", "");
  expect(await verify("--update")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("The rest of the input was not typed."),
  });
  expect([read(), existsSync(join(cwd, "keep"))]).toEqual([tape, true]);
});

test.each([
  ['Type "echo one" Enter\nExpect@200ms "two"', 1, '"two" did not appear'],
  ['Type "echo one" Enter\nWait+Screen@200ms /two/', 1, "/two/ did not match the screen"],
  ['Type "exit 3" Enter\nExpectExit 0', 1, "status 3, not 0"],
  ['Type "sleep 0.2; echo ERR$((1))" Enter\nExpectGone@200ms "ERR1"', 1, "ERR1"],
  ["ExpectExit@200ms 0", 1, "did not exit"],
  ['Setup "echo broken; false"\nExpect "$"', 3, "a.tape:4: Setup ended with status 1"],
  ["Require no-such-program", 3, "requires no-such-program"],
  ["Secret NOT_SET", 2, "needs a secret in NOT_SET"],
  ["Entr", 2, 'Did you mean "Enter"?'],
  ['Type "true" Enter\nSleep 1.2\nScreen\n  |$ true\n  |$', 0, "1 check"],
  ['Type "true" Enter', 0, "nothing was compared"],
])("%j exits with %i", async (commands, status, text) => {
  expect(await project(SHELL + commands).verify()).toMatchObject({ status, stdout: expect.stringContaining(text) });
});

test("a screen that is right for a moment and then replaced fails", async () => {
  const app = "printf OK; i=0; while [ $i -lt 20000 ]; do i=$((i+1)); done; printf '\\rNO'; read x";
  const { verify } = project('Start "sh app"\nScreen@500ms\n  |OK\n', { app });
  expect((await verify()).status).toBe(1);
});

test("a folder's tapes run if they expect something, each in its own folder", async () => {
  const { cwd, write } = project(`Set Folder "sub"\nStart "ls"\nSource check.tape`);
  mkdirSync(join(cwd, "sub"));
  write("sub/here", "");
  write("check.tape", "ExpectExit 0\nScreen\n  |here");
  write("demo.tape", 'Type "touch ran" Enter');
  expect(await trec(["verify", cwd])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/a.tape {2}2 checks.*\n1 passed\n$/),
  });
});

test("a fixture's folders keep their times, and CleanHome gives an empty home", async () => {
  const tape =
    'Set CleanHome true\nStart "stat -c %Y . sub; ls -A ~ | wc -l"\nExpectExit 0\nScreen\n  |1000\n  |2000\n  |0\n';
  const { cwd, verify } = project(tape, {});
  mkdirSync(join(cwd, "a.fixture/sub"));
  utimesSync(join(cwd, "a.fixture/sub"), 2000, 2000);
  utimesSync(join(cwd, "a.fixture"), 1000, 1000);
  expect((await verify()).status).toBe(0);
});

test("a line longer than the screen, with no line feed, is compared whole", async () => {
  const { verify, write } = project('Start "sh app"\nExpectExit 0\nScreen\n', { app: "printf %0300000d 7" });
  await verify("--update");
  expect((await verify()).status).toBe(0);
  write("a.fixture/app", "printf %0150000d%0150000d 1 7");
  expect((await verify()).status).toBe(1);
});

test("record writes a tape that passes, with a password as a Secret", async () => {
  const password = ["s3", "same"].join("");
  const { cwd, read } = project("", {
    app: 'stty -echo; printf "Password: "; read p; stty echo; echo; echo "${#p} letters"',
  });
  const session = await open([process.execPath, TREC, "record", "-f", "a.tape"], { cwd, env: { SHELL: "/bin/bash" } });
  const line = (text: string, next: string) => [`text:${text}`, "enter", `see:${next}`, "sleep:300"];
  await session.send(["see:$", "sleep:300", ...line("sh app", "Password:"), ...line(password, "letters\n$"), "ctrl-d"]);
  await session.waitForExit();
  expect(read()).toMatch(
    /^Set Shell "bash"\n.*Type "sh app"\nEnter\nScreen.*Secret TREC_SECRET_1\nEnter\nScreen.*\|6 letters/s,
  );
  expect(read()).not.toContain(password);
  expect((await trec(["verify", "a.tape"], { cwd, env: { TREC_SECRET_1: password, SHELL: undefined } })).status).toBe(
    0,
  );
  const { mtimeMs } = statSync(join(cwd, "a.tape"));
  expect((await trec(["record", "-f", "a.tape"], { cwd })).status).toBe(2);
  expect(statSync(join(cwd, "a.tape")).mtimeMs).toBe(mtimeMs);
});

test("a measurement that varied once may vary on every line of its form", async () => {
  const steps = 'Type "sh app 0.$$" Enter\nScreen\nType "sh app 0.0" Enter\nScreen\n';
  const { verify, read } = project(SHELL + steps, { app: 'echo "real 0.0 user $1 in 2 jobs"; echo "price 1.5"' });
  await verify("--update");
  expect(read().match(/\|(?:real|price).*/g)).toEqual(
    Array(2).fill(["|real {{number}} user {{number}} in 2 jobs", "|price 1.5"]).flat(),
  );
});

test("the README's demo passes", async () => {
  const tape = fileURLToPath(new URL("../../demo/readme.tape", import.meta.url));
  expect(await trec(["verify", tape])).toMatchObject({ status: 0, stdout: expect.stringContaining("2 checks") });
});

test("once two counters of a row have varied, all may", async () => {
  const { verify, read } = project('Start "sh app"\nExpectExit 0\nScreen\n', {
    app: 'echo "7 $$ 0 1$$ 52"; echo "1 2 3"',
  });
  await verify("--update");
  expect(read()).toContain(`|${Array(5).fill("{{number}}").join(" ")}\n  |1 2 3\n`);
});

test("an update learns nothing from an error that an earlier run caused", async () => {
  const state = join(scratch(), "state");
  const tape = `Start "mkdir ${state} && echo Created"\nScreen\n`;
  const { verify, read } = project(tape, {});
  expect([(await verify("--update")).status, read()]).toEqual([1, tape]);
});

test("a Screen that is taken in twice is not updated", async () => {
  const { verify, write, read } = project("Source b.tape\nSource b.tape\n");
  write("b.tape", "Screen\n");
  expect([(await verify("--update")).status, read("b.tape")]).toEqual([2, "Screen\n"]);
});

test("an amount that varied in a status bar may vary there on the other screens", async () => {
  const show = (window: string, seconds: string) =>
    `printf '\\033[?1049h\\033[H\\033[2Jwindow ${window}  up %ss  ok' ${seconds}; read x`;
  const { verify, read } = project('Start "sh app"\nScreen\nEnter\nScreen\n', {
    app: `${show("main", "1$$")}; ${show("logs", "$((900+1))")}`,
  });
  await verify("--update");
  expect(read().match(/\|window.*/g)).toEqual([
    "|window main  up {{duration}}  ok",
    "|window logs  up {{duration}}  ok",
  ]);
});

test("a number that varied in a bar under the cursor may vary in that bar on the other screens", async () => {
  const show = (count: string) => `printf '\\033[H\\033[2J\\033[10Hhistory %s of 7\\033[H> ' ${count}; read x`;
  const { verify, read } = project('Set Rows 10\nStart "sh app"\nScreen\nEnter\nScreen\n', {
    app: `${show("1$$")}; ${show("3")}`,
  });
  await verify("--update");
  expect(read().match(/\|history.*/g)).toEqual(["|history {{number}} of 7", "|history {{number}} of 7"]);
});

test("long output with varying fractions is no monitor, and keeps its other numbers", async () => {
  const { verify, read } = project('Set Rows 10\nStart "sh app"\nScreen\n', {
    app: 'seq 12; echo "took 1.$$ 2.$$ 3.$$"; echo "covered 97%"; read x',
  });
  await verify("--update");
  expect(read()).toContain("|covered 97%");
});

test("a monitor's plot may take another scale, and its legend may not change", async () => {
  const app = (top: number, legend: string) =>
    `echo "load 1.$$ 2.$$ 3.$$"; for n in $(seq ${top} -1 ${top - 5}); do echo " $n.00  *"; done; echo ${legend}; read x`;
  const { verify, write } = project('Set Rows 10\nStart "sh app"\nScreen\n', { app: app(6, "minutes") });
  await verify("--update");
  write("a.fixture/app", app(40, "minutes"));
  expect((await verify()).status).toBe(0);
  write("a.fixture/app", app(6, "hours"));
  expect((await verify("--timeout-ms", "500")).status).toBe(1);
});
