import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { LiveSession } from "../../src/session/live-session.ts";
import { KeptRecording } from "../../src/session/record/kept-recording.ts";
import { saveRecording } from "../../src/session/record/save-recording.ts";
import { scratch } from "../support/isolate.ts";

const PASSWORD = ["Plum", '"tart', "-47"].join("");
const PROMPTS = {
  classic: "stty -echo; printf 'Password: '; read -r a",
  raw: "stty raw -echo; printf 'Password: '; head -c 13 >/dev/null; stty sane",
};

async function keeping(script: string) {
  const live = await LiveSession.launch({ command: ["sh", "-c", script], keepRecording: true });
  onTestFinished(async () => void (await live.close()));
  return live;
}

const markersOf = ({ events }) => events.flatMap((event) => (event.kind === "marker" ? event.name : []));

const WAYS = {
  text: [`text:${PASSWORD}`, "enter"],
  "text with Enter": [`text:${PASSWORD}\r`],
  "two texts": [`text:${PASSWORD.slice(0, 4)}`, `text:${PASSWORD.slice(4)}`, "enter"],
  paste: [`paste:${PASSWORD}`, "enter"],
  bytes: [`bytes:${Buffer.from(PASSWORD).toString("hex")}`, "enter"],
  keys: [...PASSWORD, "enter"],
  secret: ["secret:WORD", "enter"],
};
const CASES = Object.keys(PROMPTS).flatMap((prompt) => Object.keys(WAYS).map((way) => ({ prompt, way })));

test.each(CASES)("a password sent as $way at a $prompt prompt is in no marker or event", async ({ prompt, way }) => {
  const live = await keeping(`${PROMPTS[prompt]}; printf '\\nwelcome\\n'; cat`);
  await live.expect({ text: PASSWORD, not: true });
  await live.wait({ text: "Password:" });
  await live.send({ steps: [...WAYS[way], "wait:welcome", `mark:sent ${PASSWORD}`], secrets: { WORD: PASSWORD } });
  await live.wait({ text: PASSWORD.replace("-", "\\-"), regex: true, gone: true });
  const recording = await live.recording();
  const open = markersOf(recording).filter((name) => !name.endsWith(" (hidden)"));
  const typing = WAYS[way].filter((step) => step === "enter" || step.startsWith("secret:"));
  expect(open).toEqual(['wait "Password:"', ...typing, "wait:welcome"]);
  const typed = recording.events.flatMap((event) => (event.kind === "input" ? event.bytes.toString() : []));
  expect(typed.join("")).toBe("\r");
});

test("text that could not be sent is hidden, and the player and the recording are saved after close", async () => {
  const live = await keeping("echo over");
  await live.wait({ exit: true });
  await expect(live.send({ steps: [`text:${PASSWORD}`] })).rejects.toThrow("ended before");
  await live.close();
  const recording = await live.recording();
  expect(markersOf(recording)).toEqual(["wait exit", "failed: text (hidden)"]);
  const files = await saveRecording(recording, join(scratch(), "run"), "--a <title>");
  expect(readFileSync(files.html, "utf8")).toContain("<title>--a &#60;title&#62;</title>");
  expect(readFileSync(files.trec, "latin1")).toContain("over");
});

test("a flood keeps its end, in bounded memory, and says so", () => {
  const kept = new KeptRecording({ cols: 80, rows: 24, shell: false, clean: false, envNames: [] });
  kept.resize({ cols: 50, rows: 9 });
  for (let count = 0; count < 100; count++) kept.output(Buffer.alloc(2 ** 20, count));
  const recording = kept.read();
  const output = recording.events.flatMap((event) => (event.kind === "output" ? event.bytes[0] : []));
  expect(output.length).toBeLessThanOrEqual(32);
  expect(output.at(-1)).toBe(99);
  expect(recording.header).toMatchObject({ cols: 50, rows: 9 });
  expect(markersOf(recording)).toEqual(["earlier output is left out"]);
});
