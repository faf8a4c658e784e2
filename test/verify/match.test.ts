import { expect, test, vi } from "vitest";
import { analyze } from "../../src/plan/infer/checkpoints.ts";
import { volatileCells } from "../../src/plan/infer/volatile.ts";
import { openRecording } from "../../src/recording/open.ts";
import { Terminal } from "../../src/terminal/terminal.ts";
import { matches } from "../../src/verify/match.ts";
import { input, output, writeRecording } from "../support/recordings.ts";

const SIZE = { cols: 40, rows: 6 };
const THEN = {
  user: "maker",
  host: "bench.lan",
  home: "/home/maker",
  cwd: "/home/maker/app",
  startedAt: "2026-03-04T10:00:00Z",
};
const TODAY = { user: "root", host: "runner-0042", home: "/root", cwd: "/srv/builds/a/very/long/way/down/checkout" };

/** `recorded` is drawn piece by piece, `gapMs` apart, and the user goes on `restMs` later. */
function isSame(recorded: string | string[], actual: string, gapMs = 0, restMs = 900): boolean {
  const crlf = (text: string) => text.replaceAll("\n", "\r\n");
  const draws = [recorded].flat().map((text, i) => output(i * gapMs, crlf(text)));
  const path = writeRecording([...draws, input((draws.length - 1) * gapMs + restMs, "q")], { ...SIZE, ...THEN });
  const analysis = analyze(openRecording(path));
  const [checkpoint] = analysis.checkpoints({ rowsAbove: 100 });
  const terminal = new Terminal({ ...SIZE, scrollback: 1000 });
  terminal.write(crlf(actual));
  return matches(checkpoint, terminal, { masker: volatileCells(analysis, TODAY), ignoreStyle: false });
}

vi.useFakeTimers({ now: new Date("2027-01-16T09:01:00Z"), toFake: ["Date"] });
const listing = (total: number, above: string, pad = "", size = "4096") =>
  `total ${total}\ndrwxr-xr-x ${pad}2 u u ${size} May 1 2019 .\n${above} May 1 2019 ..\n-rw-r--r-- ${pad}1 u u 5 May 1 2019 a\n`;

const count = (to: number) => Array.from({ length: to }, (_, i) => `line ${i}\n`).join("");

test.each([
  ["at 9:59:58 sharp", "at 09:01:02 sharp"],
  ["in Kathmandu 3:45 PM", "in Kathmandu 9:01 AM"],
  ["[00:03<00:41] 0:00:07", "[00:04<00:12] 0:00:31"],
  ["up 3:14", "up 17:52"],
  ["leaves 17:52", "leaves 17:52"],
  [listing(12, "drwxrwxrwt 81 r r 69632", " "), listing(4, "drwx------ 3 u u 60", "", "40")],
  ["Wed Mar  4 10:00:00 UTC 2026", "Sat Jan 16 09:01:02 CET 2027"],
  ["2026-03-04T10:00:00.123Z up", "2027-01-16T09:01:02.4Z up"],
  ["today is 2026-03-04", "today is 2027-01-16"],
  ["-rw- 1 maker maker 5 Mar  4 10:00 a", "-rw- 1 root root 5 Dec 24  2025 a"],
  ["passed in 950ms.", "passed in 1.2s."],
  ["real    0m0.204s", "real    0m10.001s"],
  ["made 3 minutes ago", "made 2 days ago"],
  ["[1] 812\npid 99", "[1] 40123\npid 1234"],
  ["process 12 exited", "process 40123 exited"],
  ["⠋ working", "⠼ working"],
  ["/tmp/tmp.Ab3dEf9hIj/out", "/tmp/tmp.zzzzzzzzzz/out"],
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
])("%j may not become %j", (recorded, actual) => {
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
  const analysis = analyze(openRecording(writeRecording(events, SIZE)));
  const [, checkpoint] = analysis.checkpoints();
  const accepts = (rest: string) => {
    const terminal = new Terminal(SIZE);
    terminal.write(`> c${rest}\x1b[4G`);
    return matches(checkpoint, terminal, { masker: volatileCells(analysis), ignoreStyle: false });
  };
  expect(["", "\x1b[38;2;85;85;85md src", "\x1b[31m too short", "at"].map(accepts)).toEqual([true, true, false, false]);
});
