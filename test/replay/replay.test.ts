import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { INITIAL_MODES } from "../../src/input/modes.ts";
import { formatStep } from "../../src/input/steps.ts";
import { makePlan } from "../../src/plan/plan.ts";
import { openRecording } from "../../src/recording/open.ts";
import { ReplayClock } from "../../src/replay/clock.ts";
import { TREC, trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";
import { EDIT_SESSION, inTerminal, recordEditSession, trecInTerminal } from "../support/recorded-session.ts";
import { input, output, scratchFile, writeRecording } from "../support/recordings.ts";

const exit = (timeMs: number, status = 0) => ({ timeMs, kind: "exit", status }) as const;
const bash = (script: string) => ({ command: ["bash", "-c", script] });
const SECRET = ["open", "sesame"].join("+");
const LOGIN = [output(0, "Password: "), { timeMs: 1, kind: "secret", source: "user" }, input(2, "\r"), exit(3)];

test.skipIf(lacks(...EDIT_SESSION.programs))("replay reproduces a real session", async () => {
  const file = await recordEditSession();
  expect(readFileSync(file, "latin1")).not.toContain(EDIT_SESSION.password);
  const steps = makePlan(openRecording(file)).steps.map(({ step }) => formatStep(step));
  expect(steps).toEqual(
    expect.arrayContaining([
      "up",
      "escape",
      expect.stringMatching(/^click:\d+,23$/),
      "resize:100x30",
      "secret:TREC_SECRET_1",
    ]),
  );

  const cwd = scratch();
  const outcome = await trec(["replay", "-f", file, "--yes"], {
    cwd,
    env: { SHELL: "/bin/bash", TREC_SECRET_1: EDIT_SESSION.password },
  });
  expect(outcome).toMatchObject({ status: EDIT_SESSION.status, stderr: "" });
  for (const [name, text] of Object.entries(EDIT_SESSION.files))
    expect(readFileSync(join(cwd, name), "utf8")).toBe(text);
  expect(outcome.stdout).not.toContain(EDIT_SESSION.password);
});

test("keys are encoded for the modes of today, however slowly the program starts", async () => {
  const script = 'sleep 1.2; stty -echo -icanon; printf "\\e[?1h\\e[5n"; read -n 7 got; echo "$got" | tr "\\033" ^';
  const file = writeRecording([output(0, "\x1b[5n"), input(1, "\x1b[0n"), input(2, "\x1b[A"), exit(3)], bash(script));
  expect(await trec(["replay", "-f", file])).toMatchObject({ status: 0, stdout: "^[0n^OA\r\n" });
});

test("a missing secret is named before anything runs", async () => {
  const cwd = scratch();
  const outcome = await trec(["replay", "-f", writeRecording(LOGIN, bash("touch ran"))], { cwd });
  expect(outcome).toMatchObject({ status: 2, stderr: expect.stringContaining("TREC_SECRET_1") });
  expect(existsSync(join(cwd, "ran"))).toBe(false);
});

test("at a terminal a secret is asked for, unseen, and typed only once its prompt has come", async () => {
  const program = bash('echo slow; sleep 0.6; read -s -p "Password: " x; echo "$x" > got');
  const file = writeRecording([output(0, "slow\r\n"), ...LOGIN], program);
  const user = await trecInTerminal(["replay", "-f", file]);
  await user.send("wait:TREC_SECRET_1", `text:${SECRET}`, "enter");
  expect(await user.exited()).toBe(0);
  expect(readFileSync(join(user.cwd, "got"), "utf8")).toBe(`${SECRET}\n`);
  expect(user.text()).toBe("Value of the secret TREC_SECRET_1:\nslow\nPassword:\n");
});

test("a secret is not typed when its prompt never comes, nor left in the environment", async () => {
  const cwd = scratch();
  const file = writeRecording(LOGIN, bash('echo "$TREC_SECRET_1" > got; printf "> "; cat >> got'));
  const outcome = await trec(["replay", "-f", file, "--timeout-ms", "700"], { cwd, env: { TREC_SECRET_1: SECRET } });
  expect(outcome).toMatchObject({ status: 1, stderr: expect.stringContaining("the secret was not typed") });
  expect(readFileSync(join(cwd, "got"), "utf8")).toBe("\n");
});

test("a cast runs only with consent", async () => {
  const cast = scratchFile("a.cast", '{"version":2,"width":80,"height":24,"command":"touch ran"}\n[0,"x","0"]\n');
  const ran = (cwd: string) => existsSync(join(cwd, "ran"));
  const cwd = scratch();
  expect(await trec(["replay", "-f", cast], { cwd, input: "y\n" })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("touch ran"),
  });
  expect(ran(cwd)).toBe(false);
  expect([(await trec(["replay", "-f", cast, "--yes"], { cwd })).status, ran(cwd)]).toEqual([0, true]);
  for (const [answer, status] of [
    ["", 2],
    ["y", 0],
  ]) {
    const user = await trecInTerminal(["replay", "-f", cast]);
    await user.send("wait:[y/N]", `text:${answer}`, "enter");
    expect([await user.exited(), ran(user.cwd)]).toEqual([status, status === 0]);
  }
});

