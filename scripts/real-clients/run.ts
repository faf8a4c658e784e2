/**
 * Runs trec with the real Claude Code and Codex CLI against a mock model. Build first. It needs Linux, root, unshare,
 * ip, git and tmux, and no account. Each file in scenarios/ is one scenario.
 *
 *   npx tsx scripts/real-clients/run.ts [SCENARIO...] [--harness NAME] [--clients DIR] [--keep]
 *
 * The clients are fresh copies from npm, put in a scratch folder or in DIR, which a later run can use again. They get
 * an empty environment, made-up keys, and a network and process table of their own, so they can reach only the mock.
 */

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { TREC } from "../../test/support/cli.ts";
import { CLIENTS } from "./clients.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { harness: { type: "string", default: "" }, clients: { type: "string" }, keep: { type: "boolean" } },
});

const root = realpathSync(mkdtempSync(join(tmpdir(), "trec-clients-")));
try {
  const prefix = resolve(values.clients ?? join(root, "clients"));
  const install = ["install", "--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund"];
  execFileSync("npm", [...install, ...CLIENTS.map(({ npmPackage }) => npmPackage)], { stdio: "inherit" });

  const bin = join(root, "bin");
  mkdirSync(bin);
  symlinkSync(TREC, join(bin, "trec"));
  symlinkSync(process.execPath, join(bin, "node"));
  for (const { program, installedAt } of CLIENTS) {
    symlinkSync(join(prefix, "node_modules", installedAt), join(bin, program));
  }

  const isolation = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"];
  const environment = [`PATH=${bin}:/usr/sbin:/usr/bin:/sbin:/bin`, `HOME=${root}`, "LANG=C.UTF-8"];
  const inside = ["node", "--import", import.meta.resolve("tsx"), join(import.meta.dirname, "inside.ts")];
  const words = ["-i", ...environment, ...isolation, ...inside, root, values.harness, ...positionals];
  process.exitCode = spawnSync("env", words, { stdio: "inherit" }).status ?? 1;
} finally {
  if (values.keep) console.log(`Kept ${root}.`);
  else rmSync(root, { recursive: true, force: true });
}
