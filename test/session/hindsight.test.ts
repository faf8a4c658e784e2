import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withoutSecrets } from "../../src/session/secrets/hindsight.ts";
import { draw } from "../redact/made-up.ts";
import { scratch } from "../support/isolate.ts";
import { trecInTerminal } from "../support/recorded-session.ts";
import { input, joined, output, readEvents } from "../support/recordings.ts";

const PASSWORD = ["Zq", "7v", "Kw"].join("~");
const WORD = ["moon", "flower"].join("");

/** Records a bash script, and gives what the file holds. */
async function recorded(script: string, ...steps: string[]) {
  const cwd = scratch();
  const user = await trecInTerminal(["record", "--", "bash", "-c", script], { cwd });
  await user.session.send({ steps, paceMs: 15 });
  await user.exited();
  const path = join(cwd, "session.trec");
  expect([readdirSync(cwd), statSync(path).mode & 0o777]).toEqual([["session.trec"], 0o600]);
  const events = readEvents(path);
  expect(events.at(-1)).toMatchObject({ kind: "exit", status: 0 });
  return { typed: joined(events, "input"), shown: joined(events, "output"), file: readFileSync(path, "latin1") };
}

test("a password that was typed too early, and then again, leaves the file", async () => {
  const script = 'echo wait; read early; read -s -p "Password: " x';
  const type = [`text:${PASSWORD}`, "enter"];
  const { typed, shown } = await recorded(script, "wait:wait", ...type, "wait:Password:", ...type);
  expect(typed).toBe("<secret>\r<secret>\r");
  expect(shown).toContain("wait\r\n********\r\n");
});

test("a password that was typed ahead, and that its prompt took, leaves the file", async () => {
  const script = 'echo wait; until read -t 0; do sleep 0.05; done; read -s -p "Password: " x; echo; echo ${#x}';
  const { typed, shown } = await recorded(script, "wait:wait", `text:${PASSWORD}`, "enter");
  expect([typed, shown]).toEqual(["<secret>\r", "wait\r\n********\r\nPassword: \r\n8\r\n"]);
});

test("an answer before a password prompt stays", async () => {
  const script = 'read -p "User: " u; read -s -p "Password: " x; echo';
  const steps = ["wait:User:", "text:deploy42", "enter", "wait:Password:", `text:${PASSWORD}`, "enter"];
  expect((await recorded(script, ...steps)).typed).toBe("deploy42\r<secret>\r");
});

const MOVING = String.raw`stty raw -echo; printf '\nMagic: '
  while IFS= read -r -n1 key && [ -n "$key" ]; do printf '\e7\e[1H%s\e8%s' $((n++)) "$ECHO"; done`;

test("an answer that never shows leaves the file, though the screen moves", async () => {
  const keys = [...PASSWORD].flatMap((key, n) => [`text:${key}`, `wait:${n}`]);
  expect((await recorded(MOVING, "wait:Magic:", ...keys, "enter")).typed).toBe("<secret>\r");
});

test("an answer that shows on a moving screen stays", async () => {
  const script = MOVING.replace("$ECHO", () => "$key");
  expect((await recorded(script, "wait:Magic:", `text:${PASSWORD}`, `wait:${PASSWORD}`, "enter")).typed).toBe(
    `${PASSWORD}\r`,
  );
});

test("a password of lower-case letters that is printed back is masked", async () => {
  const { file } = await recorded('read -s -p "Password: " x; echo "[$x]"', "wait:Password:", `text:${WORD}`, "enter");
  expect(file).toContain("[**********]");
});

test.each([
  [["login -p", ...PASSWORD, " db\r"], "login -p<secret> db\r"],
  [["Zq~x\x7f7v", "~Kw\r"], "<secret>\r"],
  [[`\x1b[200~${PASSWORD}\x1b[201~`], "<secret>"],
  [[`\x1b[200~é ${PASSWORD}!\x1b[201~`], "\x1b[200~é <secret>!\x1b[201~"],
])("the keys %j become %j", (keys, stored) => {
  const events = keys.map((key) => input(0, key));
  expect(joined([...withoutSecrets(() => events, [PASSWORD])], "input")).toBe(stored);
});

test("an echo is masked cell for cell wherever the output is split, and nothing else changes", () => {
  for (let round = 0; round < 200; round++) {
    const secret = `${draw(5)}漢é${draw(3)}`;
    const bytes = Buffer.from(`a ${secret.slice(0, 2)}\x1b[1m${secret.slice(2)} ü`);
    const at = round % bytes.length;
    const events = [bytes.subarray(0, at), bytes.subarray(at)].flatMap((part) => [
      { ...output(0, ""), bytes: part },
      input(0, "k"),
    ]);
    const cleaned = [...withoutSecrets(() => events, [secret])];
    const shown = Buffer.concat(cleaned.flatMap((event) => (event.kind === "output" ? event.bytes : [])));
    expect([shown.toString(), joined(cleaned, "input")]).toEqual(["a **\x1b[1m********* ü", "kk"]);
  }
});
