import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { terminalsFolder } from "../../src/agents/terminals/store.ts";
import { MAX_EVENT_BYTES } from "../../src/publish/redact/cut.ts";
import { allScreens } from "../publish/terminals/screens.ts";
import { HOSTILE } from "../redact/hostile.ts";
import { githubToken, leaks } from "../redact/made-up.ts";
import { fuzz, mutatedBytes, mutatedJson, orRefused } from "../support/fuzz.ts";
import { output, writeRecording } from "../support/recordings.ts";
import { redactTrace } from "../support/redact-trace.ts";

const header = { harness: "claude-code", sessionId: "fuzzed" };
const CALL = { note: "call", session: header.sessionId, spoolBytes: 0, looks: true, callId: "c1" };
const NOTES = [CALL, { note: "person" }, { note: "exit", status: 1 }, { note: "full" }];
const key = githubToken();

/** A step is output or a note. */
function recording(steps: unknown[], size = {}): Buffer {
  const events = [CALL, ...steps].map((step, i) =>
    typeof step === "string"
      ? output(i * 150, step)
      : { timeMs: i * 150, kind: "marker", name: JSON.stringify(step ?? null) },
  );
  const path = writeRecording(events as never, size);
  const bytes = readFileSync(path);
  rmSync(dirname(path), { recursive: true });
  return bytes;
}

function share(stored: Buffer) {
  mkdirSync(terminalsFolder(header.sessionId), { recursive: true });
  writeFileSync(join(terminalsFolder(header.sessionId), "one.trec"), stored);
  const trace = { header, events: [], skipped: {} };
  const events = [...redactTrace(trace as never, { userNames: ["person"] }, "session").events];
  for (const event of events) expect(Buffer.byteLength(JSON.stringify(event))).toBeLessThanOrEqual(MAX_EVENT_BYTES);
  return events;
}

const DRAWING = ["\r\n", "\r\n", "\x1b[?1049h", "\x1b[?1049l", "\x1b[2J", "\x1b[H", "\x1b[7m", "\x1b[m", "\x1b[?25l"];
const TEXTS = ["│", "|", "漢字", "e\u0301", "😀", "$ cat .env\r\n", "$ tmux\r\n", ".env ", "PIN=4821", "per"];
const noise = fc.array(fc.oneof(fc.constantFrom(...HOSTILE), fc.constantFrom(...DRAWING, ...TEXTS, CALL, NOTES[1])), {
  maxLength: 30,
  size: "max",
});
const sizes = fc.record({ cols: fc.integer({ min: 12, max: 90 }), rows: fc.integer({ min: 2, max: 12 }) });

fuzz(
  "whatever is drawn around a key, no screen shows it",
  fc.tuple(noise, noise, sizes),
  ([before, after, size]) => {
    const screens = allScreens(share(recording([...before, `\x1b[m ${key} `, CALL, ...after, CALL], size)));
    expect(leaks(screens.join().replaceAll("\n", ""), key.slice(8))).toBe(false);
  },
  30,
);

const SAMPLE = ["$ ls\r\n", CALL, NOTES[1], "typed by a person", CALL, "\x1b[?1049h漢 │ text", CALL, NOTES[2]];

fuzz(
  "a stored terminal with odd notes still gives valid events",
  fc.array(fc.oneof(mutatedJson(NOTES), fc.constantFrom(...SAMPLE))),
  (steps) => {
    for (const event of share(recording(steps))) {
      if (event.kind === "terminal") expect(typeof (event.exitCode ?? 0)).toBe("number");
      if (event.kind === "terminal_call")
        expect([typeof (event.callId ?? ""), event.snapshot ?? true]).toEqual(["string", true]);
    }
  },
  50,
);

fuzz(
  "a damaged terminal keeps no session from being shared, unless it claims to be newer",
  mutatedBytes([recording(SAMPLE)], ['"cols":', '"theme":{}', '"command":', '"title":', '"profile":"x"']),
  async (bytes) => {
    const events = await orRefused(() => share(bytes));
    if (!events) expect(() => share(bytes)).toThrow(/newer/);
  },
  50,
);
