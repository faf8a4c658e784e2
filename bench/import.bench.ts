/** `trec import` beside parsing alone, and its memory as files grow. */

import { rmSync } from "node:fs";
import { join } from "node:path";
import { TREC } from "../test/support/cli.ts";
import { scratch } from "../test/support/isolate.ts";
import { command, compare, reportUsage } from "./measure.ts";
import { writeClaudeTranscript, writeCodexRollout } from "./transcripts.ts";

const MB = 1_000_000;
const PARSE_ALONE = `const bytes = require("fs").readFileSync(process.argv[1]);
for (let from = 0, to; (to = bytes.indexOf(10, from)) !== -1; from = to + 1) JSON.parse(bytes.toString("utf8", from, to));`;

export default async function benchmarkImport(): Promise<void> {
  const folder = scratch();
  const native = join(folder, "native.jsonl");
  for (const [harness, flag, write] of [
    ["claude", "--transcript", writeClaudeTranscript],
    ["codex", "--rollout", writeCodexRollout],
  ] as const) {
    const args = [TREC, "import", harness, flag, native, "--out", join(folder, "trace.json")];
    const trec = command([process.execPath, ...args]);
    const parsing = command([process.execPath, "-e", PARSE_ALONE, native]);
    for (const size of [1, 100, 1000]) {
      write(native, size * MB);
      const job = `import ${harness}, ${size} MB`;
      if (size <= 100) await compare(job, { trec, "parsing alone": parsing }, 5);
      reportUsage(job, args);
    }
  }
  rmSync(folder, { recursive: true });
}
