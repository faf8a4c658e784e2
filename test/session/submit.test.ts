import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { Pty } from "../../src/pty/pty.ts";
import * as waits from "../../src/session/waits/waits.ts";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";
import { open, openReader } from "../support/terminal.ts";

const DETECTOR = join(import.meta.dirname, "../fixtures/programs/paste-detector.mjs");
const PATIENT = { timeoutMs: 20_000 };

afterEach(() => {
  vi.restoreAllMocks();
});

async function openDetector(behaviour: object) {
  const session = await open([process.execPath, DETECTOR, JSON.stringify(behaviour)]);
  await session.waitForText("ready", PATIENT);
  return { session, result: async () => (await session.waitForText(/got .*\./, PATIENT)).text };
}

describe.each(["with", "without"])("Enter submits to a paste detector, %s /proc", (proc) => {
  beforeEach(() => {
    if (proc === "without") vi.spyOn(Pty.prototype, "idleness", "get").mockReturnValue(undefined);
  });

  test.each([
    { name: "short text", step: "text:hi", length: 2 },
    { name: "one key", step: "y", length: 1 },
    { name: "text that ends as it starts", step: "text:a banana", length: 8, stopMs: 800 },
    { name: "long text", step: `text:${"word ".repeat(600)}end`, length: 3003 },
    { name: "text that is not ASCII", step: "text:cafe\u0301 日本語 😀", length: 12 },
    { name: "a paste", step: "paste:one two", length: 7 },
    { name: "text that shows as a label", step: "text:one two", length: 7, label: true },
    { name: "a program that is stopped", step: "text:one two", length: 7, stopMs: 1500 },
    { name: "a stopped program with no cursor", step: "text:one two", length: 7, stopMs: 800, hidesCursor: true },
    { name: "a stopped program with plain output", step: "text:one two", length: 7, stopMs: 800, isPlain: true },
  ])("$name", async ({ step, length, ...behaviour }) => {
    const { session, result } = await openDetector({ delayMs: 250, ...behaviour });
    await session.send([step, "enter"], PATIENT);
    expect(await result()).toBe(`got ${length} characters.`);
  });

  test("text and Enter in two calls", async () => {
    const { session, result } = await openDetector({ stopMs: 800 });
    await session.type("one two");
    await session.send(["enter"], PATIENT);
    expect(await result()).toBe("got 7 characters.");
  });

  test("a program that is stopped before it reads", async () => {
    const { session, result } = await openDetector({});
    const { pid } = await session.status();
    process.kill(pid, "SIGSTOP");
    setTimeout(() => process.kill(pid, "SIGCONT"), 1000);
    await session.send(["text:one two", "enter"], PATIENT);
    expect(await result()).toBe("got 7 characters.");
  });

  test("Enter is still sent to a program that shows nothing", async () => {
    const session = await open(
      "stty raw -echo; printf '\\033[?2004hready'; a=$(dd bs=1 count=3 2>/dev/null); echo; printf $a | od -An -c",
    );
    await session.waitForText("ready");
    await session.send(["text:hi", "enter"], { timeoutMs: 300 });
    expect((await session.waitForText(/h +i +\S+/)).text).toBe("h   i  \\r");
  });
});

test("long text reaches a program that draws in frames in reads of whole characters", async () => {
  const { session, reads } = await openReader("\x1b[?25l", { cols: 1000 });
  await session.type(`${"a".repeat(511)}é`);
  await expect.poll(reads).toEqual(["a".repeat(511), "Ã©"]);
});

describe("no pause comes before Enter", () => {
  // With the clock stopped, a pause would never end.
  const stopClock = () => vi.spyOn(performance, "now").mockReturnValue(performance.now());

  test.for([
    { command: ["bash", "--norc"], ready: /[$#]$/, text: "echo $((6*7))", shows: /^42$/ },
    { command: ["zsh", "-f"], ready: /[%#]$/, text: "echo $((6*7))", shows: /^42$/ },
    { command: ["python3", "-q"], ready: ">>>", text: "6*7", shows: /^42$/ },
    { command: [process.execPath], ready: /^>$/, text: "console.log(6*7)", shows: /^42$/ },
    { command: ["vim", "--clean"], ready: "~", text: ":echo 6*7", shows: /^42/, needsProc: true },
    { command: ["vim", "--clean"], ready: "~", text: "42ia", shows: /2,1/, needsProc: true },
    { command: ["sh", "-c", "seq 99 | less"], ready: /^:$/, text: "G", shows: "(END)", needsProc: true },
    { command: ["nano", "--ignorercfiles"], ready: "Exit", text: "hello", shows: "hello", needsProc: true },
  ])("in $command.0 after $text", async ({ command, ready, text, shows, needsProc }, { skip }) => {
    skip(lacks(command[0] === process.execPath ? "sh" : (command[0] ?? ""), "less"));
    skip(needsProc === true && process.platform !== "linux");
    const session = await open(command, { cwd: scratch() });
    await session.waitForText(ready, PATIENT);
    await session.send("ctrl-l");
    await session.waitForIdle();
    stopClock();
    await session.send(`text:${text}`, "enter");
    vi.restoreAllMocks();
    await expect(session.waitForText(shows)).resolves.toBeDefined();
  });
});

test.each([
  { setup: "", longestMs: 550 },
  { setup: "\x1b[>4;2m", longestMs: 120 },
])("after $setup, Escape is followed by a pause of $longestMs ms", async ({ setup, longestMs }) => {
  const { session } = await openReader(setup);
  await session.send("text:a");
  vi.spyOn(performance, "now").mockReturnValue(0);
  const sleep = vi.spyOn(waits, "sleep").mockResolvedValue();
  await session.send("bytes:1b", "text:x");
  expect(sleep.mock.calls.map(([, ms]) => ms)).toEqual([longestMs]);
});
