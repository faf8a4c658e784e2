import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { run } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";
import { joined, readEvents } from "../support/recordings.ts";

const TESTS = `
import asyncio
import os
import pytest

pids = []

def test_passes(trec_session):
    trec_session.start(["sh", "-c", "echo $$ ready; exec cat"])
    trec_session.wait_for_text("ready")
    pids.append(trec_session.status().pid)

def test_was_closed():
    with pytest.raises(ProcessLookupError):
        os.kill(pids[0], 0)

@pytest.mark.xfail
def test_meant_to_fail(trec_session):
    trec_session.start(["true"])
    trec_session.assert_text("never")

def test_fails(trec_sessions):
    for word in ["one", "two"]:
        session = trec_sessions(env={"WORD": word})
        session.start(["sh", "-c", "echo $WORD; cat"])
        session.wait_for_text(word)
    trec_sessions()
    assert session.find_text("three")

def test_steps(trec_sessions):
    s = trec_sessions(clean=True, timeout_ms=20_000)
    s.start(["bash"])
    s.exec("echo hello")
    s.send("text:read -sp Password: a; echo; read -sp Token: b", "enter", "wait:Password:")
    s.send("secret:FIRST", "enter", "wait:Token:")
    s.send_text(os.environ["SECOND"])
    s.send_key("enter")
    s.wait_for_prompt()
    s.assert_text("bye", timeout_ms=10)

def test_closed(trec_async_session):
    async def main():
        async with trec_async_session as s:
            await s.start(["echo", "gone"])
            await s.assert_exit(1)
    asyncio.run(main())

def test_off(trec_sessions):
    s = trec_sessions(keep_recording=False)
    s.start(["true"])
    s.assert_exit(1)
`;

async function pytest(cwd: string, flags: string[] = [], env = {}): Promise<string> {
  const own = { PYTHONPATH: resolve("sdk/python"), PYTHONDONTWRITEBYTECODE: "1", CI: undefined };
  const command = ["pytest", "-p", "trec.pytest_plugin", "--color=no", ...flags];
  return (await run(command, { cwd, env: { ...own, ...env } })).stdout;
}

describe.skipIf(lacks("pytest"))("the fixtures", () => {
  const secrets = { FIRST: randomUUID(), SECOND: randomUUID() };
  let [cwd, report] = ["", ""];
  const artifact = (...parts: string[]) => join(cwd, "trec-artifacts/test_it.py", ...parts);

  beforeAll(async () => {
    cwd = scratch();
    writeFileSync(join(cwd, "test_it.py"), TESTS);
    report = await pytest(cwd, [], secrets);
  }, 120_000);

  test("close their sessions, and leave nothing of a test that does not fail", () => {
    expect(report).toContain("4 failed, 2 passed, 1 xfailed");
    expect(readdirSync(artifact())).toEqual(["test_closed", "test_fails", "test_off", "test_steps"]);
  });

  test("save the screen of each session of a failure", () => {
    expect(report).toMatch(/│ two\nThe screen is saved as \S+\/test_fails\/screen-2\.\{png,svg,json,txt,ansi\}/);
    expect(readFileSync(artifact("test_fails/screen.txt"), "utf8")).toBe("one\n");
    expect(readdirSync(artifact("test_off"))).toEqual(["ansi", "json", "png", "svg", "txt"].map((e) => `screen.${e}`));
  });

  test.each([
    { stem: "test_fails/recording", shows: "one" },
    { stem: "test_fails/recording-2", shows: "two" },
    { stem: "test_closed/recording", shows: "gone" },
  ])("save $stem, and name its player", ({ stem, shows }) => {
    expect(report).toContain(`To watch the test, open trec-artifacts/test_it.py/${stem}.html`);
    expect(existsSync(artifact(`${stem}.html`))).toBe(true);
    expect(joined(readEvents(artifact(`${stem}.trec`)), "output")).toBe(`${shows}\r\n`);
  });

  test("mark each step, and save no secret", () => {
    const events = readEvents(artifact("test_steps/recording.trec"));
    expect(events.flatMap((event) => (event.kind === "marker" ? event.name : []))).toEqual([
      "exec echo hello",
      "text:read -sp Password: a; echo; read -sp Token: b",
      "enter",
      "wait:Password:",
      "secret:FIRST",
      "enter",
      "wait:Token:",
      "text (hidden)",
      "enter",
      "wait prompt",
      'failed: expect the screen to show "bye"',
    ]);
    const files = readdirSync(artifact("test_steps")).map((name) => readFileSync(artifact("test_steps", name)));
    const saved = [joined(events, "input"), joined(events, "output"), ...files].join();
    for (const secret of Object.values(secrets)) expect(saved).not.toContain(secret);
  });

  test("store a screen beside the test, and replace it with --trec-update", async () => {
    const folder = scratch();
    const source = `import os
def test_word(trec_session):
    trec_session.start(["echo", os.environ["WORD"]])
    trec_session.assert_screen()
`;
    writeFileSync(join(folder, "test_it.py"), source);
    const stored = () => readFileSync(join(folder, "__screens__/test_it.py/test_word.txt"), "utf8");
    expect(await pytest(folder, [], { WORD: "one" })).toContain("1 passed");
    expect(await pytest(folder, [], { WORD: "two" })).toMatch(/run pytest with --trec-update.*1 failed/s);
    expect(stored()).toContain("|one");
    expect(await pytest(folder, ["--trec-update"], { WORD: "two" })).toContain("1 passed");
    expect(stored()).toContain("|two");
  });
});
