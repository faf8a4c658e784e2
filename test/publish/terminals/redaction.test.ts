import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { terminalsFolder } from "../../../src/agents/terminals/store.ts";
import { MAX_EVENT_BYTES } from "../../../src/publish/redact/cut.ts";
import { Terminals } from "../../../src/publish/terminals/terminals.ts";
import { openRecording } from "../../../src/recording/open.ts";
import { plainSecret, vendorKey } from "../../share/session.ts";
import { output, writeRecording } from "../../support/recordings.ts";
import { redactTrace } from "../../support/redact-trace.ts";
import { allScreens, frameAt, ofKind, snapshots } from "./screens.ts";

const note = (timeMs: number, fields: object) => ({ timeMs, kind: "marker" as const, name: JSON.stringify(fields) });
const call = (timeMs: number, session: string, looks = true) =>
  note(timeMs, { note: "call", session, spoolBytes: 0, looks });

/** A session with one terminal, whose file grows as `grow` is called. */
function terminalOf(script: (session: string) => object[], size = {}) {
  const header = { harness: "claude-code", sessionId: randomUUID() };
  const made = writeRecording([call(0, header.sessionId, false), ...script(header.sessionId)] as never, size);
  const bytes = readFileSync(made);
  const folder = terminalsFolder(header.sessionId);
  let written = 0;
  rmSync(made);
  mkdirSync(folder, { recursive: true });
  const grow = (count = bytes.length) => {
    appendFileSync(join(folder, "one.trec"), bytes.subarray(written, written + count));
    written += count;
    return written < bytes.length;
  };
  const share = (events: object[] = [], options = {}) => {
    grow();
    const trace = redactTrace({ header, events, skipped: {} } as never, options, "session");
    return { events: [...trace.events], report: trace.report };
  };
  return { header, grow, share };
}

const printed = (texts: string[], size = {}) =>
  terminalOf(
    (session) => [
      ...texts.map((text, i) => output(200 * (i + 1), text)),
      call(1e6, session),
      note(1e6, { note: "exit" }),
    ],
    size,
  );

const lastScreen = (events) => allScreens(events).at(-1);

