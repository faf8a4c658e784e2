import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { connect, fromAnsi, launch, TrecError } from "../../dist/index.cjs";
import { run } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { closeSessionsAfterEach, launchScript, ok } from "../support/named.ts";
import { isAlive } from "../support/processes.ts";

closeSessionsAfterEach();

const SCRIPT = "printf '\\033[32mName? \\033[0m'; read name; echo Hello, $name; read x; exit 4";

describe.each([
  { kind: "in this process", start: () => launch(["sh", "-c", SCRIPT]) },
  { kind: "launched with a name", start: () => launch(["sh", "-c", SCRIPT], { name: "lib" }) },
  { kind: "joined by its name", start: () => launchScript("lib", SCRIPT).then(() => connect("lib")) },
])("a session $kind", ({ start }) => {
  test("takes steps, waits, finds, pictures and closes", async () => {
    await using session = await start();
    await session.waitForText("Name?");
    await session.type("漢字");
    await session.send("enter");
    expect(await session.waitForText(/hello, \S+/i)).toEqual({ x: 0, y: 1, width: 11, text: "Hello, 漢字" });
    expect(await session.find("漢")).toMatchObject([
      { x: 6, y: 0 },
      { x: 7, y: 1 },
    ]);

    const snapshot = await session.snapshot();
    expect(snapshot.text).toBe("Name? 漢字\nHello, 漢字\n");
    expect(snapshot.frame.lines[0].cells[0].style.foreground).toBe(2);
    expect(snapshot.svg({ theme: "light" })).toContain("Hello");
    const folder = scratch();
    await snapshot.save(join(folder, "shot"), { formats: ["png", "ansi"] });
    expect(readdirSync(folder).sort()).toEqual(["shot.ansi", "shot.png"]);

    const failure = await session.waitForText("never", { timeoutMs: 1 }).catch((error) => error);
    expect(failure).toBeInstanceOf(TrecError);
    expect(failure).toMatchObject({ code: "wait_timed_out", details: { screen: ["Name? 漢字", "Hello, 漢字"] } });

    await session.send("enter");
    const exits = [];
    for await (const { exit } of session.screens({ timeoutMs: 30_000 })) exits.push(exit?.code);
    expect(exits.at(-1)).toBe(4);
    expect(await session.close({ graceMs: 30_000 })).toEqual({ code: 4, signal: null });
  });
});

test("leaving a block stops a launched program, and only lets go of a joined one", async () => {
  let pid: number;
  await launchScript("kept", "cat");
  {
    await using launched = await launch(["cat"]);
    await using _joined = await connect("kept");
    ({ pid } = await launched.status());
  }
  expect([isAlive(pid), await ok("list", "--names")]).toEqual([false, "kept\n"]);
});

test.each([
  { name: "crashes", end: 'throw new Error("crash")', outcome: { status: 1 } },
  { name: "is interrupted", end: 'process.kill(process.pid, "SIGINT")', outcome: { signal: "SIGINT" } },
])("a script that $name leaves no program behind", async ({ end, outcome }) => {
  const script = `import { launch } from ${JSON.stringify(resolve("dist/index.cjs"))};
    const session = await launch(["sh", "-c", "trap '' HUP; echo up; exec sleep 600"]);
    await session.waitForText("up");
    console.log((await session.status()).pid);
    ${end};`;
  const { stdout, ...ending } = await run([process.execPath, "--input-type=module", "-e", script]);
  expect(ending).toMatchObject(outcome);
  await expect.poll(() => isAlive(Number(stdout))).toBe(false);
});

test("a worker thread sees its program exit, and may end while another runs", async () => {
  const inWorker = `const { launch } = require(${JSON.stringify(resolve("dist/index.cjs"))});
    launch(["sh", "-c", "exit 4"]).then(async (session) => {
      const { code } = await session.waitForExit();
      await launch(["cat"]);
      process.exit(code);
    });`;
  const script = `new worker_threads.Worker(${JSON.stringify(inWorker)}, { eval: true }).on("exit", console.log)`;
  expect(await run([process.execPath, "-e", script], { env: { NO_COLOR: "1" } })).toMatchObject({
    status: 0,
    stdout: "4\n",
    stderr: "",
  });
});

test("fromAnsi draws output with no program", async () => {
  expect((await fromAnsi("a\nb", { cols: 10, rows: 2 })).toJSON()).toMatchObject({ cols: 10, cursor: { x: 1, y: 1 } });
});

test.each([
  { call: () => launch("vim a.txt"), says: "must be an array" },
  { call: () => launch({ command: ["vim"] }), says: "must be an array" },
  { call: () => launch(["cat"], { cols: 0 }), says: "cols must be a whole number from 2 to 1000, not 0." },
  { call: () => launch(["cat"], { host: "kity" }), says: 'Unknown host profile "kity"' },
  { call: () => connect("nothing"), says: "no session named nothing" },
])("refuses with $says", async ({ call, says }) => {
  await expect(call()).rejects.toThrow(says);
});
