import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { scratch } from "../../support/isolate.ts";
import { lacks } from "../../support/programs.ts";
import { startSshd } from "../../support/sshd.ts";
import { open } from "../../support/terminal.ts";
import { PROGRAMS } from "./programs.ts";

/** Long enough for a line to have started, and short enough to wait out. */
const BRIEF = { timeoutMs: 1500 };
const done = (output: string, exit: number | null = 0) => ({ output, exit, state: "done", omittedLines: 0 });

/** A session whose home holds `files`. */
function openAtHome(command: string[], files: Record<string, string> = {}, options = {}) {
  const home = scratch();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  }
  return open(command, { cwd: home, ...options, env: { HOME: home, ...options.env } });
}

for (const [name, { needs, start, round }] of Object.entries(PROGRAMS)) {
  test.skipIf(lacks(...needs))(`gives the output of each line in ${name}`, async () => {
    const { command, stop } = await start();
    if (stop) onTestFinished(stop);
    const session = await openAtHome(command);
    for (let n = 1; n <= 24; n++) {
      const { line, output, exit } = round(n);
      expect({ line, ...(await session.exec(line)) }).toMatchObject({ line, ...done(output, exit) });
    }
  });
}

const SHELLS = {
  bash: {
    rc: ".bashrc",
    loop: "for i in 1 2; do\n\techo $i\ndone",
    twoLines: "PS1='\\w $?\\n> '; PROMPT_COMMAND='echo hook'",
    starship: 'eval "$(starship init bash)"',
  },
  zsh: {
    rc: ".zshrc",
    loop: "for i in 1 2; do\n\techo $i\ndone",
    twoLines: "PROMPT=$'%~ %?\\n> '; RPROMPT=right; precmd() { echo hook }; PROMPT_EOL_MARK='<eol>'",
    starship: 'eval "$(starship init zsh)"',
  },
  fish: {
    rc: ".config/fish/config.fish",
    loop: "for i in 1 2\n\techo $i\nend",
    twoLines: "function fish_prompt; echo $PWD $status; echo -n '> '; end; function fish_right_prompt; echo right; end",
    starship: "starship init fish | source",
  },
};