describe("planted secrets", () => {
  const ALNUM = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
  const KINDS = [
    { before: "", prefix: "ghp_", alphabet: ALNUM, length: 36, after: "" },
    { before: "key ", prefix: "sk-ant-", alphabet: `${ALNUM}_-`, length: 101, after: " ok" },
    { before: "id=", prefix: "AKIA", alphabet: "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", length: 16, after: "" },
    { before: '"', prefix: "sk-or-v1-", alphabet: "0123456789abcdef", length: 64, after: '",' },
    { before: "export DB_PASSWORD=", prefix: "", alphabet: ALNUM, length: 20, after: "" },
    { before: 'api_key = "', prefix: "", alphabet: ALNUM, length: 32, after: '"' },
    { before: "psql postgres://app:", prefix: "", alphabet: ALNUM, length: 18, after: "@db.internal/app" },
    { before: "Authorization: Bearer ", prefix: "", alphabet: ALNUM, length: 40, after: "" },
  ];
  const sessions = fc.record({
    kind: fc.constantFrom(...KINDS),
    seed: fc.noBias(fc.integer({ min: 1, max: 2 ** 31 - 2 })),
    cols: fc.integer({ min: 24, max: 100 }),
    rows: fc.integer({ min: 2, max: 8 }),
    indent: fc.nat(99),
    pieces: fc.array(fc.integer({ min: 1, max: 14 }), { minLength: 1, maxLength: 6 }),
    gapsMs: fc.array(fc.constantFrom(0, 3, 40, 130, 2500), { minLength: 1, maxLength: 4 }),
    pollBytes: fc.integer({ min: 20, max: 300 }),
    colours: fc.boolean(),
    hidesCursor: fc.boolean(),
    wrapsItself: fc.boolean(),
    ending: fc.constantFrom("scroll", "erase", "clear", "stay"),
  });

  test("leave no piece in any live update or in the finished share", () => {
    fc.assert(
      fc.property(sessions, ({ kind, seed, cols, rows, indent, pieces, gapsMs, pollBytes, ...how }) => {
        let state = seed;
        const draw = () => {
          state = (state * 48271) % (2 ** 31 - 1);
          return kind.alphabet[state % kind.alphabet.length];
        };
        const body = Array.from({ length: kind.length }, draw).join("");
        const line = `${"-".repeat(indent % cols)} ${kind.before}${kind.prefix}${body}${kind.after}`;
        // Without the terminal's own wrap, only what is on the screen says that a row goes on.
        const wrapsItself = how.wrapsItself && line.length <= cols * (rows - 1);
        const cells = [...line].map((text, i) => (wrapsItself && i > 0 && i % cols === 0 ? `\r\n${text}` : text));
        const writes = [how.hidesCursor ? "\x1b[?25l" : ""];
        for (let i = 0; cells.length > 0; i++) {
          writes.push(
            (how.colours ? `\x1b[3${1 + (i % 6)}m` : "") + cells.splice(0, pieces[i % pieces.length]).join(""),
          );
        }
        if (how.ending === "scroll") writes.push(...Array(rows).fill("\r\n"));
        if (how.ending === "erase") writes.push(...Array(12).fill("\b \b"));
        if (how.ending === "clear") writes.push("\x1b[2J\x1b[H");
        let timeMs = 0;
        const terminal = terminalOf(
          (session) => [
            ...writes.flatMap((text, i) => {
              timeMs += gapsMs[i % gapsMs.length];
              return i % 5 === 0 ? [output(timeMs, text), call(timeMs, session)] : output(timeMs, text);
            }),
            note(timeMs, { note: "exit" }),
          ],
          { cols, rows },
        );

        const live = new Terminals(terminal.header, {}, "session");
        const sent = [];
        for (let hasMore = true; hasMore; ) {
          hasMore = terminal.grow(pollBytes);
          live.read();
          sent.push(...live.news().events);
        }
        const { events } = terminal.share();
        const screens = allScreens([...sent, ...events]);
        // A time may equal five digits of a key by chance.
        const text =
          JSON.stringify([sent, events], (_, value) => (typeof value === "number" ? 0 : value)) +
          screens.map((screen) => screen.replaceAll("\n", "")).join("\n");
        const parts = Array.from({ length: body.length - 4 }, (_, i) => body.slice(i, i + 5));
        expect(parts.filter((part) => text.includes(part))).toEqual([]);
        if (how.ending === "stay") expect(screens.at(-1)).toMatch(/REDACTED|•/);
        expect(allScreens([...live.events()])).toEqual(allScreens(events));
      }),
      { numRuns: Number(process.env.TEST_RUNS ?? 60), endOnFailure: true },
    );
  });
});

test("covers a secret cell for cell, so that nothing else moves", () => {
  const { events, report } = printed([`字 ${vendorKey()} | next\r\n/home/maria/app\r\n`]).share([], {
    homes: ["/home/maria"],
  });
  expect(lastScreen(events)).toBe(`字 [REDACTED:github-token]${"•".repeat(17)} | next\n··········~/app\n`);
  expect(report.totals).toEqual({ "github-token": 1, "home-path": 1 });
});

test("the trace and its terminals each hide what the other gave away", () => {
  const [one, other] = [["vK8q", "Zr2m", "Tx1w", "Hd5n"].join(""), ["Jw4", "nP7c", "Ls9b", "Yg2"].join("")];
  const replies = [`export DB_PASSWORD=${one}`, `It was ${other}.`].map((text, i) => ({
    id: `a${i}`,
    kind: "reply",
    text,
  }));
  const { events } = printed([`seen ${one.slice(3, 12)}\r\n`, `API_TOKEN=${other}\r\n`]).share(replies);
  expect(lastScreen(events)).toBe("seen •••••••••\nAPI_TOKEN=[REDACTED]••••\n");
  expect(events[1]).toMatchObject({ text: "It was [REDACTED:secret]." });
});

test("code that looks like a password while it is half typed is not taken for one", () => {
  const replies = [{ id: "a1", kind: "reply", text: "The process reads os.environ." }];
  const { events } = printed([...'password = process.env.DB_PASS;\r\napi_key = os.environ["KEY"]\r\n']).share(replies);
  expect(lastScreen(events)).toBe('password = process.env.DB_PASS;\napi_key = os.environ["KEY"]\n');
  expect(events[0]).toEqual(replies[0]);
});

