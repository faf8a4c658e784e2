/** Scripts and tests that 0.2.0 generated, unchanged. Their waits were written before a wait after Enter needed new text. */

import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { project } from "../api/vitest-project.ts";
import { run } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";
import { buildCopy, ROOT, TESTED } from "./scripts.ts";

const FOLDER = join(ROOT, "test/fixtures/scripts/0.2.0");
const ENV = { SHELL: "/bin/bash", TREC_SECRET_1: "uno", TREC_SECRET_2: "cuatro" };

describe.each(TESTED)("a script in %s", (language) => {
  test.each([
    { name: "shell", waits: "for a shell's output and prompt", status: 5, prints: "\x1b[31mtyped" },
    { name: "echo", waits: "after Enter for the echo of what it types", status: 4, prints: "one\r\ntwo" },
    { name: "old-prompt", waits: "after Enter for a prompt from before it", status: 6, prints: "lengths 3 and 6" },
  ])("passes if it waits $waits", async ({ name, status, prints }) => {
    const outcome = await run(await buildCopy(language, join(FOLDER, name)), { env: ENV });
    expect(outcome).toMatchObject({ status, stdout: expect.stringContaining(prints), stderr: "" });
  });
});

describe.each(["shell", "echo"])("the test %s", (name) => {
  test("passes in vitest", async () => {
    const { cwd, vitest } = project("");
    copyFileSync(join(FOLDER, `${name}.vitest.js`), join(cwd, "a.test.js"));
    expect(await vitest([], ENV)).toEqual({ [name]: "passed" });
  });

  test.skipIf(lacks("pytest"))("passes in pytest", async () => {
    const cwd = scratch();
    copyFileSync(join(FOLDER, `test_${name}.py`), join(cwd, "test_it.py"));
    const env = { ...ENV, PYTHONPATH: join(ROOT, "sdk/python"), PYTHONDONTWRITEBYTECODE: "1" };
    const { stdout } = await run(["pytest", "-p", "trec.pytest_plugin"], { cwd, env });
    expect(stdout).toContain("1 passed");
  });
});
