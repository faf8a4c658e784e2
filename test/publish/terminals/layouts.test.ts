import { createHash, randomUUID } from "node:crypto";
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { terminalsFolder } from "../../../src/agents/terminals/store.ts";
import { output, writeRecording } from "../../support/recordings.ts";
import { redactTrace } from "../../support/redact-trace.ts";
import { allScreens } from "./screens.ts";

const base64 = (seed: number) => createHash("sha384").update(String(seed)).digest("base64");
const SECRET = base64(0).replace(/\W/g, "").slice(0, 50);
const page = (...rows: string[]) => `\x1b[2J\x1b[H${rows.join("\r\n")}`;
const [ENTER, LEAVE] = ["\x1b[?1049h", "\x1b[?1049l"];

/** Every shared screen. A step is output, a person's key or an agent's call. */
function shared(steps: string[], header = {}, options = {}): string[] {
  const session = randomUUID();
  const notes = { PERSON: { note: "person" }, CALL: { note: "call", session, spoolBytes: 0 }, EXIT: { note: "exit" } };
  const recorded = ["CALL", ...steps, "CALL", "EXIT"].map((step, i) =>
    step in notes ? { timeMs: i * 2000, kind: "marker", name: JSON.stringify(notes[step]) } : output(i * 2000, step),
  );
  mkdirSync(terminalsFolder(session), { recursive: true });
  copyFileSync(writeRecording(recorded as never, header), join(terminalsFolder(session), "one.trec"));
  const trace = { header: { harness: "claude-code", sessionId: session }, events: [], skipped: {} };
  return allScreens([...redactTrace(trace as never, options, "session").events]);
}

function piecesShown(secret: string, screens: string[]): string[] {
  const pieces = Array.from({ length: secret.length - 4 }, (_, i) => secret.slice(i, i + 5));
  return pieces.filter((piece) => screens.join().includes(piece));
}

const wrap = (text: string, width: number) => text.match(new RegExp(`.{1,${width}}`, "g")) ?? [];
const LINES = [`DB_PASSWORD=${SECRET}`, `postgres://app:${SECRET}@db/app`, `Authorization: Bearer ${SECRET}`];

test.each(LINES.map((line, i) => [i, line]))("hides secret %i when a pane wraps it", (_, line) => {
  const rows = wrap(line, 30);
  const left = shared([page(...rows.map((row) => `${row.padEnd(30)}|code`))], { cols: 61 });
  const right = shared([page(...rows.map((row) => `${"code".padEnd(30)}│${row}`))], { cols: 61 });
  const boxed = shared([page(...rows.map((row) => `│ ${row.padEnd(30)} │`))]);
  expect(piecesShown(SECRET, [...left, ...right, ...boxed])).toEqual([]);
  expect(right.at(-1)?.match(/^code +│/gm)).toHaveLength(rows.length);
});

test.each(LINES.map((line, i) => [i, line]))("hides secret %i when it is scrolled sideways", (_, line) => {
  const views = [0, 20, 40].map((from) => page(line.slice(from).replace(/^(.{39}).{2,}/, "$1>")));
  expect(piecesShown(SECRET, shared(views, { cols: 40 }))).toEqual([]);
});

test("hides a secret that an editor scrolls sideways as it is typed", () => {
  const line = LINES[0];
  const views = [...line].map((_, i) => page(line.slice(i < 34 ? 0 : 28, i + 1)));
  expect(piecesShown(SECRET, shared(views, { cols: 36 }))).toEqual([]);
});

test("hides the end of a key at the top of a pane, or past a left edge", () => {
  expect(piecesShown(SECRET, shared([page(`<${SECRET.slice(20)} ok`)]))).toEqual([]);
  expect(piecesShown(SECRET, shared([page(`$   │${SECRET.slice(20)}`, "    │$")]))).toEqual([]);
});

test("hides the middle of a private key behind line numbers, and not a certificate or checksums", () => {
  const data = [1, 2, 3].map(base64);
  const rows = data.flatMap((line, i) => [` 1${i} ${line.slice(0, 46)}`, `    ${line.slice(46)}`]);
  expect(piecesShown(data.join(""), shared([page(...rows)], { cols: 50 }))).toEqual([]);
  const sums = ["a", "b"].map((text) => createHash("sha256").update(text).digest("hex").concat(`  ${text}.txt`));
  const plain = [...sums, "", "-----BEGIN CERTIFICATE-----", ...data];
  expect(shared([page(...plain)]).at(-1)).toBe(`${plain.join("\n")}\n`);
});

test.each([
  { where: "in tmux", steps: [`${ENTER}$ cat .env\r\nPIN=4821\r\n$ ls`], command: ["tmux"] },
  { where: "in a pane", steps: ["$ tmux\r\n", ENTER + page("$ │$ cat .env", "$ │PIN=4821", "  │$ ls")] },
  { where: "at an arrow prompt", steps: ["➜  app cat .env\r\nPIN=4821\r\n➜  app ls"] },
])("hides a secret file that is printed $where", ({ steps, command }) => {
  const screens = shared(steps, { command });
  expect([screens.join().includes("4821"), screens.at(-1)]).toEqual([false, expect.stringMatching(/ ls\n$/)]);
});

test.each([
  { how: "the agent's editor ends", steps: ["CALL", `${ENTER}file`, "CALL", LEAVE] },
  { how: "the person's editor ends", steps: [`${ENTER}file`, "CALL", LEAVE] },
  { how: "the history lists it", steps: ["CALL", page("$ "), "CALL", "history\r\n  1  echo dear diary"] },
])("a person's command stays covered when $how", ({ steps }) => {
  const screens = shared(["$ ", "PERSON", "echo dear diary\r\n$ ", ...steps]);
  expect([screens.join().includes("diary"), screens.at(-1)]).toEqual([false, expect.stringContaining("░░░░░")]);
});

test("what a person typed into a file stays covered when the agent shows it later", () => {
  const typing = [
    ENTER + page("old first line", ""),
    ..."the door code is 4821",
    "\r\npasted one line\r\nand pasted two",
  ];
  const file = "old first line\r\n2:the door code is 4821\r\npasted one line\r\nthe door code";
  const screens = shared(["$ ", "PERSON", ...typing, LEAVE, "CALL", page("$ "), "CALL", page(file)]);
  expect(screens.at(-1)).toBe(`old first line\n2:${"░".repeat(21)}\n${"░".repeat(15)}\nthe door code\n`);
});

test("hides the end of a key in a full-screen program, and not a commit", () => {
  const [hex, commit] = ["sha256", "sha1"].map((name) => createHash(name).digest("hex"));
  const screens = shared([
    ENTER + page("one", `${SECRET.slice(30)}",`, hex.slice(44), `commit ${commit}`, "Uint8ArrayReader"),
  ]);
  expect(piecesShown(SECRET + hex, screens)).toEqual([]);
  expect(screens.at(-1)).toContain(`${commit}\nUint8ArrayReader`);
});

test("hides a secret file's short value beside its name or alone, and not as any number", () => {
  const screens = shared(["$ cat .env\r\nPIN=4821\r\n$ ", page("PIN=4821", "4821", "  PIN: '4821'", "took 4821 ms")]);
  expect(screens.at(-1)).toBe("PIN=••••\n••••\n  PIN: '••••'\ntook 4821 ms\n");
});

test("hides a user name while it is typed", () => {
  const screens = shared([..."$ id marigold; marine"], {}, { userNames: ["marigold"] });
  expect(screens.filter((screen) => /id mar/.test(screen))).toEqual([]);
  expect(screens.at(-1)).toBe("$ id ········; marine\n");
});
