/** Tests for vitest, on `trec/vitest`. */

import { shellPath } from "../base/shell-word.ts";
import type { ScreenAssertion, Script, ScriptWriter } from "./script.ts";
import { indent, list, multiline } from "./syntax.ts";
import { escaped, headerComment, literal, start, statement, UNIT } from "./typescript.ts";

const FIXTURE_IMPORTS = `import { mkdtempSync, rmSync } from "node:fs";
import { cp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
`;

function copyFixture({ path, copyName, hasLinkOutside }: NonNullable<Script["test"]["fixture"]>): string[] {
  return [
    list("const fixture = join(", ['fileURLToPath(new URL(".", import.meta.url))', literal(path)], ");", UNIT),
    'const scratch = mkdtempSync(join(tmpdir(), "trec-"));',
    "onTestFinished(() => rmSync(scratch, { recursive: true, force: true }));",
    `const cwd = join(scratch, ${literal(copyName)});`,
    `await cp(fixture, cwd, { recursive: true, ${hasLinkOutside ? "" : "verbatimSymlinks: true, "}preserveTimestamps: true });`,
    "",
  ];
}

function assertionCode({ lines, timeoutMs }: ScreenAssertion): string {
  const block = indent(multiline(lines, /`|\$(?=\{)/g, escaped), UNIT);
  return `await expect(session).toShowScreen(\`\n${block}\n\`${timeoutMs ? `, { timeoutMs: ${timeoutMs} }` : ""});`;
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
      ...test.body.map((step) => (step.kind === "screen" ? assertionCode(step) : statement(step))),
      ...(test.exitStatus === undefined ? [] : [end]),
      ...(test.lastScreen ? [assertionCode(test.lastScreen)] : []),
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
