/** Tests for vitest, on `trec/vitest`. */

import { shellPath } from "../base/shell-word.ts";
import type { Assertion } from "../plan/infer/assertions.ts";
import { DEFAULT_COLOR } from "../screen/color.ts";
import { colorWord } from "../screen/style-words.ts";
import type { Script, ScriptWriter } from "./script.ts";
import { indent, list } from "./syntax.ts";
import { headerComment, literal, pattern, start, statement, UNIT } from "./typescript.ts";

const FIXTURE_IMPORTS = `import { mkdtempSync, rmSync } from "node:fs";
import { cp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
`;

function copyFixture({ path, copyName }: NonNullable<Script["test"]["fixture"]>): string[] {
  return [
    list("const fixture = join(", ['fileURLToPath(new URL(".", import.meta.url))', literal(path)], ");", UNIT),
    'const scratch = mkdtempSync(join(tmpdir(), "trec-"));',
    "onTestFinished(() => rmSync(scratch, { recursive: true, force: true }));",
    `const cwd = join(scratch, ${literal(copyName)});`,
    "await cp(fixture, cwd, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });",
    "",
  ];
}

const matcher = (name: string, ...args: string[]) => list(`await expect(session).${name}(`, args, ");", UNIT);

function assertionCode(assertion: Assertion): string {
  if (assertion.kind === "shows") return matcher("toShowText", pattern(assertion.text, assertion.regex));
  if (assertion.kind === "cursor") return matcher("toHaveCursor", `{ x: ${assertion.x}, y: ${assertion.y} }`);
  if (assertion.kind === "printed") {
    const all = "expect(await session.text({ scrollback: true, deadlineMs: 0 })).toContain(";
    return list(all, [literal(assertion.text)], ");", UNIT);
  }
  const { style } = assertion;
  const colors = (["foreground", "background"] as const).filter((name) => style[name] !== DEFAULT_COLOR);
  const flags = (["bold", "inverse"] as const).filter((name) => style[name]);
  const fields = [
    ...colors.map((name) => `${name}: "${colorWord(style[name])}"`),
    ...flags.map((name) => `${name}: true`),
  ];
  return matcher("toHaveStyle", literal(assertion.text), `{ ${fields.join(", ")} }`);
}

export const vitest: ScriptWriter = {
  extensions: [".test.ts", ".test.mts", ".test.js", ".test.mjs", ".spec.ts", ".spec.js"],
  commentStart: "//",
  isTest: true,
  write({ fileName, about, launch, exitTimeoutMs, test }) {
    const end =
      exitTimeoutMs === undefined
        ? "expect((await session.status()).exit).toBeNull();"
        : `await expect(session).toExitWith(${test.exitStatus}, { timeoutMs: ${exitTimeoutMs} });`;
    const statements = [
      ...(test.fixture ? copyFixture(test.fixture) : []),
      start(launch, test.fixture ? ["cwd"] : []),
      ...test.body.map((step) => (step.kind === "assert" ? assertionCode(step.assertion) : statement(step))),
      ...(test.exitStatus === undefined ? [] : [end]),
      ...test.lastAssertions.map(assertionCode),
    ];
    return `${headerComment([...about, "", `    npx vitest run ${shellPath(fileName)}`])}

${test.fixture ? FIXTURE_IMPORTS : ""}import { launch } from "trec/vitest";
import { expect, ${test.fixture ? "onTestFinished, " : ""}test } from "vitest";

test(${literal(test.name)}, { timeout: ${test.timeoutMs} }, async () => {
${indent(statements.join("\n").trimEnd(), UNIT)}
});
`;
  },
};
