import { rmSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { unwrapStatusLine, wrapStatusLine } from "../../../src/agents/harnesses/claude-code/status-line.ts";
import { applyPlan } from "../../../src/agents/install/apply.ts";
import { JsonDocument } from "../../../src/agents/install/json-document.ts";
import { planInit, planUninstall } from "../../../src/agents/install/plan.ts";
import { receiptPath } from "../../../src/agents/install/receipt.ts";
import { findTarget } from "../../../src/agents/install/target.ts";
import { scratch } from "../../support/isolate.ts";
import { put, read } from "./project.ts";

const shellText = fc.string({ unit: fc.constantFrom(..."ab '\"\\$\né/", "u0027", "'\\''") });
const handler = fc.record({ type: fc.constant("command"), command: shellText });
const groups = (minLength) =>
  fc.array(fc.record({ hooks: fc.array(handler, { minLength: 1 }) }), { minLength, maxLength: 2 });
/** With `least` 0, lists and objects of hooks may be empty. */
const settings = (least) =>
  fc.record(
    {
      env: fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 2 }),
      hooks: fc.dictionary(fc.constantFrom("Stop", "PreToolUse", "Notification"), groups(least), { minKeys: least }),
      statusLine: handler,
      model: fc.constant("m"),
    },
    { requiredKeys: least ? ["model"] : [] },
  );
const style = fc.record({
  indent: fc.constantFrom("", "  ", "    ", "\t"),
  newline: fc.constantFrom("\n", "\r\n"),
  start: fc.constantFrom("", "\uFEFF", "\n"),
  end: fc.constantFrom("", "\n", "\n\n"),
  quote: fc.constantFrom("'", "\\u0027"),
});
const saved = (value, { indent, newline, start, end, quote }) =>
  (start + JSON.stringify(value, null, indent) + end).replaceAll("\n", newline).replaceAll("'", quote);

test.each([
  { name: "with its receipt", least: 0, keepsReceipt: true },
  { name: "without a receipt", least: 1, keepsReceipt: false },
])("uninstall gives back every byte, $name", ({ least, keepsReceipt }) => {
  fc.assert(
    fc.property(fc.constantFrom("claude-code", "codex-cli"), settings(least), style, (harness, value, how) => {
      const target = findTarget({ harness, scope: "global", configDir: scratch() });
      const text = saved(value, how);
      put(target.settingsPath, text);
      applyPlan(planInit(target));
      expect(JSON.parse(read(target.settingsPath).trim()).hooks.Stop.at(-1).hooks[0].command).toContain("trec spool");
      expect(planInit(target).changes).toEqual([]);
      if (!keepsReceipt) rmSync(receiptPath(target.settingsPath));
      applyPlan(planUninstall(target));
      expect(read(target.settingsPath)).toBe(text);
    }),
    { numRuns: 60 },
  );
});

test("additions are laid out as the file is", () => {
  fc.assert(
    fc.property(settings(1), style, (value, how) => {
      const plain = { ...how, quote: "'" };
      const document = new JsonDocument(saved(value, plain));
      document.append([], [], "added");
      document.append(["added"], { a: [1] });
      document.append(["added"], 2);
      expect(document.text).toBe(saved({ ...value, added: [{ a: [1] }, 2] }, plain));
    }),
  );
});

test("a wrapped status line unwraps, also after another program has saved it with other escapes", () => {
  fc.assert(
    fc.property(shellText, (command) => {
      const literal = JSON.stringify(command);
      expect(unwrapStatusLine(literal)).toBeUndefined();
      expect(unwrapStatusLine(wrapStatusLine(literal))).toBe(literal);
      expect(unwrapStatusLine(wrapStatusLine(literal).replaceAll(">", "\\u003e"))).toBe(literal);
    }),
  );
});

test("a wrapper that the user has edited is not taken for trec's", () => {
  const wrapped = wrapStatusLine('"echo a"');
  for (const edit of ["echo a'; x='", "echo \\\\'a"]) {
    expect(unwrapStatusLine(wrapped.replace("echo a", edit))).toBeUndefined();
  }
  expect(unwrapStatusLine(`"${"\\n".repeat(200)}x${"\\n".repeat(200)}"`)).toBeUndefined();
});
