/**
 * Runs labelled cases through the redaction that `trec render` does, each as a session of its own, and prints what was
 * missed and what was hidden needlessly: `npx tsx scripts/judge-redaction.ts CASES.jsonl`. CONTRIBUTING.md has the format.
 */

import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { require } from "tsx/cjs/api";
import { z } from "zod";
import { Findings } from "../src/publish/redact/findings.ts";
import { RANDOM_RULE } from "../src/redact/rule.ts";
import { nothingSkipped } from "../src/trace/file.ts";
import { sourceId } from "../src/trace/order.ts";
import type { TraceEvent } from "../src/trace/schema.ts";
import { ALNUM, BASE64, draw, HEX, leaks, URL64, uuid } from "../test/redact/made-up.ts";

// The emulator's package has no named exports for an ES module, so what imports it is loaded as CommonJS.
const load = (path: string) => require(`../src/publish/${path}.ts`, import.meta.url);
const { resetChoices }: typeof import("../src/publish/content/choices.ts") = load("content/choices");
const { sessionContent }: typeof import("../src/publish/content/content.ts") = load("content/content");
const { localRedaction }: typeof import("../src/publish/redact/trace.ts") = load("redact/trace");

const CASE = z.strictObject({
  text: z.string(),
  where: z.enum(["prompt", "reply", "command", "output", "file", "diff"]).default("output"),
  command: z.string().default("./run"),
  path: z.string().default("notes.txt"),
  opaque: z.boolean().default(false),
  note: z.string().optional(),
});

const ALPHABETS: Record<string, string> = {
  hex: HEX,
  HEX: HEX.toUpperCase(),
  alnum: ALNUM,
  lower: ALNUM.slice(26),
  upper: ALNUM.slice(0, 26) + ALNUM.slice(52),
  letters: ALNUM.slice(0, 52),
  digits: ALNUM.slice(52),
  base64: BASE64,
  url: URL64,
  symbols: `${ALNUM}!@#$%^&*`,
};
const DRAWN = new RegExp(String.raw`\{\{(?:uuid|(${Object.keys(ALPHABETS).join("|")}):(\d+))\}\}`, "g");
const SECRET = /⟦(.*?)⟧/gs;

function eventsOf({ text, where, command, path }: z.infer<typeof CASE>): object[] {
  const call = (name: string, action: string, target: string, input: object) => {
    return { kind: "tool_call", callId: "c1", name, action, target, input };
  };
  const result = { kind: "tool_result", callId: "c1", output: text };
  if (where === "prompt" || where === "reply") return [{ kind: where, text }];
  if (where === "command") return [call("Bash", "shell", text, { command: text })];
  if (where === "output") return [call("Bash", "shell", command, { command }), result];
  if (where === "file") return [call("Read", "read", path, { file_path: path }), result];
  return [{ kind: "file_change", callId: "c1", path, change: "update", added: 1, removed: 1, diff: text }];
}

/** The strings that a reader gets in place of the case's text, and the rules that hid something in them. */
function redact(one: z.infer<typeof CASE>) {
  const events = eventsOf(one).map((event, n) => ({ id: sourceId("", n), ...event }) as TraceEvent);
  const header = { harness: "claude-code", sessionId: "judged" } as const;
  const settings = { ...localRedaction(), findings: new Findings() };
  const options = { choices: resetChoices(), settings, earlier: undefined };
  const last = [...sessionContent({ header, events, skipped: nothingSkipped() }, options, "own").events].at(-1);
  const { text, output, diff, target } = last as Record<string, unknown>;
  const hidden = settings.findings.list().filter(({ mark }) => mark !== undefined);
  return { shown: String(text ?? output ?? diff ?? target), rules: hidden.map(({ kind }) => kind) };
}

const lists = { missed: [] as string[], "false alarms": [] as string[], "hidden opaque ids": [] as string[] };
const totals = { secrets: 0, lookAlikes: 0 };
const home = mkdtempSync(join(tmpdir(), "trec-judge-"));
process.env.TREC_HOME = home;
try {
  for (const [index, line] of readFileSync(process.argv[2] ?? 0, "utf8")
    .split("\n")
    .entries()) {
    if (line.trim() === "") continue;
    const one = CASE.parse(JSON.parse(line));
    const marked = one.text.replace(DRAWN, (_, name, length) => (name ? draw(+length, ALPHABETS[name]) : uuid()));
    const secrets = [...marked.matchAll(SECRET)].map(([, secret = ""]) => secret);
    const text = marked.replace(SECRET, "$1");
    const { shown, rules } = redact({ ...one, text });
    const row = `  line ${index + 1}: ${JSON.stringify(shown)}`;
    totals[secrets.length > 0 ? "secrets" : "lookAlikes"]++;
    if (secrets.length > 0) {
      // Text that stands outside the secret too is no leak of it.
      const around = marked
        .replace(SECRET, " ")
        .split(/\s+/)
        .filter((part) => part.length >= 8);
      const rest = around.reduce((left, part) => left.replace(part, " "), shown);
      if (secrets.some((secret) => leaks(rest, secret))) lists.missed.push(row);
    } else if (shown !== text) {
      const isOpaque = one.opaque && rules.length > 0 && rules.every((rule) => rule === RANDOM_RULE);
      lists[isOpaque ? "hidden opaque ids" : "false alarms"].push(`${row}\n    was ${JSON.stringify(text)}`);
    }
  }
} finally {
  rmSync(home, { recursive: true });
}

for (const [name, rows] of Object.entries(lists)) {
  const total = name === "missed" ? totals.secrets : totals.lookAlikes;
  console.log([`${name}: ${rows.length} of ${total}`, ...rows].join("\n"));
}