for (const [shell, { rc, loop, twoLines, starship }] of Object.entries(SHELLS)) {
  describe.skipIf(lacks(shell))(shell, () => {
    test.each([
      { line: "", ...done("") },
      { line: loop, ...done("1\n2\n") },
      { line: "printf 'a\tb' | wc -c", ...done("3\n") },
      { line: "echo one\necho two; false", ...done("one\ntwo\n", 1) },
      { line: "printf '10%%\\r100%%\\n'", ...done("100%\n") },
      { line: "printf 'a\\nb\\n\\033[2Ac\\nd\\n'", ...done("c\nd\n") },
      { line: "echo 漢字 é 😀; echo; echo '  x'", ...done("漢字 é 😀\n\n  x\n") },
      { line: "printf '\\033[H\\033[2J'; echo cleared", ...done("cleared\n") },
      { line: "printf '$ '; sleep 0.4; printf '\\n# '; sleep 0.4; echo", ...done("$\n#\n") },
      { line: "printf 'a\\033]133;D;0\\a\\033]133;A\\a$ '; sleep 0.4; echo b; false", ...done("a$ b\n", 1) },
      { line: "sh -c 'kill -TERM $$' 2>/dev/null", exit: 143 },
    ])("runs $line", async ({ line, ...result }) => {
      const session = await openAtHome([shell]);
      await session.exec("false");
      expect(await session.exec(line)).toMatchObject(result);
    });

    for (const [kind, setUp] of Object.entries({ "a two-line prompt": twoLines, starship })) {
      test.skipIf(kind === "starship" && lacks("starship"))(
        `is exact with ${kind}, and leaves it as it is`,
        async () => {
          const files = { [rc]: `${setUp}\n` };
          const session = await openAtHome([shell], files);
          for (let n = 1; n <= 6; n++) {
            const { line, output, exit } = PROGRAMS[shell].round(n);
            expect(await session.exec(line)).toEqual(done(output, exit));
          }
          const screens = [];
          for (const plainShell of [false, true]) {
            const other = await openAtHome([shell], files, { plainShell, cwd: "/usr" });
            await other.waitForPrompt({ timeoutMs: 20_000 });
            await other.send("text:false", "enter");
            await other.waitForPrompt({ timeoutMs: 20_000 });
            screens.push(await other.text());
          }
          expect(screens[0]).toBe(screens[1]);
        },
      );
    }

    test("says that a line is unfinished, and takes its rest", async () => {
      const session = await openAtHome([shell]);
      expect(await session.exec("echo 'a")).toMatchObject({ output: "", state: "running", waitsFor: "rest-of-line" });
      expect(await session.exec("b'")).toEqual(done("a\nb\n"));
    });

    test("a line that does not parse fails, and leaves nothing behind", async () => {
      const session = await openAtHome([shell]);
      const { exit, state, output } = await session.exec("echo )");
      expect([exit > 0, state, output]).toEqual([true, "done", expect.stringContaining(")")]);
      expect(await session.exec("echo next")).toEqual(done("next\n"));
    });

    test("a question runs on, and the next line answers it", async () => {
      const session = await openAtHome([shell]);
      await session.send(`text:sh -c 'printf "Name? "; read a; echo "Hi $a"; exit 4'`, "enter", "wait:Name? ");
      expect((await session.read()).output).toMatch(/Name\? $/);
      await expect.poll(() => session.read()).toMatchObject({ state: "running", waitsFor: "input" });
      expect(await session.exec("Ada")).toEqual(done("Hi Ada\n", 4));
    });

    test("at the timeout the command runs on, no line is typed into it, and Ctrl-C ends it", async () => {
      const session = await openAtHome([shell]);
      await session.exec("true");
      await session.read();
      const first = await session.exec("echo start; sleep 600", BRIEF);
      expect(first).toMatchObject({ exit: null, state: "running" });
      await expect(session.exec("touch typed", { timeoutMs: 300 })).rejects.toMatchObject({ code: "no_prompt" });
      await session.send("wait:start", "ctrl-c");
      await session.waitForPrompt({ timeoutMs: 20_000 });
      const rest = await session.read();
      expect([first.output + rest.output, rest.exit]).toEqual([expect.stringMatching(/^start\n(\^C\n?)?$/), 130]);
      expect(await session.exec("ls")).toEqual(done(""));
    });

    test.skipIf(lacks("less"))("types nothing into a full-screen program, and leaves out what it drew", async () => {
      const session = await openAtHome([shell], { "a.txt": "paged\n" }, { env: { LESS: null } });
      await session.exec("true");
      await session.read();
      await session.send("text:less a.txt; echo after", "enter", "wait:paged");
      expect(await session.read()).toMatchObject({ output: "", state: "running", waitsFor: "full-screen" });
      await expect(session.exec("v")).rejects.toMatchObject({ code: "full_screen", exitCode: 3 });
      await session.send("q");
      await session.waitForPrompt({ timeoutMs: 20_000 });
      expect(await session.read()).toEqual(done("after\n"));
    });

    test("what a background job prints later goes to read", async () => {
      const session = await openAtHome([shell]);
      await session.exec("mkfifo go; sh -c 'sh -c \"read a < go; echo la$0\" &' ter");
      await session.read();
      writeFileSync(join((await session.status()).cwd, "go"), "\n");
      await session.waitForText("later");
      expect(await session.exec("echo next")).toEqual(done("next\n"));
      expect((await session.read()).output).toBe("later\n");
      expect((await session.read()).output).toBe("");
    });

    test.skipIf(lacks("dash"))("enters a nested shell and leaves it", async () => {
      const session = await openAtHome([shell]);
      expect(await session.exec("env PS1='in$ ' dash")).toEqual({ ...done("", null), prompt: "in$ " });
      expect(await session.exec("echo inner; false")).toEqual(done("inner\n", null));
      expect(await session.exec("exit 5")).toEqual(done("", 5));
      expect(await session.exec("echo outer")).toEqual(done("outer\n"));
    });

    test("reports a shell that exits", async () => {
      const session = await openAtHome([shell]);
      expect(await session.exec("echo bye; exit 7")).toMatchObject({
        output: expect.stringMatching(/^bye\n/),
        exit: 7,
        state: "ended",
      });
      await expect(session.exec("true")).rejects.toMatchObject({ code: "program_exited", exitCode: 3 });
    });

    test("refuses to add to text that is typed at the prompt", async () => {
      const session = await openAtHome([shell]);
      await session.exec("true");
      await session.send("text:touch ", "see:touch");
      await expect(session.exec("other")).rejects.toMatchObject({ code: "line_not_empty" });
      await session.send("ctrl-c");
      expect(await session.exec("ls")).toEqual(done(""));
    });
  });
}

