/** The commands that look through past agent sessions, among 5,000 of them. */

import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { spoolPath } from "../src/agents/spool/paths.ts";
import {
  claudePath,
  claudeRecords,
  codexPath,
  codexRecords,
  hookCall,
  uuid,
  writeRecords,
} from "../test/agents/native.ts";
import { TREC } from "../test/support/cli.ts";
import { scratch } from "../test/support/isolate.ts";
import { reportUsage } from "./measure.ts";

/** Half from each harness, all recorded. Half are in one busy project, and the rest over 200 others. */
function writeHistory(folder: string, env: Record<"CLAUDE_CONFIG_DIR" | "CODEX_HOME" | "TREC_HOME", string>): void {
  const output = "A line of a file that the agent read.\n".repeat(200);
  for (let n = 0; n < 5000; n++) {
    const [id, cwd] = [uuid(n), join(folder, n % 4 < 2 ? "busy" : `quiet${(n >> 2) % 200}-app`)];
    mkdirSync(join(cwd, ".git"), { recursive: true });
    const [claude, codex] = [claudeRecords({ sessionId: id, cwd }), codexRecords({ id, cwd })];
    const steps = [...Array(10).keys()].map((step) => `call${step}`);
    const path =
      n % 2
        ? writeRecords(claudePath(env.CLAUDE_CONFIG_DIR, cwd, id), [
            claude.user(`Task ${n}`),
            ...steps.flatMap((call) => [claude.call(call, "Read", {}), claude.result(call, output)]),
          ])
        : writeRecords(codexPath(env.CODEX_HOME, id, String(10 + (n % 20))), [
            codex.meta({ base_instructions: { text: "Be helpful. ".repeat(1500) } }),
            ...codex.turn("t", `Task ${n}`),
            ...steps.flatMap((call) => [codex.call(call, "exec", ""), codex.output(call, output)]),
          ]);
    const start = hookCall(n % 2 ? "claude-code" : "codex-cli", id, "SessionStart", { cwd, transcript_path: path });
    writeRecords(spoolPath(id, join(env.TREC_HOME, "spool")), [start]);
  }
}

export default function benchmarkHistory(): void {
  const [folder, bin] = [scratch(), scratch()];
  const homes = { CLAUDE_CONFIG_DIR: scratch(), CODEX_HOME: scratch(), TREC_HOME: scratch() };
  writeHistory(folder, homes);
  symlinkSync(TREC, join(bin, "trec"));
  const env = { ...process.env, ...homes, PATH: `${bin}:${process.env.PATH}` };
  for (const [project, words] of [
    ["busy", "init --harness claude-code --scope global --yes"],
    ["quiet0-app", "sessions"],
    ["busy", "sessions"],
    ["busy", "sessions --all"],
    ["quiet0-app", "share --latest --local"],
    ["busy", `statusline --native-session-id ${uuid(1)}`],
    ["busy", "doctor"],
    ["busy", "prune --all"],
  ] as const) {
    reportUsage(`${words}, in ${project}, among 5,000`, [TREC, ...words.split(" ")], {
      cwd: join(folder, project),
      env,
    });
  }
}