test("a running terminal holds back only what could become a secret, and only until it does not", () => {
  const script = (more: string) => (session) => [
    output(10, "up at http://localhost:54321\r\n$ vi hf_models"),
    call(500, session),
    output(900, more),
  ];
  expect(lastScreen(terminalOf(script("")).share().events)).toBe("up at http://localhost:54321\n$ vi •••••••••\n");
  expect(allScreens(terminalOf(script(" x")).share().events)).toContain(
    "up at http://localhost:54321\n$ vi hf_models\n",
  );
});

test("hides the start of a key that is never seen whole, even one with no digit", () => {
  const { events } = printed([["AK", "IA", "BNBFHZWMV"].join(""), "\x1b[2J\x1b[HASIAPACIFIC"]).share();
  expect(allScreens(events)).toEqual(["", "[REDACTED]•••\n", "ASIAPACIFIC\n"]);
});

test("learns a secret that a program wrapped itself, and cleared before any screen had it whole", () => {
  const [head, tail] = [plainSecret().slice(0, 10), plainSecret().slice(10)];
  const script = (session) => [
    output(1, `postgres://app:${head}`),
    call(2, session),
    output(3, `\r\n${tail}@db/app\x1b[2J`),
    note(4, { note: "exit" }),
  ];
  expect(snapshots(terminalOf(script, { cols: 25 }).share().events)[0][1]).toBe("postgres://app:[REDACTED]\n");
});

test("hides the lines of a private key whose start flew by between two screens", () => {
  const data = Array.from({ length: 8 }, (_, i) =>
    Buffer.from(randomUUID() + randomUUID().slice(i, i + 12)).toString("base64"),
  );
  const { events } = printed([`${[["-----BEGIN PRIVATE", "KEY-----"].join(" "), ...data].join("\r\n")}\r\n`], {
    rows: 4,
  }).share();
  expect(lastScreen(events)).toBe(`[REDACTED:private-key]${"•".repeat(42)}\n`.repeat(3));
});

test("leaves out concealed text, link targets and titles, learns from them, and counts them", () => {
  const texts = [
    `\x1b]2;DB_PASSWORD=${plainSecret()}\x07\x1b[8mconcealed\x1b[m \x1b[31;41msame-colour\x1b[m\r\n`,
    `\x1b]8;;https://intranet.invalid/plan\x07link\x1b]8;;\x07 ${plainSecret()}\r\n`,
  ];
  const { events, report } = printed(texts).share();
  expect(lastScreen(events)).toBe("\nlink [REDACTED]•••\n");
  expect(JSON.stringify(events)).not.toMatch(/concealed[^R]|same-colour|intranet|DB_PASSWORD/);
  expect(report.terminals?.leftOut).toEqual({ titles: 1, concealedRows: 1, links: 1 });
});

describe("a secret file is hidden", () => {
  const FILE = "# for staging\r\nMOTTO=open sesame\r\nPIN=4821\r\n";
  const HIDDEN = "[REDACTED]•••\nMOTTO=[REDACTED]•\nPIN=••••\n";

  test.each([
    { when: "the command prints it", command: ["cat", ".env"], texts: [FILE], last: HIDDEN },
    { when: "the command edits it", command: ["vim", "app/.env"], texts: [`${FILE}~`], last: `${HIDDEN}~\n` },
    {
      when: "a shell prints it",
      texts: [`~$ cat .env\r\n${FILE}~$ ls\r\nPIN`],
      last: `~$ cat .env\n${HIDDEN}~$ ls\nPIN\n`,
    },
    {
      when: "its command has scrolled off",
      texts: ["$ cat .env", `\r\n${FILE.repeat(40)}$ `, "ls"],
      rows: 4,
      last: `${HIDDEN}$ ls\n`,
    },
    { when: "a shell starts an editor on it", texts: ["$ vi .env\r\n", `\x1b[?1049h\x1b[H${FILE}`], last: HIDDEN },
    { when: "an editor named it", texts: [`\x1b[?1049h${FILE}\x1b[24H".env" 3L`, "\x1b[2K"], last: HIDDEN },
  ])("when $when", ({ texts, last, command, rows = 24 }) => {
    const { events } = printed(texts, { command, rows }).share();
    expect(lastScreen(events)).toBe(last);
    expect(JSON.stringify(events)).not.toMatch(/sesame|4821|staging/);
  });
});

