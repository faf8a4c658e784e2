/** A slice of scripts/corpus/: a few sessions, once each, and in every language. */

import { cpSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { recordSession, withChange } from "../../scripts/corpus/record.ts";
import { SESSIONS } from "../../scripts/corpus/sessions.ts";
import { catchChange, verifyCorpus } from "../../scripts/corpus/trials.ts";
import { buildScript, makeProject, ROOT, TESTED } from "../codegen/scripts.ts";
import { run, trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";

const SLICE = SESSIONS.filter(({ name }) => ["dialog", "fzf", "mc", "password"].includes(name));
const [dialog] = SLICE.filter(({ name }) => name === "dialog");

describe.skipIf(lacks(...SLICE.flatMap(({ needs }) => needs)))("the corpus", () => {
  const folder = scratch();
  const recording = join(folder, "dialog.trec");
  beforeAll(() => Promise.all(SLICE.map((session) => recordSession(session, folder))).then(() => {}));

  function inFixture() {
    const cwd = scratch();
    cpSync(join(folder, "dialog.fixture"), cwd, { recursive: true });
    return { cwd };
  }

  test("passes verify, and fails at the right step once changed", async () => {
    const trials = await Promise.all([
      verifyCorpus(SLICE, folder, "idle"),
      ...SLICE.map((session) => catchChange(session, folder, "idle")),
    ]);
    expect(trials.flat().map(({ detail }) => detail)).toEqual(Array(2 * SLICE.length).fill(undefined));
  });

  test.for(TESTED)("runs as a %s script that waits for the screen", async (language) => {
    const outcome = await run(await buildScript(language, recording, "--timing-mode", "screen"), inFixture());
    expect(outcome).toMatchObject({ status: 0, stdout: expect.stringContaining("Ordered: medium, Table nine") });
  });

  test("replays on its cues", async () => {
    const outcome = await trec(["replay", "-f", recording, "--timing-mode", "screen"], inFixture());
    expect(outcome).toMatchObject({ status: 0, stdout: expect.stringContaining("Ordered: medium, Table nine") });
  });

  /** Runs a generated test on the program as recorded, and with another last line. */
  async function outcomesOf(output: string, language: string, command: string[]) {
    const results = ["Ordered", "Dropped"].map(async (to) => {
      const cwd = scratch();
      withChange({ ...dialog, change: { ...dialog.change, from: "Ordered", to } }, folder, cwd);
      // The fixture links to the program, as the guide advises.
      renameSync(join(cwd, "dialog.fixture", dialog.change.file), join(cwd, "program"));
      symlinkSync("../program", join(cwd, "dialog.fixture", dialog.change.file));
      makeProject(cwd);
      symlinkSync(join(ROOT, "node_modules/vitest"), join(cwd, "node_modules/vitest"));
      await trec(["codegen", "-f", "dialog.trec", "-o", output, "-l", language], { cwd });
      const { status, stdout, stderr } = await run(command, { cwd, env: { PYTHONPATH: `${ROOT}/sdk/python` } });
      return { status, output: stdout + stderr };
    });
    return Promise.all(results);
  }

  const PASS_THEN_FAIL = [{ status: 0 }, { status: 1, output: expect.stringContaining("Dropped: medium") }];

  test("runs as a vitest test, which fails when the result changes", async () => {
    const vitest = [process.execPath, join(ROOT, "node_modules/vitest/vitest.mjs"), "run"];
    expect(await outcomesOf("tests/order.test.ts", "vitest", vitest)).toMatchObject(PASS_THEN_FAIL);
  });

  test.skipIf(lacks("pytest"))("runs as a pytest test, which fails when the result changes", async () => {
    expect(await outcomesOf("tests/test_order.py", "pytest", ["pytest", "-p", "trec.pytest_plugin"])).toMatchObject(
      PASS_THEN_FAIL,
    );
  });
});
