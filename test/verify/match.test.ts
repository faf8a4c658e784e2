import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { analyze } from "../../src/plan/infer/checkpoints.ts";
import { lateCellsOf } from "../../src/plan/infer/passing.ts";
import { volatileCells } from "../../src/plan/infer/volatile.ts";
import { openRecording } from "../../src/recording/open.ts";
import { Terminal } from "../../src/terminal/terminal.ts";
import { RecordingComparer } from "../../src/verify/comparer.ts";
import { input, output, writeRecording } from "../support/recordings.ts";

const SIZE = { cols: 40, rows: 6 };
const THEN = {
  user: "maker",
  host: "bench.lan",
  home: "/home/maker",
  cwd: "/home/maker/app",
  pid: 800,
  shell: true,
  startedAt: "2026-03-04T10:00:00Z",
};
const TODAY = { user: "root", host: "runner-0042", home: "/root", cwd: "/srv/builds/a/very/long/way/down/checkout" };

const crlf = (text: string) => text.replaceAll("\n", "\r\n");

function checkpointsOf(events) {
  const analysis = analyze(openRecording(writeRecording(events, { ...SIZE, ...THEN })));
  return [...analysis.checkpoints({ isCompared: true })];
}

/** The excuses by which a run of three seconds that printed `actual` matches, or undefined if it does not. */
function compare(checkpoint, actual: string) {
  const terminal = new Terminal(SIZE);
  const program = {
    terminal,
    identity: TODAY,
    revision: 0,
    pty: { pid: process.pid },
    startedAt: performance.now() - 3000,
  };
  const comparer = new RecordingComparer(program, { ...SIZE, ...THEN }, { env: {}, masks: [], ignoreStyle: false });
  terminal.write(crlf(actual));
  comparer.expect(checkpoint);
  if (!checkpoint.isSettled) comparer.excuseLate(lateCellsOf(checkpoint));
  if (!comparer.matches()) return undefined;
  comparer.accept();
  return comparer.excuses;
}

/** `recorded` is drawn piece by piece, `gapMs` apart, and the user goes on `restMs` later. */
function recordedAs(recorded: string | string[], gapMs = 0, restMs = 3900) {
  const draws = [recorded].flat().map((text, i) => output(i * gapMs, crlf(text)));
  return checkpointsOf([...draws, input((draws.length - 1) * gapMs + restMs, "q")])[0];
}

const isSame = (recorded: string | string[], actual: string, gapMs?: number, restMs?: number) =>
  compare(recordedAs(recorded, gapMs, restMs), actual) !== undefined;

vi.useFakeTimers({ now: new Date("2027-01-16T09:01:00Z"), toFake: ["Date"] });
const listing = (total: number, above: string, pad = "", size = "4096") =>
  `total ${total}\ndrwxr-xr-x ${pad}2 u u ${size} May 1 2019 .\n${above} May 1 2019 ..\n-rw-r--r-- ${pad}1 u u 5 May 1 2019 a\n`;

const count = (to: number) => Array.from({ length: to }, (_, i) => `line ${i}\n`).join("");

test.each([
  ["at 9:59:58 sharp", "at 09:01:02 sharp"],
  ["in Kathmandu 3:45 PM", "in Kathmandu 9:01 AM"],
  ["[00:03<00:41] 0:00:02", "[00:02<00:41] 0:00:01"],
  ["leaves 17:52", "leaves 17:52"],
  [listing(12, "drwxrwxrwt 81 r r 69632", " "), listing(12, "drwx------ 3 u u 60")],
  ["Wed Mar  4 10:00:00 UTC 2026", "Sat Jan 16 09:01:02 CET 2027"],
  ["2026-03-04T10:00:00.123Z up", "2027-01-16T09:01:02.4Z up"],
  ["today is 2026-03-04", "today is 2027-01-16"],
  ["-rw- 1 maker maker 5 Mar  4 10:00 a", "-rw- 1 root root 5 Dec 24 08:15 a"],
  ["passed in 950ms.", "passed in 1.2s."],
  ["real    0m0.204s", "real    0m2.001s"],
  ["made 3 minutes ago", "made 2 days ago"],
  ["[1] 812\npid 899", `[1] ${process.pid}\npid ${process.pid}`],
  ["process 812 exited", `process ${process.pid} exited`],
  ["maker@bench:~/app$ ", "root@runner-0042:/srv/builds/a/very/long/way/down/checkout# "],
  ["maker@bench ~/app> ", "root@runner-0042 /s/b/a/v/l/w/d/checkout> "],
  ["/home/maker/app/a.txt   22", "/srv/bu~checkout/a.txt  22"],
  ["[maker@bench app]$ ", "[root@runner-0042 checkout]# "],
  ["┌─ /home/maker/app ─────────┐", "┌─ ...ng/way/down/checkout ─┐"],
  [`${count(9)}/home/maker/app/x\n> `, `${count(9)}${TODAY.cwd}/x\n> `],
])("%j may become %j", (recorded, actual) => {
  expect(isSame(recorded, actual)).toBe(true);
});

