/** The cases run concurrently, since most of their time is the recorded pace, which `replay` and `--update` keep. */

import { cpSync, existsSync, mkdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { LiveSession } from "../../src/session/live-session.ts";
import { run, trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";
import { trecInTerminal } from "../support/recorded-session.ts";
import { input, output, writeRecording } from "../support/recordings.ts";

/** Stands for a wait until the program has been quiet for long enough that its screen counts as settled in the recording. */
const READ = "read";
const QUICK = ["--timeout-ms", "2000"];
const env = { SHELL: "/bin/bash" };

/**
 * Records `command` in a folder that holds `app`. A RegExp among the steps is a wait. The file is kept outside the
 * folder, so that `rm` cannot reach it.
 */
async function record(command: string[], steps: (string | RegExp)[], app = "") {
  const [cwd, file] = [scratch(), join(scratch(), "a.trec")];
  mkdirSync(join(cwd, "build"));
  const write = (text: string) => writeFileSync(join(cwd, "app"), text);
  write(app);
  const session = await LiveSession.launch({ command, clean: true, cwd, record: file });
  for (const step of steps) {
    if (step === READ) await session.wait({ idle: true, settleMs: 200, timeoutMs: 20_000 });
    else if (typeof step === "string") await session.send({ steps: [step], timeoutMs: 20_000 });
    else await session.wait({ text: step.source, regex: true, timeoutMs: 20_000 });
  }
  await session.close({ graceMs: 20_000 });
  const verify = (...flags: string[]) => trec(["verify", file, ...QUICK, ...flags], { cwd, env });
  const replay = (...flags: string[]) => trec(["replay", "-f", file, ...QUICK, ...flags], { cwd, env });
  return { cwd, file, write, verify, replay };
}

/** A prompt with nothing after it, which therefore is not the one that the last line was typed at. */
const NEW_PROMPT = /\$(?!\s*\S)/;
const typed = (...lines: string[]) =>
  lines.flatMap((line) => [NEW_PROMPT, READ, `text:${line}`, `wait:$ ${line}`, "enter"]);

describe.concurrent.skipIf(lacks("bash"))("after a failed cd", () => {
  const CLEAN_UP = ["cd build", "rm -f *", "exit"];
  const ways = {
    "by hand": () => record(["bash"], typed(...CLEAN_UP)),
    "with no waits": () =>
      record(
        ["bash"],
        CLEAN_UP.flatMap((line) => [`text:${line}`, "enter"]),
      ),
    "faster than the echo": async () => {
      const made = await record(["true"], []);
      const events = [
        ...[output(0, "$ "), input(300, "cd build"), output(301, "cd build"), input(302, "\r")],
        ...[input(303, "rm -f *"), output(304, "\r\n$ "), input(305, "\r"), input(306, "exit"), input(307, "\r")],
        ...[output(308, "rm -f *\r\n$ exit\r\nexit\r\n"), { timeMs: 309, kind: "exit", status: 0 }],
      ];
      cpSync(writeRecording(events, { command: ["bash"], clean: true, cwd: made.cwd }), made.file);
      return made;
    },
    "in one write": () => record(["bash"], [`bytes:${Buffer.from(`${CLEAN_UP.join("\r")}\r`).toString("hex")}`]),
    "from a pipe": async () => {
      const made = await record(["true"], []);
      const input = `${CLEAN_UP.join("\n")}\n`;
      await trec(["record", "--clean", "--force", "-f", made.file], { cwd: made.cwd, env, input });
      return made;
    },
  };

  test.for(Object.entries(ways))("nothing more is typed of a recording made %s", async ([, make], { expect }) => {
    const { cwd, file, verify, replay } = await make();
    expect(await replay()).toMatchObject({ status: 0, stderr: "" });
    rmdirSync(join(cwd, "build"));
    const before = readFileSync(file);
    const runs = [verify, () => verify("--update"), () => verify("--update", "--yes"), replay];
    for (const start of [...runs, () => replay("--yes"), () => replay("--timing-mode", "screen")]) {
      const { status, stdout, stderr } = await start();
      expect([status, existsSync(join(cwd, "app"))]).toEqual([1, true]);
      expect(stdout + stderr).toContain("No such file or directory");
    }
    expect(readFileSync(file)).toEqual(before);
    expect([(await replay("--keep-going")).status, existsSync(join(cwd, "app"))]).toEqual([0, false]);
  });

  test("a line is held back until a shell that is slow to read has taken the one before", async ({ expect }) => {
    const shell = ["sh", "-c", "printf '$ '; sleep 0.3; PS1='$ ' exec bash --norc"];
    const { cwd, replay } = await record(shell, [
      NEW_PROMPT,
      `bytes:${Buffer.from(`${CLEAN_UP.join("\r")}\r`).toString("hex")}`,
    ]);
    rmdirSync(join(cwd, "build"));
    const { status } = await replay("--timing-mode", "screen");
    expect([status, existsSync(join(cwd, "app"))]).toEqual([1, true]);
  });

  test("that prints nothing, a prompt that shows the folder tells", async ({ expect }) => {
    const shell = ["env", "PS1=\\W$ ", "bash", "--norc"];
    const steps = [...typed("cd build 2>&-", "rm -f *"), NEW_PROMPT, READ];
    const { cwd, replay } = await record(shell, [...steps, "ctrl-d"]);
    expect(await replay()).toMatchObject({ status: 0, stderr: "" });
    rmdirSync(join(cwd, "build"));
    expect([(await replay()).status, existsSync(join(cwd, "app"))]).toEqual([1, true]);
  });
});

test.concurrent.skipIf(lacks("bash")).for([
  { was: "echo Total: 42", now: "echo Total: 43", replay: 0, update: 0 },
  { was: "echo a; echo done", now: "echo b; echo c; echo done", replay: 0, update: 0 },
  { was: "echo built", now: "echo skipped", replay: 1, update: 1 },
  { was: "echo done", now: "echo 'fatal: no branch'; echo done", replay: 1, update: 1 },
  { was: "echo done", now: "echo 'cd: build: Datei nicht gefunden'", replay: 1, update: 1 },
  { was: "echo 'error: one'", now: "echo 'error: one more'", replay: 0, update: 0 },
  { was: "echo 3 passed, 0 failed", now: "echo 4 passed, 0 failed", replay: 0, update: 0 },
  { was: "echo a ok", now: "echo a ok; echo b MISMATCH", replay: 1, update: 1 },
  { was: "echo disk mounted", now: "echo disk not mounted", replay: 1, update: 1 },
  { was: "echo a.o z.o", now: "echo a.o b.o z.o", replay: 0, update: 0 },
  { was: "echo 3", now: "echo 300", replay: 1, update: 1 },
  { was: "echo 1234", now: "echo 98765", replay: 0, update: 0 },
  { was: "echo -rw-r--r-- ann 5 2020-01-01 a", now: "echo -rw-r--r-- bob 7 2023-05-06 a", replay: 0, update: 0 },
  { was: "echo 3 passed, 0 failed", now: "echo 1 passed, 2 failed", replay: 1, update: 1 },
  { was: "echo Sicherung abgeschlossen", now: "echo Sicherung fehlgeschlagen", replay: 1, update: 1 },
  { was: "seq 40", now: "cd nowhere; seq 40", replay: 1, update: 1 },
  { was: "echo 'error: old'; seq 40", now: "echo 'error: old'; seq 90", replay: 0, update: 0 },
  { was: "true", now: "echo nope", replay: 1, update: 1 },
  { was: "echo ok", now: "false", replay: 1, update: 1 },
  { was: "echo ok", now: "printf 'Sure? '; read x", replay: 1, update: 1 },
  { was: "echo ok", now: "sleep 0.7; echo ok", replay: 0, update: 0 },
])(
  "a command that was `$was` and is `$now`: replay $replay, update $update",
  async ({ was, now, ...statuses }, { expect }) => {
    const { cwd, write, verify, replay } = await record(["bash"], typed("sh app", "echo >> next", "exit"), was);
    write(now);
    expect({ replay: (await replay()).status, update: (await verify("--update")).status }).toEqual(statuses);
    expect(readFileSync(join(cwd, "next"), "utf8")).toHaveLength(3 - statuses.replay - statuses.update);
  },
);

test.concurrent.skipIf(lacks("bash"))(
  "any output is accepted when the input that is left only ends the session",
  async ({ expect }) => {
    const { write, verify } = await record(["bash"], typed("sh app", "exit"), "true");
    write("echo 'error: new'");
    expect((await verify("--update")).stdout).toContain("1 updated");
  },
);

test.concurrent.skipIf(lacks("bash"))("today's shell may have another prompt, of two lines", async ({ expect }) => {
  const [cwd, home, file] = [scratch(), scratch(), join(scratch(), "a.trec")];
  mkdirSync(join(cwd, "build"));
  const input = "cd build\necho >> next\nexit\n";
  await trec(["record", "-f", file], { cwd, env: { SHELL: "/bin/sh" }, input });
  writeFileSync(join(home, ".bashrc"), "PS1='\\w\\n❯ '");
  expect(await trec(["replay", "-f", file], { cwd, env: { ...env, HOME: home } })).toMatchObject({ status: 0 });
  expect(readFileSync(join(cwd, "build/next"), "utf8")).toBe("\n\n");
});

const QUESTIONS = {
  "at the cursor": (word: string) => `printf "Your ${word}? "; read ${word}`,
  "on the line above": (word: string) => `echo "Give your ${word}"; read ${word}`,
  "above a prompt": (word: string) => `echo "Give your ${word}"; printf "> "; read ${word}`,
  "that differ in a number": (word: string) => `printf "Line ${word === "name" ? 1 : 2}: "; read ${word}`,
  "on a full screen": (word: string) =>
    `printf '\\033[?1049h\\033[2J\\033[HSet-up\\n\\nOK   Cancel   Help   Back\\n\\nYour ${word}\\n'; read ${word}`,
};
const form = (ask: (word: string) => string, ...words: string[]) =>
  ['printf "Ready? "; read ready', ...words.map(ask), 'echo "$name,$city" > answers'].join("; ");
const ANSWERS = { y: /Ready\?/, Ada: /name|Line 1/, Paris: /city|Line 2/ };
const ANSWERED = Object.entries(ANSWERS).flatMap(([text, question]) => [question, READ, `text:${text}`, "enter"]);

test.concurrent.for(Object.entries(QUESTIONS))("swapped questions %s get no answers", async ([, ask], { expect }) => {
  const { cwd, file, write, verify, replay } = await record(["sh", "app"], ANSWERED, form(ask, "name", "city"));
  const before = readFileSync(file);
  write(form(ask, "city", "name"));
  const { status, stdout } = await verify("--update", "--json");
  expect([status, JSON.parse(stdout).results[0].failure]).toMatchObject([
    1,
    { code: "cue_missing", step: 2, input: ["text:y", "enter"] },
  ]);
  expect((await replay()).status).toBe(1);
  expect([readFileSync(file), readFileSync(join(cwd, "answers"), "utf8")]).toEqual([before, "Ada,Paris\n"]);
});

const FULL_SCREEN = "printf '\\033[?1049h\\033[H'; ";
const MONITOR = "for row in a b c; do echo $row $$ 1 2 3 4 5 6 7; done";

test.concurrent.for([
  { was: "echo Keep a backup", now: "echo Erase everything", status: 1 },
  { was: "echo Remove:; echo a.o", now: "echo Remove:; echo a.o; echo thesis.tex", status: 1 },
  { was: "echo Remove 3 files", now: "echo Remove 3000 files", status: 1 },
  { was: "echo Wipe sda1", now: "echo Wipe sda2", status: 1 },
  { was: "echo Remove order 10017", now: "echo Remove order 10018", status: 1 },
  { was: "echo Needs 12.5 MB, free: 900", now: "echo Needs 14 MB, free: 750", status: 0 },
  { was: "echo Removes 5 MB", now: "echo Removes 900 MB", status: 1 },
  { was: "echo '1) disk of 500 GB'", now: "echo '1) disk of 250 GB'", status: 1 },
  { was: "echo cache; seq 40", now: "echo photos; seq 40", status: 1 },
  { was: "echo '1) save'; echo '2) wipe'", now: "echo '1) wipe'; echo '2) save'", status: 1 },
  { was: `${FULL_SCREEN}echo save; echo wipe`, now: `${FULL_SCREEN}echo wipe; echo save`, status: 1 },
  { was: `${FULL_SCREEN}echo old; echo keep`, now: `${FULL_SCREEN}echo keep`, status: 1 },
  { was: `${FULL_SCREEN}${MONITOR}`, now: `${FULL_SCREEN}${MONITOR}`, status: 0 },
  { was: "date; echo Tip: rest; echo at 3f2a9c1", now: "date; echo Tip: walk; echo at 77b0e4d", status: 0 },
])("the answer to `$was` is held back from `$now`: $status", async ({ was, now, status }, { expect }) => {
  const asking = (text: string) => `${text}; printf "> "; read answer; echo >> answered`;
  const { cwd, write, verify, replay } = await record(["sh", "app"], [/>/, READ, "text:1", "enter"], asking(was));
  write(asking(now));
  const runs = [await replay(), await verify("--update")];
  expect(runs.map((ran) => [ran.status, /not typed/.test(ran.stdout + ran.stderr)])).toEqual(
    Array(2).fill([status, status === 1]),
  );
  expect(readFileSync(join(cwd, "answered"), "utf8")).toHaveLength(3 - 2 * status);
});

/** Records `script`, which shows the file `app`, then replays it with other text. Tells whether all input was typed. */
async function goesOn(script: string, steps: (string | RegExp)[], was: string, now: string) {
  const paced = steps.flatMap((step) => (typeof step === "string" ? [READ, step] : [step]));
  const { cwd, write, replay } = await record(["sh", "-c", `${script}; touch done`], paced, `${was}\n`);
  rmSync(join(cwd, "done"));
  write(`${now}\n`);
  const { status, stderr } = await replay();
  const isDone = existsSync(join(cwd, "done"));
  expect([status, stderr.includes("not typed")]).toEqual(isDone ? [0, false] : [1, true]);
  return isDone;
}

test.concurrent.for([
  { was: "Welcome", now: "New version out\nWelcome\nClosed on Friday", goesOn: true },
  { was: "Session 4821", now: "Session 77", goesOn: true },
  { was: "Connected to db1", now: "Connected to db2", goesOn: false },
  { was: "Connected", now: "Connected\nWarning: production", goesOn: false },
  { was: "acme loses a.o", now: "acme loses a.o\nand thesis.tex", goesOn: false },
])("free text after $was, now $now, goes on: $goesOn", async ({ was, now, ...row }, { expect }) => {
  const steps = [/Name:/, "text:acme", "enter"];
  expect(await goesOn("cat app; printf 'Name: '; read name", steps, was, now)).toBe(row.goesOn);
});

test.concurrent.for([
  { prompt: ">>>", next: "drop", was: "<object at 0x7f10>\n0.25", now: "<object at 0x5e88>\n0.75", goesOn: true },
  { prompt: ">>>", next: "drop", was: "a.o\nz.o", now: "a.o\nthesis\nz.o", goesOn: false },
  { prompt: ">>>", next: "n", was: "t = 1700", now: "t = 1800", goesOn: true },
  { prompt: ">>>", next: "n", was: "Keep order 17?", now: "Keep order 18?", goesOn: false },
  { prompt: "$", next: "drop a.o", was: "a.o\nz.o", now: "a.o\nthesis\nz.o", goesOn: true },
  { prompt: "$", next: "drop *", was: "a.o\nz.o", now: "a.o\nthesis\nz.o", goesOn: false },
])("$prompt $next after $was, now $now, goes on: $goesOn", async ({ prompt, next, was, now, ...row }, { expect }) => {
  const read = `printf '${prompt} '; read line`;
  const steps = [/[>$]/, "text:list", "enter", /list\n[^>$]+[>$]/, `text:${next}`, "enter"];
  expect(await goesOn(`${read}; cat app; ${read}`, steps, was, now)).toBe(row.goesOn);
});

const FULL_SCREEN_PROGRAMS = {
  vim: "vim --clean -n app",
  less: "(cat app; seq 40) | less; printf 'Name: '; read name",
  fzf: "fzf < app",
  dialog: 'dialog --yesno "$(cat app)" 10 40',
  sh: `${FULL_SCREEN}cat app; stty -icanon; head -c 1`,
};
const SAVE = ["text::wq", "enter"];
const TEXT = "one\ntwo\nend";
const OTHER_TEXT = "one\nother\nend";

describe.concurrent.for([
  { program: "vim", keys: ["text:G", "text:o", "text:new", "escape", ...SAVE], now: OTHER_TEXT, goesOn: true },
  { program: "vim", keys: ["text:j", "text:dd", ...SAVE], now: OTHER_TEXT, goesOn: false },
  { program: "vim", keys: ["text:jdd", ...SAVE], now: OTHER_TEXT, goesOn: false },
  { program: "vim", keys: ["text::2d", "enter", ...SAVE], now: OTHER_TEXT, goesOn: false },
  { program: "less", keys: ["text:/end", "enter", "text:q", /Name:/, "enter"], now: OTHER_TEXT, goesOn: true },
  { program: "fzf", keys: ["text:tw", /1\/3/, "enter"], now: `first\n${TEXT}`, goesOn: true },
  { program: "fzf", keys: ["enter"], now: `${TEXT}\nlast`, goesOn: true },
  { program: "fzf", keys: ["enter"], now: `first\n${TEXT}`, goesOn: false },
  { program: "dialog", keys: ["space"], now: OTHER_TEXT, goesOn: false },
  { program: "dialog", keys: ["right", "enter"], now: OTHER_TEXT, goesOn: false },
  { program: "sh", keys: ["text:k"], was: "test\n[k]ill end", now: "payroll\n[k]ill end", goesOn: false },
] as const)("in $program, $keys on $now", ({ program, keys, now, ...row }) => {
  test.skipIf(lacks(program))(`goes on: ${row.goesOn}`, async ({ expect }) => {
    const was = "was" in row ? row.was : TEXT;
    expect(await goesOn(FULL_SCREEN_PROGRAMS[program], [/end/, ...keys], was, now)).toBe(row.goesOn);
  });
});

test.concurrent.skipIf(lacks("dialog"))(
  "stops when only colour shows that another button is selected",
  async ({ expect }) => {
    expect(await goesOn("dialog $(cat app) --yesno end 10 40", [/end/, "enter"], "--defaultno", "")).toBe(false);
  },
);

test.concurrent.skipIf(lacks("less"))("stops at a pager that shows a new error", async ({ expect }) => {
  const keys = [/end/, "text:q", /Name/, "text:Ada", "enter"];
  const goesOnAfter = (line) => goesOn(FULL_SCREEN_PROGRAMS.less, keys, "copy: done\nend", `${line}\nend`);
  expect([await goesOnAfter("copy: failed"), await goesOnAfter("copy: finished")]).toEqual([false, true]);
});

test.concurrent.skipIf(lacks("bash", "tmux")).for([
  { was: "shell 4821", now: "shell 77", goesOn: true },
  { was: "backup complete", now: "backup skipped", goesOn: false },
])("inside tmux, a command after $was, now $now, goes on: $goesOn", async ({ was, now, ...row }, { expect }) => {
  const tmux = ["tmux", "-S", join(scratch(), "socket"), "-f", "/dev/null"];
  const script = `${tmux.join(" ")} new "PS1='$ ' bash --norc"`;
  const steps = [/\$/, "text:cat app", "enter", /app\n.+\n\$/, "text:true; exit", "enter"];
  try {
    expect(await goesOn(script, steps, was, now)).toBe(row.goesOn);
  } finally {
    await run([...tmux, "kill-server"]);
  }
});

test.concurrent.skipIf(lacks("bash"))("a line that Tab completed differently is not entered", async ({ expect }) => {
  const steps = [...typed("mkdir -p $(cat app)"), NEW_PROMPT, READ, "text:rmdir run", "tab", /run-1/, READ, "enter"];
  const { cwd, write, verify, replay } = await record(["bash"], [...steps, ...typed("exit")], "run-1");
  write("run-2");
  for (const start of [replay, () => verify("--update")])
    expect([(await start()).status, existsSync(join(cwd, "run-2"))]).toEqual([1, true]);
});

test.concurrent.skipIf(lacks("bash", "tmux"))("a failed cd inside tmux stops the input", async ({ expect }) => {
  const tmux = ["tmux", "-S", join(scratch(), "socket"), "-f", "/dev/null", "new", "PS1='$ ' bash --norc"];
  const steps = [/\$/, READ, "text:cd build", "enter", /build\n\$/, READ, "text:rm -f *; exit", "enter"];
  const { cwd, replay } = await record(tmux, steps);
  expect(await replay()).toMatchObject({ status: 0, stderr: "" });
  rmdirSync(join(cwd, "build"));
  try {
    expect([(await replay()).status, existsSync(join(cwd, "app"))]).toEqual([1, true]);
  } finally {
    await run([...tmux.slice(0, 3), "kill-server"]);
  }
});

test.concurrent("answers that were typed ahead of swapped questions are not stored", async ({ expect }) => {
  const ask = (word: string) => `sleep 0.2; ${QUESTIONS["at the cursor"](word)}`;
  const steps = [ANSWERS.y, ...Object.keys(ANSWERS).flatMap((text) => [`text:${text}`, "enter"])];
  const { file, write, verify } = await record(["sh", "app"], steps, form(ask, "name", "city"));
  const before = readFileSync(file);
  write(form(ask, "city", "name"));
  expect([(await verify("--update")).status, readFileSync(file)]).toEqual([1, before]);
});

test("at a terminal, --update shows the screen and asks", async () => {
  const app = form(QUESTIONS["at the cursor"], "name", "city");
  const { file, write, verify } = await record(["sh", "app"], ANSWERED, app);
  const before = readFileSync(file);
  write(app.replace("Your name", "Full name"));
  for (const [answer, status] of [
    ["n", 1],
    ["y", 0],
  ] as const) {
    const user = await trecInTerminal(["verify", "--update", file, ...QUICK], { cols: 200, rows: 50 });
    await user.send("wait:[y/N]", `text:${answer}`, "enter");
    expect([await user.exited(), readFileSync(file).equals(before)]).toEqual([status, status === 1]);
    expect(user.text()).toContain(
      '│ Full name?\nThe recording has the prompt "Your name?" here, and this run has "Full name?".',
    );
  }
  expect((await verify()).status).toBe(0);
  write(app);
  expect((await verify("--update", "--keep-going")).stdout).toContain("1 updated");
});

test.concurrent.skipIf(lacks("bash"))("a shell that starts slowly may have another prompt too", async ({ expect }) => {
  const [cwd, home] = [scratch(), scratch()];
  // Two lines were typed before the shell showed anything.
  const ahead = [
    input(12, "cd build\n"),
    input(16, "echo >> next\n"),
    output(18, "$ cd build\r\n$ echo >> next\r\n$ "),
  ];
  const events = [...ahead, input(20, "exit\n"), output(21, "exit\r\n"), { timeMs: 22, kind: "exit", status: 0 }];
  const file = writeRecording(events, { command: ["/bin/sh"], shell: true, cwd });
  mkdirSync(join(cwd, "build"));
  writeFileSync(join(home, ".bashrc"), "sleep 0.5; PS1='\\w\\n❯ '");
  const outcome = await trec(["replay", "-f", file], { cwd, env: { ...env, HOME: home } });
  expect([outcome.status, readFileSync(join(cwd, "build/next"), "utf8")]).toEqual([0, "\n"]);
});
