/** A small project that uses the built `trec/vitest`, and a way to run vitest itself on it. */

import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { run } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";

const HEAD = `import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { launch } from "trec/vitest";
const sh = (script, options) => launch(["sh", "-c", script], { cols: 30, rows: 4, ...options });
const soon = { timeoutMs: 50 };
`;

export function project(source: string) {
  const cwd = scratch();
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(resolve("."), join(cwd, "node_modules/trec"));
  symlinkSync(resolve("node_modules/vitest"), join(cwd, "node_modules/vitest"));
  writeFileSync(join(cwd, "a.test.js"), HEAD + source);
  writeFileSync(
    join(cwd, "vitest.config.mjs"),
    "export default { test: { server: { deps: { external: [/dist/] } } } };",
  );
  const vitest = async (flags: string[] = [], env = {}) => {
    const command = [process.execPath, resolve("node_modules/vitest/vitest.mjs"), "run", "--reporter=json"];
    const { stdout } = await run([...command, "--testTimeout=30000", ...flags], {
      cwd,
      env: { CI: undefined, ...env },
    });
    const results = JSON.parse(stdout).testResults[0].assertionResults;
    return Object.fromEntries(
      results.map((r) => [r.title, r.status === "passed" ? "passed" : r.failureMessages.join("\n")]),
    );
  };
  return { cwd, vitest };
}