describe.skipIf(lacks("bash", "zsh"))("the hooks", () => {
  const FILES = { ".bashrc": "from=rc", ".profile": "from=profile", own: "from=own", ".zshenv": "from=env" };

  test.each([
    { command: ["bash"], from: "rc" },
    { command: ["bash", "--norc"], from: "" },
    { command: ["bash", "-l"], from: "profile" },
    { command: ["bash", "--rcfile", "own", "-i"], from: "own" },
    { command: ["bash", "--noprofile", "--norc", "-eu"], from: "" },
    { command: ["zsh"], from: "env" },
    { command: ["zsh", "-f"], from: "" },
    { command: ["zsh", "-il"], from: "env" },
  ])("$command reads the files that it would without them", async ({ command, from }) => {
    const session = await openAtHome(command, FILES);
    expect(await session.exec('echo "[${from-}]"; false && true')).toEqual(done(`[${from}]\n`, 1));
    expect(await session.exec("env | grep -E '^(TREC_(BASH|Z)|ZDOTDIR|PROMPT_COMMAND)' && true")).toEqual(done("", 1));
    expect(readdirSync((await session.status()).cwd).sort()).toEqual(Object.keys(FILES).sort());
  });

  test("keep the status, the last argument and the user's own hook, and survive a new one", async () => {
    const session = await openAtHome(["bash"], { ".bashrc": "PROMPT_COMMAND='seen=$?'" });
    await session.exec("sh -c 'exit 3' last");
    expect(await session.exec("echo $? $_ $seen")).toEqual(done("3 last 3\n"));
    await session.exec("set -x");
    expect((await session.exec("true")).output).toBe("+ true\n");
    await session.exec("set +x; PROMPT_COMMAND=true");
    expect(await session.exec("false")).toEqual(done("", 1));
  });

  test("join a library of precmd functions, which has taken over PROMPT_COMMAND", async () => {
    const library = `status() { return $1; }; precmd_functions=(:)
      PROMPT_COMMAND='last=$?; for f in "\${precmd_functions[@]}"; do status $last; $f; done'`;
    const session = await openAtHome(["bash"], { ".bashrc": library });
    expect(await session.exec("echo ${#PROMPT_COMMAND[@]}; (exit 4)")).toEqual(done("1\n", 4));
  });

  test("a shell's own question about a line is shown", async () => {
    const session = await openAtHome(["zsh"], { ".zshrc": "setopt correct" });
    expect(await session.exec("ehco hi")).toMatchObject({
      output: expect.stringContaining("correct"),
      waitsFor: "input",
    });
  });

  test("after Escape, no line is typed into an editor that may take it for commands", async () => {
    const session = await openAtHome(["bash"], { ".bashrc": "set -o vi" });
    await session.exec("true");
    await session.send("escape");
    await expect(session.exec("echo hi")).rejects.toMatchObject({ code: "line_not_empty" });
  });

  test("are not given to a shell with a script", async () => {
    const session = await openAtHome(["bash", "-c", 'echo "[$PROMPT_COMMAND]"']);
    await session.waitForExit();
    expect(await session.read()).toMatchObject({ output: "[]\n", state: "ended" });
  });

  test("a line that bash rejects without a status fails", async () => {
    const session = await openAtHome(["bash"]);
    expect(await session.exec('echo "a!missing"')).toMatchObject({
      output: expect.stringContaining("event not found"),
      exit: 1,
      state: "done",
    });
  });
});

