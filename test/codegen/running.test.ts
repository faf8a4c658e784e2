import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { RecordingEvent } from "../../src/recording/events.ts";
import { run, start } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { isAlive } from "../support/processes.ts";
import { inTerminal } from "../support/recorded-session.ts";
import { input, output, writeRecording } from "../support/recordings.ts";
import { buildScript, TESTED } from "./scripts.ts";

const exit = (timeMs: number, status = 0): RecordingEvent => ({ timeMs, kind: "exit", status });
const secret = (timeMs: number): RecordingEvent => ({ timeMs, kind: "secret", source: "user" });
const recordingOf = (script: string, ...events: RecordingEvent[]) =>
  writeRecording(events, { command: ["sh", "-c", script] });

const AWKWARD = [
  "\"'\\ */ /* ??/ ???= ?\\? $" + "{x} `y` %s %n \"\"\" ''' \\u0041 \\x41 \\",
  "\u00a0é漢👩‍👩‍👧\u2028\u202e1\ufeff\u{e0001}7",
  "long ".repeat(60),
  ...fc.sample(fc.string({ unit: "binary", minLength: 1 }), 40).map((text) => text.replace(/\p{Cc}/gu, "?")),
];
const MODES = "\x1b[?2004h\x1b[?1003h\x1b[?1006h";
const PASTE = "\x1b[200~one\r\ttwo\0\x01a ??!\x1b[201~";
const KEYS = "\x01\x1b[1;5A\x1b[15~\x1b[Z\x1b\\\x1b'\r";
const MOUSE = [
  "\x1b[<2;4;5M\x1b[<2;4;5m\x1b[<16;1;1M\x1b[<16;1;1m\x1b[<35;9;9M\x1b[<65;2;3M\x1b[<65;2;3M",
  "\x1b[<0;6;7M\x1b[<32;7;8M\x1b[<0;7;8m\x1b[<1;2;2Mk\x1b[<1;2;2m",
];