test.each([
  { name: "ends early", events: [input(300, "x"), exit(301)], script: "true", status: 1, message: "ended before" },
  { name: "does not end", events: [exit(1)], script: "cat", status: 1, message: "did not exit" },
  {
    name: "was stopped in the recording too",
    events: [{ ...exit(1, 129), stopped: true }],
    script: "cat",
    status: 0,
    message: "",
  },
])("a program that $name", async ({ events, script, status, message }) => {
  const outcome = await trec(["replay", "-f", writeRecording(events, bash(script)), "--timeout-ms", "300"]);
  expect(outcome).toMatchObject({ status, stderr: expect.stringContaining(message) });
});

const MESSY = "\x1b[6n\x1b[c\x1b]52;c;aGk=\x07\x1b[?1003;1004h\x1b[?1049h\x1b[?25l\x1b[31mready";

test.each([
  { mode: ["--output-replay"], key: "ctrl-c" },
  { mode: ["--output-replay"], key: "q" },
  { mode: [], key: "ctrl-c" },
])("$key stops replay $mode, and nothing is left in the user's terminal", async ({ mode, key }) => {
  const file = writeRecording([output(0, MESSY), exit(3_600_000)], {
    command: ["sh", "-c", 'printf %s "$0"; cat', MESSY],
  });
  const outer = '"$@"; echo "status $?"; read line; echo "[$line]"';
  const user = await inTerminal(["sh", "-c", outer, "sh", process.execPath, TREC, "replay", "-f", file, ...mode]);
  await user.send("wait:ready", key, "wait:status", "enter");
  await user.exited();
  const { terminal, retained } = user.session.program;
  expect(user.text().trim()).toBe("status 130\n\n[]");
  expect([terminal.modes, terminal.onAlternateScreen, terminal.frame().cursor !== null]).toEqual([
    INITIAL_MODES,
    false,
    true,
  ]);
  expect(Buffer.from(retained.bytes).toString()).not.toMatch(/\]52|\[6n|\[c/);
});

test("--output-replay starts nothing, and keeps time as --speed and --idle-limit-ms say", async () => {
  const cwd = scratch();
  const file = writeRecording([output(0, "a\x1b[1m"), output(3_600_000, "b")], bash("touch ran"));
  const started = performance.now();
  const outcome = await trec(["replay", "-f", file, "--output-replay", "--idle-limit-ms", "60000", "--speed", "100"], {
    cwd,
  });
  expect(performance.now() - started).toBeGreaterThan(600);
  expect([outcome.status, outcome.stdout, existsSync(join(cwd, "ran"))]).toEqual([0, "a\x1b[1mb", false]);
});

test("the clock makes up for lateness", async () => {
  const clock = new ReplayClock(new AbortController().signal);
  await clock.until(100);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
  expect(clock.remainingMs(200)).toBeLessThan(55);
});