test.skipIf(lacks("bash"))("says how many lines of 100 MB it left out", async () => {
  const session = await openAtHome(["bash"]);
  const line = "0123456789".repeat(10).slice(1);
  const { output, omittedLines, exit } = await session.exec(`yes ${line} | head -n 1000000; echo end`, {
    timeoutMs: 55_000,
  });
  const lines = output.split("\n").slice(0, -1);
  const wholeLines = lines.filter((each) => each === line).length;
  expect([exit, lines.at(-1), omittedLines + wholeLines]).toEqual([0, "end", 1_000_000]);
  expect(await session.exec("seq 10", { maxLines: 2 })).toEqual({ ...done("9\n10\n"), omittedLines: 8 });
});

test.skipIf(lacks("bash"))("calls at the same time take turns, and a resize loses nothing", async () => {
  const session = await openAtHome(["bash"]);
  const results = await Promise.all([1, 2, 3].map((n) => session.exec(`echo ${n}`)));
  expect(results).toEqual(["1\n", "2\n", "3\n"].map((output) => done(output)));
  const long = "x".repeat(150);
  const running = session.exec(`echo ${long}; echo rea''dy; read -s a; echo end`);
  await session.send("see:ready", "resize:40x10", "enter");
  expect(await running).toEqual(done(`${long}\nready\nend\n`));
});

describe.skipIf(lacks("python3"))("without marks", () => {
  test.each([
    { line: "print('a', end='')", ...done("a", null) },
    { line: "import time; print('>>> ', end='', flush=True); time.sleep(0.4); print(1)", ...done(">>> 1\n", null) },
    { line: "for i in 1, 2:\n    print(i)", ...done("1\n2\n", null) },
    { line: "for i in 1, 2: print(i)\n", ...done("1\n2\n", null) },
    { line: "x = [1,", output: "", state: "running", waitsFor: "rest-of-line" },
    { line: "import sys; sys.ps1 = 'py> '", ...done("", null), prompt: "py> " },
    { line: "raise SystemExit(3)", exit: 3, state: "ended" },
  ])("Python runs $line", async ({ line, ...result }) => {
    expect(await (await openAtHome(["python3"])).exec(line)).toMatchObject(result);
  });

  test.skipIf(lacks("ipython3"))("an editor that indents by itself gets a block as it is", async () => {
    const session = await openAtHome(["ipython3"]);
    await session.exec("def f(a):\n    if a:\n        return 1\n\n    return 2");
    expect((await session.exec("f(0)")).output).toBe("Out[2]: 2\n");
  });

  test("a prompt that looks like none is known from the cursor, or from the option", async () => {
    const script = "while True: print(input('say '), input('more '))";
    const session = await openAtHome(["python3", "-c", script]);
    expect(await session.exec("a", { prompt: /more $/ })).toMatchObject(done("", null));
    expect(await session.exec("b", { prompt: /SAY$/i })).toMatchObject(done("a b\n", null));
  });

  test.each([
    { first: "> ", more: ">> " },
    { first: "> ", more: "+ " },
    { first: "* ", more: "" },
    { first: "1 ?- ", more: "| " },
    { first: "sum> ", more: "sum { " },
  ])("enters several lines at the prompts '$first' and '$more'", async ({ first, more }) => {
    const script = `while True:\n a = input("${first}")\n while a[-1] == "+": a += input("${more}")\n print(eval(a))`;
    const session = await openAtHome(["python3", "-c", `import readline\n${script}`]);
    for (const n of [3, 4]) expect(await session.exec(`1 +\n2 +\n${n}`)).toEqual(done(`${3 + n}\n`, null));
  });

  test("a program that shows no prompt is done when it reads again, if the option says so", async () => {
    const session = await openAtHome(["sh", "-c", "while read a; do sleep 0.3; echo got $a; done"]);
    expect(await session.exec("a", { prompt: /^$/ })).toMatchObject(done("got a\n", null));
  });

  test.skipIf(lacks("less"))("a pager on the main screen is no prompt, and is given no line", async () => {
    const session = await openAtHome(["python3"]);
    await session.send("see:>>>", "text:import os; os.system('echo a | less -X')", "enter", "wait:(END)");
    await expect(session.exec("v", BRIEF)).rejects.toMatchObject({ code: "no_prompt" });
  });

  test.skipIf(lacks("bash"))(
    "keeps what follows a cleared screen, although the prompt lands on its old row",
    async () => {
      const session = await openAtHome(["bash", "--norc"], {}, { plainShell: true });
      for (const word of ["a", "b", "b"]) expect((await session.exec(`clear; echo ${word}`)).output).toBe(`${word}\n`);
    },
  );

  test.skipIf(lacks("bash"))("leaves out the upper line of a prompt, although it changes", async () => {
    const session = await openAtHome(["bash", "--norc"], {}, { plainShell: true, env: { PS1: "\\w\\n$ " } });
    const results = [await session.exec("cd /usr"), await session.exec("printf a"), await session.exec("echo b")];
    expect(results.map(({ output }) => output)).toEqual(["", "a", "b\n"]);
  });

  test("a question that is asked again is still waiting", async () => {
    const session = await openAtHome(["python3", "-c", "while input('Sure? ') != 'y': print('No.')"]);
    expect(await session.exec("n")).toMatchObject({ output: "No.\nSure? ", state: "running", waitsFor: "input" });
  });

  test("refuses keys that are not text", async () => {
    const session = await openAtHome(["python3"]);
    for (const line of ["\x03", "a\x1b[201~", "'\t'"])
      await expect(session.exec(line)).rejects.toMatchObject({ code: "usage" });
  });
});

