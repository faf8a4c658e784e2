import { join } from "node:path";
import { expect, test } from "vitest";
import { hookResult } from "../../src/agents/harnesses/claude-code/tools.ts";
import { readTitle } from "../../src/agents/sessions/find.ts";
import { importRecords, only, scratch, texts } from "./importing.ts";
import { claudeRecords, writeRecords } from "./native.ts";

const summary = (text, leafUuid) => ({ type: "summary", summary: text, leafUuid });

test.each([
  { size: "short", length: 10 },
  { size: "long", length: 100_000 },
])("a summary names a $size session only if its last record is in the file", ({ length }) => {
  const { user, reply } = claudeRecords();
  const turn = [user("Fix it"), reply("Done."), reply("x".repeat(length))];
  const [own, other] = [summary("Own", turn[1].uuid), summary("Other", "elsewhere")];
  const listed = (records) =>
    readTitle({ harness: "claude-code", transcript: writeRecords(join(scratch(), "s.jsonl"), records) });
  const imported = (records) => texts(importRecords(records).events, "title");
  expect([imported([other, ...turn, other]), listed([other, ...turn, other])]).toEqual([[], "Fix it"]);
  expect([imported([...turn, own, other]), listed([...turn, own, other])]).toEqual([["Own"], "Own"]);
  expect(imported([own, other, ...turn])).toEqual(["Own"]);
});

const REMINDER = "<system-reminder>\nprivate\n</system-reminder>";
const same = (name: string, text: string) => [name, text, text];

test.each([
  ["at the end", `out\n\n${REMINDER}\n`, "out"],
  ["at the start", `${REMINDER}\n     1→out`, "     1→out"],
  ["alone on a line", "<system-reminder>Warning: empty.</system-reminder>", ""],
  ["in the middle, twice", `a\n${REMINDER}\n\n${REMINDER}${REMINDER}\nb`, "a\nb"],
  ["glued to the output", `out${REMINDER}`, "out"],
  ["with CRLF", `out\r\n${REMINDER.replaceAll("\n", "\r\n")}\r\n`, "out"],
  ["after an unclosed tag", `<system-reminder>\nown\n\n${REMINDER}`, "<system-reminder>\nown"],
  ["after an unclosed fence", `\`\`\`\nown\n\n${REMINDER}`, "```\nown"],
  [
    "that quotes the tags",
    "out\n<system-reminder>\n1→<system-reminder>\n2→</system-reminder>\np\n</system-reminder>",
    "out",
  ],
  same("only mentioned", 'strip("<system-reminder>", "</system-reminder>");\n'),
  same("in a numbered file", "1→<system-reminder>\n2→own\n3→</system-reminder>\n4→end"),
  same("that ends a numbered file", "1→<system-reminder>\n2→own\n3→</system-reminder>"),
  same("in a code fence", `\`\`\`\n${REMINDER}\n\`\`\`\n`),
  same("never closed", "<system-reminder>\nown"),
])("a result with a reminder %s", (_, text, output) => {
  const { call, result } = claudeRecords();
  const blocks = [text, REMINDER].map((text) => ({ type: "text", text }));
  const { events } = importRecords([
    call("c1", "Bash", {}),
    result("c1", text),
    result("c2", blocks),
    result("c3", text, undefined, { is_error: true }),
  ]);
  const hooked = [text, blocks, { stdout: text }, { content: blocks }].flatMap((tool_response) =>
    hookResult("c", { tool_response }),
  );
  expect([...only(events, "tool_result"), ...hooked].map(({ output }) => output)).toEqual(Array(7).fill(output));
});