test("leaves an image out, and says so in its place", () => {
  const { events, report } = printed([`\x1bPq#0;2;100;0;0${"#0!180~-".repeat(3)}\x1b\\`]).share();
  expect(lastScreen(events)).toBe("[image left out]░░░░\n");
  expect([JSON.stringify(events).includes("image/"), report.terminals?.leftOut]).toEqual([false, { images: 1 }]);
});

test("leaves out a person's turn, and covers what stays of it until it leaves the screen", () => {
  const { events } = terminalOf(
    (session) => [
      output(100, "$ make\r\nbuilt\r\n$ "),
      note(1000, { note: "person" }),
      output(1001, "cat diary\r\ndear diary\r\n$ unfinis"),
      call(1100, session),
      output(1200, "hed"),
      call(5000, session),
      output(5001, "-too\r\n$ make\r\nbuilt"),
      call(6000, session),
      output(6001, "\x1b[2J\x1b[H"),
      call(7000, session, false),
      output(7001, "cat notes"),
      call(8000, session),
    ],
    { cols: 30 },
  ).share();
  expect(
    snapshots(events)
      .slice(-2)
      .map(([, text]) => text),
  ).toEqual(["$ make\nbuilt\n░░░░░░░░░░░\n░░░░░░░░░░\n$ ░░░░░░░░░░░░░░\n$ make\nbuilt\n", "cat notes\n"]);
  expect(JSON.stringify(events)).not.toMatch(/diary|unfin|hed/);
  expect(ofKind(events, "terminal")[0].leftOut).toEqual({ personTurns: 1 });
});

test("thins a flood, says so, and keeps its snapshot and its end", () => {
  const page = (n: number) =>
    Array.from({ length: 24 }, (_, y) => `\x1b[3${y % 8}mline ${n} ${y} ${"text ".repeat(12)}\r\n`).join("");
  const { events, report } = terminalOf((session) =>
    Array.from({ length: 3000 }, (_, n) => [
      output(n * 120, page(n)),
      ...(n === 2500 ? [call(n * 120, session)] : []),
    ]).flat(),
  ).share();
  expect(JSON.stringify(events).length).toBeLessThan(2 * 1024 * 1024);
  expect(report.terminals?.leftOut.thinned).toBeGreaterThan(2000);
  expect(snapshots(events)[0][1]).toContain("line 2500 23");
  expect(lastScreen(events)).toContain("line 2999 23");
});

test("a screen too large for one event loses its colours, and keeps its text", () => {
  const cells = Array.from({ length: 160 * 49 }, (_, i) => `\x1b[38;2;${i % 256};${i >> 8};200m#`).join("");
  const { events } = printed([cells], { cols: 160, rows: 50 }).share();
  expect(Math.max(...events.map((event) => Buffer.byteLength(JSON.stringify(event))))).toBeLessThan(MAX_EVENT_BYTES);
  expect(lastScreen(events)).toBe(`${"#".repeat(160)}\n`.repeat(49));
  expect(ofKind(events, "terminal")[0].leftOut).toEqual({ simplified: 1 });
});

test("a recording alone keeps its pace and markers, and redacts its command", () => {
  const path = writeRecording(
    [output(10, "one"), { timeMs: 5000, kind: "marker", name: "half" }, output(9000, " two")],
    {
      command: ["deploy", "--token", vendorKey()],
    },
  );
  const trace = { header: { harness: "recording", sessionId: "r" }, events: [], skipped: {} };
  const events = [...redactTrace(trace as never, {}, openRecording(path)).events];
  expect(events[0]).toMatchObject({ command: "deploy --token [REDACTED:github-token]", durationMs: 9000 });
  expect(ofKind(events, "terminal")[0].markers).toEqual([{ timeMs: 5000, name: "half" }]);
  expect(frameAt(events, "t.0", 5000)?.cursor?.x).toBe(3);
});
