/** After Enter on the main screen, a wait looks at the program's answer. */

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";
import { open } from "../support/terminal.ts";

const NOW = { timeoutMs: 0 };
const PATIENT = { timeoutMs: 20_000 };
const ONLY_OLD = { code: "wait_timed_out", message: expect.stringContaining("only old text or the echo") };

/** Each line blocks until the file `go` exists, and then prints "finished". */
const SHELL_LINE = "sh -c 'until test -e go; do sleep 0.02; done'; echo finished";
const PYTHON_LINE = `import os; _ = os.system("until test -e go; do sleep 0.02; done"); print("finished")`;

describe.each([
  { command: ["bash"], line: SHELL_LINE },
  { command: ["zsh"], line: SHELL_LINE },
  { command: ["fish"], line: SHELL_LINE },
  { command: ["dash"], line: SHELL_LINE },
  { command: ["bash"], line: SHELL_LINE, plainShell: true },
  { command: ["zsh", "-f"], line: SHELL_LINE, plainShell: true },
  { command: ["fish"], line: SHELL_LINE, plainShell: true },
  { command: ["python3"], line: PYTHON_LINE },
  { command: ["ipython3"], line: PYTHON_LINE },
])("$command, plain: $plainShell", ({ command, line, plainShell }) => {
  test.skipIf(lacks(command[0]))("neither the echo nor the old prompt ends a wait", async () => {
    const cwd = scratch();
    const session = await open(command, { cwd, plainShell, cols: 50 });
    await session.waitForPrompt(PATIENT);
    const prompt = (await session.text()).trimEnd().split("\n").at(-1).slice(0, 3);
    await session.send(`text:${line}`, "enter");
    const waits = [session.waitForText("finished", PATIENT), session.waitForText(prompt, PATIENT)];
    await session.waitForIdle(PATIENT);
    expect(await Promise.race([...waits, "pending"])).toBe("pending");
    await expect(session.waitForText(/until/, NOW)).rejects.toMatchObject(ONLY_OLD);
    await session.send("see:until");
    writeFileSync(join(cwd, "go"), "");
    const [answer, newPrompt] = await Promise.all(waits);
    expect([answer.x, newPrompt.y > answer.y]).toEqual([0, true]);
  });
});

test.skipIf(lacks("bash")).each([true, false])(
  "nor does the echo of a line typed ahead, plain: %s",
  async (plainShell) => {
    const cwd = scratch();
    const session = await open(["bash", "--norc"], { cwd, plainShell });
    await session.waitForPrompt(PATIENT);
    await session.send("text:sleep 0.2", "enter", `text:${SHELL_LINE}`, "enter");
    await session.waitForText(/bash.* sh -c/, { ...PATIENT, visible: true });
    await expect(session.waitForText("finished", { timeoutMs: 300 })).rejects.toMatchObject(ONLY_OLD);
  },
);

test.each([
  { lines: 100, y: -79 },
  { lines: 300_000, y: -1 },
])("text that $lines lines pushed off the screen ends a wait", async ({ lines, y }) => {
  const session = await open(`echo ready; read a; { echo Listening on 80; seq ${lines}; } | cat; echo end; cat`);
  await session.send(["wait:ready", "text:Listening on 99", "enter", "wait:end"], PATIENT);
  expect(await session.waitForText(/Listening on (\d+)/, NOW)).toMatchObject({ y, groups: ["80"] });
  await expect(session.waitForText("Listening", { ...NOW, visible: true })).rejects.toThrow("did not appear");
  await expect(session.waitForText("on 99", NOW)).rejects.toThrow("did not appear");
});

test("a wait that is pending misses nothing in a flood, and a later one says what it could not search", async () => {
  const session = await open("echo ready; read a; { seq 1500000; echo needle; seq 1500000; } | cat; echo end; cat");
  await session.send(["wait:ready", "enter", "wait:needle", "wait:end"], { timeoutMs: 50_000 });
  await expect(session.waitForText("needle", NOW)).rejects.toThrow("gone before they could be searched");
});

test.each([
  { name: "repeats the line", script: "exec cat", text: "same" },
  {
    name: "is on the line of a password prompt",
    script: "stty -echo; printf 'Key: '; read a; echo same",
    text: "same",
  },
  { name: "is drawn above the cursor", script: "read a; printf '\\033[2Anew'", text: "newdy" },
  { name: "is the same text in the same place", script: "read a; printf '\\033[H\\033[2Jready'", text: "ready" },
])("an answer that $name ends a wait", async ({ script, text }) => {
  const session = await open(`echo ready; ${script}; cat`);
  await session.waitForIdle(PATIENT);
  await session.send("text:same", "enter");
  expect(await session.waitForText(text, PATIENT)).toMatchObject({ text });
});

test.skipIf(lacks("fzf"))("a picker's answer ends a wait, although it is what was typed", async () => {
  const session = await open("seq 120 130 | fzf --height 8; cat");
  await session.send(["wait:11/11", "text:127", "wait:1/11", "enter"], PATIENT);
  expect(await session.waitForText("127", PATIENT)).toMatchObject({ x: 0 });
});

test("an answer that is drawn before the editor ends is not taken for its echo", async () => {
  const draw = "printf '\\r\\033[KHello %s\\r\\n\\033[?2004lend' $a";
  const session = await open(
    `stty raw -echo; printf '\\033[?2004h> '; a=$(head -c 3); printf $a; head -c 1; ${draw}; cat`,
  );
  await session.send(["wait:>", "text:Ada", "enter", "wait:end"], PATIENT);
  expect(await session.waitForText("Hello", NOW)).toMatchObject({ x: 0 });
});

test.each([
  { name: "before any Enter", script: "echo old; cat", steps: ["text:a"], options: {} },
  { name: "in a full-screen program", script: "printf '\\033[?1049hold'; cat", steps: ["enter"], options: {} },
  { name: "in a script made from a recording", script: "echo old; cat", steps: ["enter"], options: { lenient: true } },
])("a wait looks at the screen as it stands $name", async ({ script, steps, options }) => {
  const session = await open(script, options);
  await session.send(["wait:old", ...steps], PATIENT);
  expect(await session.waitForText("old", NOW)).toMatchObject({ x: 0, y: 0 });
});
