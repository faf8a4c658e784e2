/** Tests for vitest, on `trec/vitest`. */

import { shellPath } from "../../base/shell-word.ts";
import type { Generator, Script } from "./script.ts";
import { commentText, indent, list } from "./syntax.ts";
import { literal, start, statement, UNIT } from "./typescript.ts";

const FIXTURE_IMPORTS = `import { cpSync, mkdtempSync, rmSync } from "node:fs";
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
    "cpSync(fixture, cwd, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });",
    "",
  ];
}

export const vitest: Generator = {
  extensions: [".test.ts", ".test.mts", ".test.js", ".test.mjs", ".spec.ts", ".spec.js"],
  isTest: true,
  write({ fileName, about, launch, body, exitTimeoutMs, test }) {
    const header = [...about, "", `    npx vitest run ${shellPath(fileName)}`];
    const end =
      exitTimeoutMs === undefined
        ? "expect((await session.status()).exit).toBeNull();"
        : `await expect(session).toExitWith(${test.status}, { timeoutMs: ${exitTimeoutMs} });`;
    const statements = [
      ...(test.fixture ? copyFixture(test.fixture) : []),
      start(launch, test.fixture ? ["cwd"] : []),
      ...body.map(statement),
      ...(test.status === undefined ? [] : [end]),
      ...test.lastResults.map(statement),
    ];
    return `${header.map((line) => `// ${commentText(line)}`.trimEnd()).join("\n")}

${test.fixture ? FIXTURE_IMPORTS : ""}import { launch } from "trec/vitest";
import { expect, ${test.fixture ? "onTestFinished, " : ""}test } from "vitest";

test(${literal(test.name)}, { timeout: ${test.timeoutMs} }, async () => {
${indent(statements.join("\n").trimEnd(), UNIT)}
});
`;
  },
};
