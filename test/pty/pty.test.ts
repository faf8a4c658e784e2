import { createHash } from "node:crypto";
import { closeSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Pty } from "../../src/pty/pty.ts";
import { fork, spawn } from "../../src/pty/spawn.ts";
import { scratch } from "../support/isolate.ts";
import { isAlive } from "../support/processes.ts";
import { lacks } from "../support/programs.ts";
import { open } from "../support/terminal.ts";

/** Gives the output as it stood when the exit was reported. */
async function runToExit(command, cwd = "/") {
  let pty: Pty;
  const chunks = [];
  const result = await new Promise((resolve) => {
    const onExit = (exit) => resolve({ exit, output: Buffer.concat(chunks).toString() });
    pty = new Pty({ command, cwd, env: process.env, cols: 80, rows: 24, onOutput: (c) => chunks.push(c), onExit });
  });
  await pty.stop();
  return result;
}

test("every byte arrives before the exit, 300 times, and no descriptor is left open", async () => {
  const expected = Array.from({ length: 4000 }, (_, i) => `${i + 1}\r\n`).join("");
  await runToExit(["true"]);
  const descriptors = readdirSync("/dev/fd").length;
  let whole = 0;
  for (let batch = 0; batch < 60; batch++) {
    const results = await Promise.all(Array.from({ length: 5 }, () => runToExit(["seq", "4000"])));
    whole += results.filter(({ output }) => output === expected).length;
  }
  expect(whole).toBe(300);
  await expect.poll(() => readdirSync("/dev/fd").length).toBe(descriptors);
});

test("arguments arrive exactly", async () => {
  const { output } = await runToExit(["printf", "[%s]", "a b", "c;echo no", "", "$HOME", "é*"]);
  expect(output).toBe("[a b][c;echo no][][$HOME][é*]");
});

test.each([
  { name: "./probe", PATH: "/bin", seen: "./probe" },
  { name: "probe", PATH: "/bin:.", seen: "./probe" },
  { name: "probe", PATH: ":/bin", seen: "probe" },
  { name: "link/../../probe", PATH: "/bin", seen: "link/../../probe" },
])("a script run as $name with PATH=$PATH is called $seen", async ({ name, PATH, seen }) => {
  const cwd = scratch();
  writeFileSync(join(cwd, "probe"), '#!/bin/sh\necho "[$0]"', { mode: 0o755 });
  mkdirSync(join(cwd, "a/b"), { recursive: true });
  symlinkSync("a/b", join(cwd, "link"));
  const session = await open([name], { cwd, env: { PATH } });
  expect((await session.waitForText(/\[.*\]/)).text).toBe(`[${seen}]`);
});

test("any key ends the pause of a Ctrl-S", async () => {
  const session = await open('echo ready; read x; echo "[$x]"');
  await session.send("wait:ready", "ctrl-s", "text:a", "enter");
  expect((await session.waitForText(/\[.*\]/)).text).toBe("[a]");
});

test.each([
  { script: "exit 0", exit: { code: 0, signal: null } },
  { script: "exit 143", exit: { code: 143, signal: null } },
  { script: "kill -TERM $$", exit: { code: null, signal: "SIGTERM" } },
])("tells how `$script` ended", async ({ script, exit }) => {
  expect((await runToExit(["sh", "-c", script])).exit).toEqual(exit);
});

test.each([{ start: spawn }, { start: fork }])(
  "$start.name gives the program a terminal of its own",
  async ({ start }) => {
    const cwd = scratch();
    // It has no #! line.
    writeFileSync(join(cwd, "probe"), 'echo "$1 $(stty size </dev/tty) $(stty -a | grep -o ".iutf8")" >seen; exit 3', {
      mode: 0o755,
    });
    const program = { path: join(cwd, "probe"), command: ["./probe", "é"], env: [`PATH=${process.env.PATH}`], cwd };
    let child: ReturnType<typeof start>;
    const exit = await new Promise((onExit) => {
      child = start({ ...program, cols: 90, rows: 7, onExit });
    });
    closeSync(child.master);
    expect([exit.code, readFileSync(join(cwd, "seen"), "utf8")]).toEqual([3, "é 7 90  iutf8\n"]);
  },
);