test.each([
  ["[1] 42", "[1] 41"],
  ["made 3 minutes ago", "made 9 years ago"],
  ["due 2026-03-05 12:00", "due 1970-01-01 00:00"],
  ["at 2026-03-04T10:00:00Z", "at 1970-01-01T00:00:00Z"],
  ["raised $1.5m", "raised $9.9m"],
  ["expires in 30 minutes", "expires in 0 seconds"],
  ["Retry after 3s", "Retry after 9000s"],
  ["Process 1500 records", "Process 0 records"],
  ["checksum 0xdeadbeefcafe", "checksum 0x000000000000"],
  ["10G/20G (50%)", "99T/1K (999%)"],
  [`${count(12_000)}> `, `${count(12_000).replace("line 500\n", "ERROR\n")}> `],
  ["3 passed in 950ms", "2 passed in 950ms"],
  ["passed in 950ms", "passed in ERROR"],
  ["due 2019-05-01", "due 2019-05-02"],
  ["due 2019-05-01 12:00", "due 2018-05-01 12:00"],
  ["due 2019-05-01 12:00", "due 2019-05-01 13:00"],
  ["Wed May 1 12:00:00 2019 +0000", "Thu May 2 12:00:00 2019 +0000"],
  ["leaves 17:52", "leaves 17:57"],
  ["leaves 10:00", "leaves 10:15"],
  ["leaves 17:52", "leaves 09:01"],
  ["length 0:12:00", "length 0:13:00"],
  [listing(4, "drwx------ 3 u u 60"), listing(4, "drwx------ 3 u u 60").replace(" 5 ", " 6 ")],
  [listing(4, "drwx------ 3 u u 60"), listing(4, "drwx------ 3 u u 60").replace("-rw-r--", "-rw-rw-")],
  ["timeout 30s", "timeout 60s"],
  ["timeout = 500ms", "timeout = 900ms"],
  ["length 2.5 m", "length 3.5 m"],
  ["Process 3 files", "Process 4 files"],
  ["main.c:12:34 error", "main.c:12:35 error"],
  ["version 1.2.3", "version 1.2.4"],
  ["/tmp/report.txt", "/tmp/output.txt"],
  ["/tmp/tmp.Ab3dEf9hIj/out", "/tmp/tmp.Ab3dEf9hIj/err"],
  ["/home/maker/app/a", `${TODAY.cwd}/b`],
  ["owner maker", "owner other"],
  ["\x1b[32mok", "\x1b[31mok"],
  ["ab", "ab\b"],
  ["> ", "warning\n> "],
  [`${count(30)}> `, `${count(30).replace("line 2\n", "line two\n")}> `],
  [`${count(30)}> `, `warning\n${count(30)}> `],
])("%#: a change is found", (recorded, actual) => {
  expect(isSame(recorded, actual)).toBe(false);
});

test("a very long folder is masked too", () => {
  const cwd = `/${"folder/".repeat(580)}end`;
  const terminal = new Terminal(SIZE);
  terminal.write(`…${cwd.slice(-20)}`);
  const masker = volatileCells({ header: { ...THEN, cwd }, durationMs: 0 });
  expect(masker(terminal.frame(), "expected")).toContainEqual({ x: 0, y: 0, width: 21 });
});

test("what was still moving may differ, and the rest of its row may not", () => {
  const ticks = [1, 2, 3, 4, 5].map((n) => `\rframe ${n} of mode A`);
  expect(isSame(ticks, "frame 9 of mode A", 200, 100)).toBe(true);
  expect(isSame(ticks, "frame 9 of mode B", 200, 100)).toBe(false);
});

