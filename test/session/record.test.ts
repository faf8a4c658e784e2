import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { INITIAL_MODES } from "../../src/input/modes.ts";
import { makePlan } from "../../src/plan/plan.ts";
import { openRecording } from "../../src/recording/open.ts";
import { run, startTrec, TREC, trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";
import { inTerminal, trecInTerminal } from "../support/recorded-session.ts";
import { joined, readEvents } from "../support/recordings.ts";

const fileIn = (cwd: string) => join(cwd, "session.trec");
const TREC_WORDS = [process.execPath, TREC];

test("stores exact bytes, the status and a header with no environment", async () => {
  const cwd = scratch();
  const command = ["sh", "-c", "printf 'a\\377\\n'; exit 5"];
  const outcome = await trec(["record", "--", ...command], { cwd, env: { PRIVATE_SETTING: "kept-out" } });
  expect(outcome).toMatchObject({ status: 5, stdout: "a\ufffd\r\n", stderr: "" });
  const events = readEvents(fileIn(cwd));
  expect(Buffer.concat(events.flatMap((event) => (event.kind === "output" ? event.bytes : []))).toString("hex")).toBe(
    "61ff0d0a",
  );
  expect(events.at(-1)).toMatchObject({ kind: "exit", status: 5 });
  expect(openRecording(fileIn(cwd)).header).toMatchObject({ cols: 80, rows: 24, command, shell: false, cwd });
  expect(readFileSync(fileIn(cwd), "latin1")).not.toMatch(/PRIVATE_SETTING|kept-out/);
});

test("passes on a signal as 128 + N", async () => {
  const cwd = scratch();
  expect((await trec(["record", "--", "sh", "-c", "kill -TERM $$"], { cwd })).status).toBe(143);
  expect(readEvents(fileIn(cwd)).at(-1)).toEqual({
    timeMs: expect.any(Number),
    kind: "exit",
    status: 143,
    signal: "SIGTERM",
  });
});

test("replaces a file only with --force, and only for a program that starts", async () => {
  const cwd = scratch();
  writeFileSync(fileIn(cwd), "precious", { mode: 0o644 });
  expect(await trec(["record", "--", "touch", "ran"], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--force"),
  });
  expect((await trec(["record", "--force", "--", "no-such-program"], { cwd })).status).toBe(3);
  expect([readFileSync(fileIn(cwd), "utf8"), existsSync(join(cwd, "ran"))]).toEqual(["precious", false]);
  expect((await trec(["record", "--force", "--", "true"], { cwd })).status).toBe(0);
  expect(statSync(fileIn(cwd)).mode & 0o777).toBe(0o600);
});

test.each([
  { args: ["--", "sh", "-c", "wc -c; cat"], input: "no newline", shown: "10\r\n" },
  { args: ["--", "sh", "-c", "stty -echoctl; wc -l"], input: "some line\n".repeat(30_000), shown: "30000\r\n" },
  { args: ["--clean"], input: "echo $((6 * 7))\n", shown: "42\r\n" },
])("piped input reaches $args, and ends", async ({ args, input, shown }) => {
  const outcome = await trec(["record", ...args], { cwd: scratch(), input, env: { SHELL: "/bin/bash" } });
  expect([outcome.status, outcome.stdout.slice(-200)]).toEqual([0, expect.stringContaining(shown)]);
});

const ASK_POSITION = [
  "bash",
  "-c",
  'stty -echo -icanon; printf "\\nab\\e[6n"; read -d R at; echo " at $at" | tr -d "\\033["',
];

test("the user's terminal answers a query, and its reply is no key", async () => {
  const user = await trecInTerminal(["record", "--", ...ASK_POSITION]);
  await user.exited();
  expect(user.text()).toContain("ab at 2;3");
  expect(readEvents(fileIn(user.cwd)).filter((event) => event.kind === "input")).toMatchObject([{ source: "reply" }]);
  expect(makePlan(openRecording(fileIn(user.cwd))).steps).toEqual([]);
});

test("with piped input trec answers, and the user's terminal is not asked", async () => {
  const user = await inTerminal([
    "sh",
    "-c",
    'sleep 60 | { "$@"; echo over; }',
    "sh",
    ...TREC_WORDS,
    "record",
    "--",
    ...ASK_POSITION,
  ]);
  await user.send("wait:over");
  expect(user.text()).toMatch(/^\nab at 2;3\n/);
});

test.each(["bash", "zsh", "fish", "dash"].filter((shell) => !lacks(shell)))(
  "--clean gives %s a fixed prompt and no rc file",
  async (SHELL) => {
    const HOME = scratch();
    for (const name of [".bashrc", ".zshrc", "env"]) writeFileSync(join(HOME, name), "echo from rc\n");
    const user = await trecInTerminal(["record", "--clean"], {
      env: { SHELL, HOME, PS1: "mine>", ENV: join(HOME, "env") },
    });
    await user.send("wait:$ ", "text:exit 4", "enter");
    expect(await user.exited()).toBe(4);
    expect(user.text()).toMatch(/^Recording to session.trec.*\n\$ exit 4\n/);
    expect(existsSync(join(HOME, ".bash_history"))).toBe(false);
  },
);

test("job control works inside, and background jobs outlive the recording", async () => {
  const user = await trecInTerminal(["record", "--clean"]);
  await user.send(
    "wait:$ ",
    "text:sh -c 'echo run''ning; exec cat'",
    "enter",
    "wait:running",
    "ctrl-z",
    "wait:Stopped",
  );
  await user.send(
    "text:kill -9 %1; wait; (nohup sh -c 'touch up; until [ -e go ]; do sleep .05; done; touch done' &)",
    "enter",
  );
  await expect.poll(() => existsSync(join(user.cwd, "up"))).toBe(true);
  await user.send("text:exit", "enter", "wait:Recorded");
  await user.exited();
  writeFileSync(join(user.cwd, "go"), "");
  await expect.poll(() => existsSync(join(user.cwd, "done"))).toBe(true);
});

const MESSY =
  'printf "\\033[?1049h\\033[?1002;1006h\\033[?25l\\033[>1u\\033[?1h\\033]11;#123456\\007"; echo ready; read how; eval "$how"';

test.each([
  { how: "exit 3", status: 3 },
  { how: "kill -KILL $$", status: 137 },
  ...Object.entries({ HUP: 129, INT: 130, QUIT: 131, TERM: 143 }).map(([name, status]) => ({
    how: `kill -${name} $PPID; cat`,
    status,
  })),
])("the terminal is restored after `$how`", async ({ how, status }) => {
  const outer = 'before=$(stty -g); "$@"; echo "status $?"; [ "$before" = "$(stty -g)" ] && echo same; echo over; cat';
  const user = await inTerminal(["sh", "-c", outer, "sh", ...TREC_WORDS, "record", "--", "sh", "-c", MESSY]);
  await user.send("wait:ready", `bytes:${Buffer.from(`${how}\r`).toString("hex")}`, "wait:over");
  const { terminal } = user.session.program;
  expect(user.text()).toContain(`status ${status}\nsame\n`);
  expect([terminal.modes, terminal.onAlternateScreen]).toEqual([INITIAL_MODES, false]);
  expect(terminal.frame()).toMatchObject({
    cursor: expect.anything(),
    colors: expect.not.objectContaining({ background: 0x123456 }),
  });
  expect(joined(readEvents(fileIn(user.cwd)), "output")).toContain("ready");
});

test("suspending trec itself gives the terminal back until it goes on", async () => {
  const user = await inTerminal(["dash", "-i"], { env: { PS1: "outer> ", NODE: process.execPath, TREC } });
  await user.send(
    "wait:outer>",
    `text:$NODE $TREC record -- sh -c 'echo rea""dy; read x; kill -TSTP $PPID; read x'`,
    "enter",
  );
  await user.send("wait:ready", "enter", "wait:Stopped");
  const { pty } = user.session.program;
  expect(pty.lineSettings).toEqual({ echo: true, canonical: true });
  await user.send("resize:70x20", "text:fg", "enter");
  await expect.poll(() => pty.lineSettings).toEqual({ echo: false, canonical: false });
  await expect
    .poll(() => readEvents(fileIn(user.cwd)))
    .toContainEqual(expect.objectContaining({ kind: "resize", cols: 70 }));
  await user.send("enter", "wait:Recorded");
});

test("a recorder that is killed loses at most its last 100 ms", async () => {
  const cwd = scratch();
  const ticks = "setInterval(() => console.log(Date.now()), 2)";
  const { child, output, done } = startTrec(["record", "--", process.execPath, "-e", ticks], { cwd });
  await expect.poll(() => output.stdout.length).toBeGreaterThan(2000);
  child.kill("SIGKILL");
  const last = (text: string) => Number(text.match(/\d{13}/g)?.at(-1));
  expect(last((await done).stdout) - last(joined(readEvents(fileIn(cwd)), "output"))).toBeLessThanOrEqual(100);
  expect(await trec(["dump", fileIn(cwd)])).toMatchObject({ status: 0, stderr: expect.stringContaining("cut short") });
});

test("the end of a burst reaches the file with no later event to push it", async () => {
  const user = await trecInTerminal(["record", "--", "sh", "-c", "seq 3000; cat"]);
  await user.send("wait:3000");
  await expect.poll(() => joined(readEvents(fileIn(user.cwd)), "output")).toMatch(/3000\r\n$/);
});

test("a write that fails stops the recording, not the program", async () => {
  const cwd = scratch();
  const limited = ["sh", "-c", 'ulimit -f 20; exec "$@"', "sh", ...TREC_WORDS];
  const outcome = await run([...limited, "record", "--", "sh", "-c", "seq 50000; exit 6"], { cwd });
  expect(outcome).toMatchObject({ status: 6, stderr: expect.stringContaining("The recording stops there") });
  expect(outcome.stdout).toMatch(/50000\r\n$/);
  const kept = joined(readEvents(fileIn(cwd)), "output");
  expect([kept.length > 5000, outcome.stdout.startsWith(kept)]).toEqual([true, true]);
});

test.skipIf(!existsSync("/dev/full"))("a full disk is named, and the shell goes on", async () => {
  const user = await trecInTerminal(["record", "--clean", "--force", "-f", "/dev/full"]);
  await user.send("wait:the disk is full", "wait:$ ", "text:exit 2", "enter");
  expect(await user.exited()).toBe(2);
});

test.each([
  { name: "looks between sleeps", script: 'until read -t 0; do sleep 0.1; done; read x; echo "[$x]"' },
  {
    name: "leaves the reading to an unrelated process",
    script: `(bash -c 'read -t 20 x; echo "[$x]"' <&0 &) | cat`,
  },
])("piped input reaches a program that $name", async ({ script }) => {
  const { stdout } = await trec(["record", "--", "bash", "-c", script], { cwd: scratch(), input: "me\n" });
  expect(stdout).toContain("[me]");
});

test("a closed pipe ends the recording quietly", async () => {
  const outcome = await run(["sh", "-c", '"$@" | head -n 1', "sh", ...TREC_WORDS, "record", "--", "yes"], {
    cwd: scratch(),
  });
  expect(outcome).toMatchObject({ stdout: "y\r\n", stderr: "" });
});