test.skipIf(lacks("bash", "zsh", "fish", "dash")).each([
  { command: ["dash"], env: { PS1: "$ " } },
  { command: ["bash", "--norc"], env: { PS1: "$ " } },
  { command: ["zsh", "-f"], env: { PS1: "$ " } },
  { command: ["fish", "--no-config", "-C", "function fish_prompt; printf '$ '; end"], env: {} },
])("in $command without marks, output on the prompt's line is kept each time", async ({ command, env }) => {
  const session = await openAtHome(command, {}, { plainShell: true, env });
  for (const text of ["200", "200", "404", "50%", "a $"])
    expect((await session.exec(`printf %s '${text}'`)).output).toBe(text);
});

test.skipIf(lacks("bash", "zsh", "dash")).each([
  { command: ["bash", "--norc"], options: {} },
  { command: ["zsh", "-f"], options: {} },
  { command: ["dash"], options: { prompt: /\(env\) \$ / } },
])("in $command without marks, a prompt that grows at its start is no output", async ({ command, options }) => {
  const session = await openAtHome(command, {}, { plainShell: true, env: { PS1: "$ " } });
  await session.exec("true");
  expect((await session.exec("PS1='(env) $ '", options)).output).toBe("");
  expect((await session.exec("echo a")).output).toBe("a\n");
});

test.skipIf(lacks("sshd", "ssh", "ssh-keygen", "bash", "zsh"))("follows ssh to other shells", async () => {
  const home = scratch();
  const marks = "PS0='\\e]133;C\\a' PS1='\\[\\e]133;D;$?\\a\\e]133;A\\a\\]far$ \\[\\e]133;B\\a\\]'";
  writeFileSync(join(home, "marks"), marks);
  const { ssh, stop } = await startSshd({ HOME: home });
  onTestFinished(stop);
  const session = await openAtHome(["bash"]);
  expect(await session.exec(`${ssh} -qt box 'bash --rcfile ~/marks'`)).toMatchObject({ prompt: "far$ " });
  expect(await session.exec("printf 'far$ '; sleep 0.4; echo; (exit 6)")).toEqual(done("far$\n", 6));
  expect(await session.exec("PS1='z%# ' zsh -f")).toMatchObject({ state: "done", exit: null });
  expect(await session.exec("printf open")).toEqual(done("open", null));
  expect(await session.exec("exit 2")).toEqual(done("", 2));
  expect(await session.exec("exit 3")).toMatchObject({ exit: 3 });
  expect(await session.exec("echo home")).toEqual(done("home\n"));
});
