/** `verify` beside the time that the same sessions took to type, which is what a replay of their pauses takes. */

import { spawnSync } from "node:child_process";
import { copyFileSync, symlinkSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { corpusEnvironment, recordSession } from "../scripts/corpus/record.ts";
import { SESSIONS } from "../scripts/corpus/sessions.ts";
import { openRecording } from "../src/recording/open.ts";
import { TREC } from "../test/support/cli.ts";
import { scratch } from "../test/support/isolate.ts";
import { lacks } from "../test/support/programs.ts";
import { median, report } from "./measure.ts";

const RUNS = 3;
const TAPES = 50;

/** `typedMs` is how long the sessions took to record, if the files do not tell. */
function race(job: string, files: string[], typedMs?: number, jobs = 1): void {
  let recordedMs = 0;
  const times = Array.from({ length: RUNS }, () => {
    const options = { env: corpusEnvironment(scratch()), encoding: "utf8" } as const;
    const startedAt = performance.now();
    const { status, stdout } = spawnSync(
      process.execPath,
      [TREC, "verify", "--json", "--jobs", String(jobs), ...files],
      options,
    );
    const tookMs = performance.now() - startedAt;
    if (status !== 0) throw new Error(`${job} failed: ${stdout}`);
    recordedMs =
      typedMs ??
      JSON.parse(stdout).results.reduce((sum: number, one: { recordedMs: number }) => sum + one.recordedMs, 0);
    return tookMs;
  });
  const ms = median(times);
  report(job, `${Math.round(ms)} ms for ${recordedMs} ms recorded (${(recordedMs / ms).toFixed(1)}x real time)`);
}

export default async function (): Promise<void> {
  const folder = scratch();
  const sessions = SESSIONS.filter(({ needs }) => !lacks(...needs));
  const files = await Promise.all(sessions.map((session) => recordSession(session, folder)));
  for (const [i, { name, isTape }] of sessions.entries()) if (!isTape) race(`verify ${name}`, files.slice(i, i + 1));
  race(
    "verify all recordings, one at a time",
    files.filter((_, i) => !sessions[i]?.isTape),
  );

  const options = { env: corpusEnvironment(scratch()) };
  const tapeOf = (file: string) => file.replace(/trec$/, "tape");
  for (const file of files) spawnSync(process.execPath, [TREC, "codegen", file, "-o", tapeOf(file)], options);
  spawnSync(process.execPath, [TREC, "verify", "--update", ...files.map(tapeOf)], options);
  const copies = Array.from({ length: TAPES }, (_, i) => {
    const [file, stem] = [files[i % files.length] as string, join(folder, `copy-${i}`)];
    copyFileSync(tapeOf(file), `${stem}.tape`);
    symlinkSync(file.replace(/trec$/, "fixture"), `${stem}.fixture`);
    return { tape: `${stem}.tape`, typedMs: [...openRecording(file).events()].at(-1)?.timeMs ?? 0 };
  });
  const typedMs = Math.round(copies.reduce((sum, copy) => sum + copy.typedMs, 0));
  race(
    `verify ${TAPES} tapes`,
    copies.map(({ tape }) => tape),
    typedMs,
    availableParallelism(),
  );
}