test("what moved and came to rest is compared", () => {
  const ticks = [1, 2, 3, 4, 5].map((n) => `\rcopied ${n} files`);
  expect(isSame(ticks, "copied 5 files", 100)).toBe(true);
  expect(isSame(ticks, "copied 4 files", 100)).toBe(false);
  expect(isSame([...ticks, "\n> "], "copied 4 files\n> ", 600, 300)).toBe(false);
});

test("a table that refreshes itself is compared without its figures", () => {
  const table = (heading: string, ...rows: string[]) =>
    `\x1b[?1049h\x1b[?25l\x1b[H\x1b[J${[heading, ...rows].join("\n")}`;
  const recorded = [
    table("PID CPU MEM", "1 0 5 init", "7 3 9 sh", "9 0 1 top"),
    table("PID CPU MEM", "1 0 5 init", "9 4 1 top", "7 0 9 sh"),
  ];
  expect(isSame(recorded, table("PID CPU MEM", "31 9 9 node", "1 0 0 tini"), 1500)).toBe(true);
  expect(isSame(recorded, table("PID MEM CPU", "31 9 9 node", "1 0 0 tini"), 1500)).toBe(false);
  expect(isSame(recorded, table("PID CPU MEM", "Cannot read /proc"), 1500)).toBe(false);
});

test("a table's refresh may come in pieces", () => {
  const table = (n: number) => `\x1b[H1 0 ${n} init\r\n7 3 ${n} sh\r\n9 0 ${n} top`;
  const events = [output(0, `\x1b[?1049h${table(1)}`), output(1500, "\x1b[H"), output(1508, table(2))];
  expect(analyze(openRecording(writeRecording(events, SIZE))).hasMonitor).toBe(true);
});

test("a suggestion in grey after what is being typed may differ, and other text there may not", () => {
  const events = [output(0, "> "), input(900, "c"), output(901, "c\x1b[90mat\x1b[m\b\b"), input(1800, "\r")];
  const [, checkpoint] = checkpointsOf(events);
  const accepts = (rest: string) => compare(checkpoint, `> c${rest}\x1b[4G`) !== undefined;
  expect(["", "\x1b[38;2;85;85;85md src", "\x1b[31m too short", "at"].map(accepts)).toEqual([true, true, false, false]);
});

test("a cursor that blinks just before the next key leaves the text required", () => {
  const cursor = (isOn: boolean) => `\r\x1b[${isOn ? 7 : 0}m \x1b[m`;
  const checkpoint = recordedAs(["\x1b[?25lAdded milk\n", cursor(true), cursor(false), cursor(true)], 500, 50);
  const shown = (text: string) => compare(checkpoint, `\x1b[?25l${text}\n${cursor(false)}`) !== undefined;
  expect([shown("Added milk"), shown("ERROR undefined")]).toEqual([true, false]);
});

test("each excuse that was used is listed", () => {
  expect(compare(recordedAs("maker took 12ms, then 5ms"), "root took 0.4s, then 5ms")).toEqual([
    { kind: "user", recorded: "maker", actual: "root" },
    { kind: "duration", recorded: "12ms", actual: "0.4s" },
  ]);
});

test("a change to any one cell fails, unless a listed excuse covers that cell", () => {
  const rows = [
    "$ make",
    "built 14 of 20 in 950ms",
    "│ app │ 2019-05-01 │ $1.5m │",
    "pid 812, v1.2.3 日本",
    "ok 0xdeadbeef",
  ];
  const lines = [...rows, ...rows.map((row) => `${row} b`), "$"];
  const checkpoint = recordedAs(lines.join("\n"));
  const changes = fc.record({
    y: fc.nat(lines.length - 1),
    x: fc.nat(35),
    to: fc.constantFrom(..."079ax.-: #", "bold"),
  });
  fc.assert(
    fc.property(changes, ({ x, y, to }) => {
      const line = lines[y].padEnd(x + 1);
      fc.pre(to === "bold" ? line[x] !== " " : line[x] !== to);
      const changed = line.slice(0, x) + (to === "bold" ? `\x1b[1m${line[x]}\x1b[m` : to) + line.slice(x + 1);
      const excuses = compare(checkpoint, lines.with(y, changed).join("\n"));
      const covers = ({ recorded }) =>
        line.includes(recorded) && x >= line.indexOf(recorded) - 1 && x <= line.indexOf(recorded) + recorded.length;
      expect(excuses?.some(covers) ?? true, changed).toBe(true);
    }),
    { numRuns: 3000 },
  );
});
