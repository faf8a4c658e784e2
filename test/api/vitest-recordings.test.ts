import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { openRecording } from "../../src/recording/open.ts";
import { trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { project } from "./vitest-project.ts";

const TESTS = `
  import { beforeAll, afterAll } from "vitest";
  let shared;
  beforeAll(async () => { shared = await sh("echo shared; cat"); });
  afterAll(() => shared.close());
  const saying = async (word, options) => {
    const s = await sh("echo " + word + "; cat", options);
    await expect(s).toShowText(word);
    return s;
  };
  test("steps", async () => {
    const s = await saying("ready", { record: "own.trec" });
    await s.send("text:hello", "enter", "mark:typed");
    await expect(s).toShowText("bye", soon);
  });
  test("two", async () => {
    await saying("one");
    await (await saying("two")).close();
    throw new Error("plain");
  });
  test("shared", () => expect(shared).toShowText("bye", soon));
  test("always", { retry: 1 }, async ({ task }) => {
    await saying("try" + task.result.retryCount);
    throw new Error("again");
  });
  test("flaky", { retry: 1 }, async ({ task }) => expect(await saying("try" + task.result.retryCount)).toShowText("try1", soon));
  test("caught", async () => expect(expect(await saying("x")).toShowText("y", soon)).rejects.toThrow());
  test.fails("meant", async () => expect(await saying("x")).toShowText("y", soon));
  test("passes", () => saying("x"));
  test("off", async () => expect(await saying("x", { keepRecording: false })).toShowText("y", soon));
  for (const word of ["left", "right"]) {
    test.concurrent(word, async (context) => context.expect(await saying(word, { context })).toShowText("y", soon));
  }
`;

let results: Record<string, string>;
let cwd: string;
const temp = scratch();
beforeAll(async () => {
  const made = project(TESTS);
  cwd = made.cwd;
  results = await made.vitest([], { TMPDIR: temp });
}, 120_000);

const artifact = (...parts: string[]) => join(cwd, "trec-artifacts/a.test.js", ...parts);
const eventsOf = (path: string) => [...openRecording(path).events()];
const markersOf = (path: string) => eventsOf(path).flatMap((event) => (event.kind === "marker" ? event.name : []));

test("each step, wait and assertion has a marker, and the test's own recording has only its marks", () => {
  expect(markersOf(artifact("steps/recording.trec"))).toEqual([
    'expect the screen to show "ready"',
    "text:hello",
    "enter",
    "typed",
    'failed: expect the screen to show "bye"',
  ]);
  expect(markersOf(join(cwd, "own.trec"))).toEqual(["typed"]);
  expect(readFileSync(artifact("steps/recording.html"), "utf8")).toContain("text:hello");
});

test.each([
  { name: "steps", folder: "steps", shows: "ready" },
  { name: "two", folder: "two", shows: "one" },
  { name: "two", folder: "two.2", shows: "two" },
  { name: "shared", folder: "shared", shows: "shared" },
  { name: "always", folder: "always", shows: "try0" },
  { name: "always", folder: "always.retry-1", shows: "try1" },
  { name: "left", folder: "left", shows: "left" },
  { name: "right", folder: "right", shows: "right" },
])("the failure of $name names the player in $folder", ({ name, folder, shows }) => {
  expect(results[name]).toContain(`To watch the test, open trec-artifacts/a.test.js/${folder}/recording.html`);
  const output = eventsOf(artifact(folder, "recording.trec")).find((event) => event.kind === "output");
  expect(output?.bytes.toString()).toMatch(new RegExp(`^${shows}`));
});

test("tests that pass leave nothing", () => {
  expect(["flaky", "caught", "meant", "passes"].map((name) => results[name])).toEqual(Array(4).fill("passed"));
  const failed = ["always", "always.retry-1", "left", "off", "right", "shared", "steps", "two", "two.2"];
  expect(readdirSync(artifact())).toEqual(failed);
  expect(readdirSync(artifact("off")).filter((name) => !name.startsWith("screen."))).toEqual([]);
  expect(readdirSync(temp, { recursive: true }).filter((name) => name.includes("trec"))).toEqual([]);
});

test("verify does not take the artifacts for tests", async () => {
  const { stdout } = await trec(["verify", ".", "--timeout-ms=100"], { cwd });
  expect(stdout).toContain("own.trec");
  expect(stdout).not.toContain("recording.trec");
});
