import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { countLineFeeds } from "../../../src/terminal/line-feeds.ts";
import { trec } from "../../support/cli.ts";
import { scratch } from "../../support/isolate.ts";
import { closeSessionsAfterEach, json, ok } from "../../support/named.ts";
import { lacks } from "../../support/programs.ts";
import { open } from "../../support/terminal.ts";

closeSessionsAfterEach();

test("gives each piece of output once, and a redrawn row again", async () => {
  const session = await open(
    "stty -echo; printf 'one\\ntw'; read a; printf 'o\\n10%%'; read a; printf '\\r99%%'; read a",
  );
  const pieces = [];
  for (const text of ["tw", "10%", "99%"]) {
    await session.waitForText(text, { visible: true });
    pieces.push((await session.read()).output, (await session.read()).output);
    await session.send("enter");
  }
  expect(pieces).toEqual(["one\ntw", "", "o\n10%", "", "99%", ""]);
});

test.skipIf(lacks("python3"))("leaves out the prompts and the echo of lines that were sent", async () => {
  const session = await open(["python3", "-q"]);
  for (const line of ["6 * 7", "print('6 * 7')"]) {
    await session.waitForPrompt({ timeoutMs: 20_000 });
    await session.send(`text:${line}`, "enter");
  }
  await session.waitForPrompt({ timeoutMs: 20_000 });
  expect(await session.read()).toMatchObject({ output: "42\n6 * 7\n", state: "done" });
});

test("keeps output that repeats what was typed", async () => {
  const session = await open("echo ready; exec cat");
  await session.send("wait:ready", "text:same", "enter", "wait:same");
  expect((await session.read()).output).toBe("ready\nsame\n");
});

test.each([
  {
    name: "each run of a watcher that clears the screen",
    script: "for n in 1 2; do printf '\\033[H\\033[2J'; echo RUN $n; read a; done; cat",
    steps: ["wait:RUN 1", "enter", "wait:RUN 2"],
    output: "RUN 1\nRUN 2\n",
  },
  {
    name: "a line that a stray key's echo runs into",
    script: "echo one; until test -e go; do sleep 0.02; done; echo two; echo car; cat",
    steps: ["wait:one", "text:r", "see:r"],
    output: "one\nrtwo\ncar\n",
  },
  {
    name: "questions with their answers",
    script: "printf 'A: '; read a; printf 'B: '; read b; echo ok; cat",
    steps: ["wait:A:", "text:1", "enter", "wait:B:", "text:2", "enter", "wait:ok"],
    output: "A: 1\nB: 2\nok\n",
  },
  {
    name: "a menu as it ends",
    script:
      "stty raw -echo; printf 'small\\r\\nlarge'; a=$(head -c 1); printf '\\r\\033[A\\033[JSize: small\\r\\n'; cat",
    steps: ["wait:large", "enter", "wait:Size"],
    output: "Size: small\n",
  },
])("gives $name", async ({ script, steps, output }) => {
  const cwd = scratch();
  const session = await open(script, { cwd });
  await session.send(steps);
  writeFileSync(join(cwd, "go"), "");
  await session.send(`see:${output.trimEnd().split("\n").at(-1)}`);
  await session.waitForIdle();
  expect((await session.read()).output).toBe(output);
});

test("any text comes back as it was printed, however it is split and wrapped", async () => {
  const line = fc.string({ unit: fc.constantFrom("a", "b ", "$ ", "漢", "é"), maxLength: 30, size: "max" });
  const parts = fc.array(fc.array(line.map((text) => `${text}.`)), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(parts, fc.integer({ min: 5, max: 30 }), async (groups, cols) => {
    const texts = groups.map((lines, index) => [...lines, `<${index}>`].join("\n"));
    const script = 'stty -echo; for text; do printf %s "$text"; read a; done';
    const session = await open(["sh", "-c", script, "sh", ...texts], { cols, rows: 3 });
    let output = "";
    for (const index of texts.keys()) {
      await session.waitForText(`<${index}>`, { timeoutMs: 20_000 });
      output += (await session.read()).output;
      await session.send("enter");
    }
    await session.close();
    expect(output).toBe(texts.join(""));
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("line feeds are counted at any alignment", () => {
  const bytes = fc.array(fc.constantFrom(0x0a, 0x0b, 0x8a, 0x00, 0xff), { maxLength: 40, size: "max" });
  const property = fc.property(bytes, fc.nat(3), (all, start) => {
    expect(countLineFeeds(Uint8Array.from(all).subarray(start))).toBe(
      all.slice(start).filter((b) => b === 0x0a).length,
    );
  });
  fc.assert(property, { seed: 1 });
});

describe.skipIf(lacks("bash", "python3"))("the command line", () => {
  const launch = () => trec(["launch", "--name", "sh"], { env: { SHELL: "/bin/bash" } });

  test("exec prints the output as it is, and exits with the status", async () => {
    await launch();
    expect(await trec(["exec", "sh", "printf 'a\\nb'; (exit 9)"])).toMatchObject({
      status: 9,
      stdout: "a\nb",
      stderr: "",
    });
    expect(await trec(["exec", "sh", "seq 5", "--max-lines", "2"])).toMatchObject({
      stdout: "4\n5\n",
      stderr: "trec: Left out the first 3 lines.\n",
    });
    expect(await json("exec", "sh", "echo a")).toEqual({ output: "a\n", exit: 0, state: "done", omittedLines: 0 });
    await ok("exec", "sh", "python3 -q");
    expect(await trec(["exec", "sh", "6 * 7"])).toMatchObject({
      status: 0,
      stdout: "42\n",
      stderr: "trec: The exit status is unknown.\n",
    });
  });

  test("after a timeout, send, wait --prompt and read go on with the command", async () => {
    await launch();
    await ok("wait", "sh", "--prompt", "--timeout-ms", "20000");
    const first = await trec(["exec", "sh", "read -s a; seq $a; false", "--timeout-ms", "1000"]);
    expect(first).toMatchObject({ status: 124, stderr: "trec: The command is still running.\n" });
    await ok("send", "sh", "text:12", "enter");
    await ok("wait", "sh", "--prompt", "--timeout-ms", "20000");
    expect(await json("read", "sh", "--tail", "2")).toEqual({
      output: "11\n12\n",
      exit: 1,
      state: "done",
      omittedLines: 0,
    });
    expect(await ok("read", "sh")).toBe("");
    expect(await ok("read", "sh", "--all", "--grep", "^1|seq")).toMatch(/seq \$a; false\n1\n10\n11\n12\n$/);
    expect(await trec(["read", "sh", "--grep", "("])).toMatchObject({ status: 2 });
  });
});