describe.each(TESTED)("a script in %s", (language) => {
  test("sends the bytes that were recorded, and keeps comments as comments", async () => {
    const notUtf8 = Buffer.from("ff41c080".repeat(2) + "fe".repeat(50), "hex");
    const typed = [...AWKWARD.flatMap((text) => [text, "\t"]), PASTE, KEYS, ...MOUSE].map((text) => Buffer.from(text));
    const all = Buffer.concat([...typed, notUtf8]);
    const events = [...typed, notUtf8].flatMap((bytes, i) => [
      input(i * 100, bytes),
      output(i * 100, `\r\n${i} ${AWKWARD[i % 2]}`),
    ]);
    const script = `stty raw -echo; printf '${MODES}'; head -c ${all.length} > got; exit 3 # ${AWKWARD[0]}`;
    const marker: RecordingEvent = { timeMs: 0, kind: "marker", name: `${AWKWARD[0]}\n` };
    const recording = recordingOf(script, output(0, MODES), marker, ...events, exit(20_000, 3));
    const flags = ["--no-timing", "--include-output-comments", "--include-raw-comments"];
    const cwd = scratch();
    expect(await run(await buildScript(language, recording, ...flags), { cwd })).toMatchObject({
      status: 3,
      stderr: "",
    });
    expect(readFileSync(join(cwd, "got")).toString("latin1")).toBe(all.toString("latin1"));
  });

  test("stops a program that did not exit in the recording either", async () => {
    const recording = recordingOf("echo $$; read x; echo got $x; cat", input(0, "it\r"));
    const { status, stdout } = await run(await buildScript(language, recording));
    expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringMatching(/^\d+\r\nit\r\ngot it\r\n$/) });
    expect(isAlive(Number.parseInt(stdout, 10))).toBe(false);
  });

  test("gives 128 + N for a signal, and forgives a Ctrl-D that comes too late", async () => {
    const recording = recordingOf("kill -USR1 $$", input(0, "\x04"), exit(1, 138));
    expect(await run(await buildScript(language, recording))).toMatchObject({ status: 138, stderr: "" });
  });

  test("fails with the screen when the mouse is off", async () => {
    const recording = recordingOf("echo plain; cat", output(0, MODES), input(1, "\x1b[<0;1;1M\x1b[<0;1;1m"), exit(2));
    const { status, stderr } = await run(await buildScript(language, recording));
    expect(status).toBe(1);
    expect(stderr).toMatch(/^trec: Cannot send click:0,0: the program has not turned the mouse on.\n.+\n│ plain\n$/);
  });

  test("types each secret at its own prompt, hides it from the program, and names one that is missing", async () => {
    const ask = (name: string) => `stty -echo; printf 'Password: '; read ${name}; stty echo; echo`;
    const script = `touch started; ${ask("a")}; sleep 0.6; ${ask("b")}; echo "$a,$b,$TREC_SECRET_1" > got`;
    const answer = (timeMs: number) => [output(timeMs, "\r\nPassword: "), secret(timeMs), input(timeMs, "\r")];
    const command = await buildScript(language, recordingOf(script, ...answer(0), ...answer(1), exit(2)));
    const cwd = scratch();
    const missing = await run(command, { cwd, env: { TREC_SECRET_1: "uno" } });
    expect(missing).toMatchObject({ status: 2, stderr: expect.stringContaining("a secret in TREC_SECRET_2, which") });
    expect(existsSync(join(cwd, "started"))).toBe(false);
    const given = await run(command, { cwd, env: { TREC_SECRET_1: "uno", TREC_SECRET_2: "dos" } });
    expect(given).toMatchObject({ status: 0, stdout: "Password: \r\nPassword: \r\n" });
    expect(readFileSync(join(cwd, "got"), "utf8")).toBe("uno,dos,\n");
  });

  test("types a secret at a prompt that looks like a shell's, if it was recorded there", async () => {
    const script = "printf 'db$ '; read x; exit $" + "{#x}";
    const recording = recordingOf(script, output(0, "db$ "), secret(1), input(2, "\r"), exit(3));
    const outcome = await run(await buildScript(language, recording), { env: { TREC_SECRET_1: "twelve-chars" } });
    expect(outcome).toMatchObject({ status: 12, stdout: expect.not.stringContaining("twelve") });
  });

  test("runs to its end when nobody reads its output", async () => {
    const recording = recordingOf("echo ready; read x; seq 50000; exit 4", input(0, "\r"), exit(1, 4));
    const { child, done } = start(await buildScript(language, recording));
    child.stdout.destroy();
    expect(await done).toMatchObject({ status: 4, stderr: "" });
  });

  describe("in the user's terminal", () => {
    /** Turns on much, asks a question, writes to the clipboard, and will not be hung up on. */
    const DRAW = "\x1b[?1049h\x1b[?25l\x1b[?1000h\x1b[c\x1b[6n\x1b]52;c;aGk=\x07\x1b[31mab\ncd";
    const PROGRAM = `trap '' HUP; echo $$ > program; echo $PPID > engine; stty raw -echo; printf '${DRAW}'; sleep 600`;
    let built: Promise<string[]> | undefined;
    const ways = [
      { way: "Ctrl-C", status: 130 },
      { way: "SIGTERM", status: 143 },
      // A TypeScript script is its own engine, so nothing of it is left to clean up after a SIGKILL.
      ...(language === "typescript"
        ? []
        : [
            { way: "SIGKILL", status: 137 },
            { way: "the engine's death", status: 3 },
          ]),
    ];

    test.each(ways)("only draws, and puts it back after $way", async ({ way, status }) => {
      built ??= buildScript(language, recordingOf(PROGRAM, exit(1)));
      const wrapper = `trap : INT; sh -c 'echo $$ > script; exec "$@"' sh "$@"; echo $? > status; exec cat > typed`;
      const user = await inTerminal(["sh", "-c", wrapper, "sh", ...(await built)]);
      const read = (name: string) => Number(readFileSync(join(user.cwd, name), "utf8"));
      await user.send("wait:ab\n  cd");
      expect(await user.session.status()).toMatchObject({ cursor: null, modes: { mouseTracking: "none" } });
      expect(Buffer.from(user.session.program.retained.bytes).toString()).not.toMatch(/\[c|\[6n|\]52/);

      if (way === "Ctrl-C") await user.send("ctrl-c");
      else if (way.startsWith("SIG")) process.kill(read("script"), way);
      else process.kill(read("engine"), "SIGKILL");
      await expect.poll(() => read("status")).toBe(status);
      await expect.poll(() => user.session.status()).toMatchObject({ cursor: {}, modes: { alternateScreen: false } });
      expect((await user.session.status()).cursor).not.toBeNull();
      // A dead engine can only hang up, which this program ignores. It goes when the user's terminal closes.
      if (status !== 3) await expect.poll(() => isAlive(read("program"))).toBe(false);
    });
  });
});