test.skipIf(lacks("python3"))("the program knows its size in pixels, and no signal is ignored or blocked", async () => {
  const script = `import fcntl, signal, struct, termios
print(struct.unpack("4H", fcntl.ioctl(0, termios.TIOCGWINSZ, bytes(8))), signal.pthread_sigmask(signal.SIG_BLOCK, []))`;
  expect((await runToExit(["python3", "-c", script])).output).toBe("(24, 80, 720, 432) set()\r\n");
  expect((await runToExit(["sh", "-c", "kill -PIPE $$"])).exit.signal).toBe("SIGPIPE");
});

test("a background job that floods the terminal does not hold back the exit", async () => {
  expect((await runToExit(["sh", "-c", "trap '' HUP; yes & exit 4"])).exit.code).toBe(4);
});

test.skipIf(process.platform !== "linux")("a program does not inherit another's terminal", async () => {
  await open(["cat"]);
  expect((await runToExit(["ls", "-l", "/proc/self/fd/"])).output).not.toContain("ptmx");
});

test.skipIf(process.platform !== "linux").each([
  { name: "a job in its own process group", script: "set -m; sleep 600 & echo pid=$!.; wait" },
  { name: "a stopped job", script: "set -m; sleep 600 & kill -STOP $!; echo pid=$!.; read x" },
  { name: "a child that ignores signals", script: "trap '' HUP TERM; sleep 600 & echo pid=$!.; wait" },
  { name: "a daemon", script: "(setsid sh -c 'echo pid=$$.; exec sleep 600' &); read x" },
  { name: "a daemon with no environment", script: "(env -i setsid sh -c 'echo pid=$$.; exec sleep 600' &); read x" },
  { name: "an orphan with no environment", script: "trap '' HUP; env -i sleep 600 & echo pid=$!." },
])("closing ends $name", async ({ script }) => {
  const session = await open(["bash", "-c", script]);
  const pid = Number((await session.waitForText(/(?<=pid=)\d+(?=\.)/)).text);
  expect(isAlive(pid)).toBe(true);
  await session.close();
  expect(isAlive(pid)).toBe(false);
});

test("closing one session leaves another running", async () => {
  const [first, second] = [await open(["cat"]), await open(["cat"])];
  await first.close();
  expect(isAlive((await second.status()).pid)).toBe(true);
});

const MEBIBYTE = "0123456789abcdef".repeat(65536);

test("1 MiB reaches a slow reader intact", async () => {
  const session = await open(
    "stty raw -echo; echo ready; dd bs=1 count=65536 2>/dev/null >$F; head -c 983040 >>$F; sha1sum <$F",
    {
      env: { F: join(scratch(), "input") },
    },
  );
  await session.send(["wait:ready", `text:${MEBIBYTE}`], { timeoutMs: 30_000 });
  expect(await session.waitForText(createHash("sha1").update(MEBIBYTE).digest("hex"))).toBeDefined();
});

test.each([
  { reader: "head -c 500000 >/dev/null", code: "program_exited" },
  { reader: "exec sleep 600", code: "input_stalled" },
])("input that `$reader` does not take is an error, not a hang", async ({ reader, code }) => {
  const session = await open(`stty raw -echo; echo ready; ${reader}`);
  await session.waitForText("ready");
  const timeoutMs = code === "input_stalled" ? 200 : 30_000;
  await expect(session.type(MEBIBYTE, { timeoutMs })).rejects.toMatchObject({ code });
});

test.each([
  { command: ["no-such-program"], message: 'There is no program "no-such-program" on PATH.', exitCode: 3 },
  { command: ["./plain"], message: "plain is not a program that can be run.", exitCode: 3 },
  { command: ["./crlf"], message: '"./crlf" needs "/bin/sh\\r", which is not there.', exitCode: 3 },
  { command: ["echo", "a\0b"], message: "holds a NUL", exitCode: 2 },
  { command: ["true", "x".repeat(2 ** 21)], message: "could not be started (E2BIG)", exitCode: 3 },
  { command: ["true"], cwd: "missing", message: "it is not a folder that can be entered", exitCode: 2 },
])("refuses to start: $message", async ({ command, cwd = "", message, exitCode }) => {
  const folder = scratch();
  writeFileSync(join(folder, "plain"), "");
  writeFileSync(join(folder, "crlf"), "#!/bin/sh\r\n", { mode: 0o755 });
  await expect(runToExit(command, join(folder, cwd))).rejects.toMatchObject({
    message: expect.stringContaining(message),
    exitCode,
  });
});
