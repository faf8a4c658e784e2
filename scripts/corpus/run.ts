/**
 * Measures how reliable `verify` and generated scripts are on the corpus. docs/reference/testing.md has the method.
 *
 *   npx tsx scripts/corpus/run.ts FOLDER [--rounds 50] [--jobs N] [--only idle,busy,other] [--report]
 *
 * FOLDER keeps the recordings and a log of every run, so a run that is stopped goes on where it was.
 */

import { spawn } from "node:child_process";
import * as fs from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { TREC } from "../../test/support/cli.ts";
import { recordSession } from "./record.ts";
import { SESSIONS } from "./sessions.ts";
import {
  CONDITIONS,
  type Condition,
  catchChange,
  generateScript,
  runScript,
  type Trial,
  verifyCorpus,
} from "./trials.ts";

type Entry = Trial & { condition: Condition; round: number };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: "string", default: "50" },
    jobs: { type: "string", default: String(availableParallelism()) },
    only: { type: "string", default: CONDITIONS.join() },
    report: { type: "boolean" },
  },
});
if (!positionals[0])
  throw new Error("Name a folder to work in. For the other user's runs, all must be able to read it.");
const folder = resolve(positionals[0]);
const logPath = join(folder, "runs.jsonl");
const jobs = Number(values.jobs);

const readLog = (): Entry[] =>
  fs.existsSync(logPath)
    ? fs
        .readFileSync(logPath, "utf8")
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line))
    : [];

async function inParallel(tasks: (() => Promise<unknown>)[]): Promise<void> {
  const queue = tasks.values();
  const work = async () => {
    for (const task of queue) await task();
  };
  await Promise.all(Array.from({ length: jobs }, work));
}

async function prepare(): Promise<void> {
  fs.mkdirSync(join(folder, "node_modules"), { recursive: true });
  fs.rmSync(join(folder, "node_modules", "trec"), { force: true });
  fs.symlinkSync(dirname(dirname(TREC)), join(folder, "node_modules", "trec"));
  const missing = SESSIONS.filter(({ name }) => !fs.existsSync(join(folder, `${name}.mjs`)));
  await inParallel(
    missing.map((session) => async () => {
      fs.chmodSync(await recordSession(session, folder), 0o644);
      await generateScript(session, folder);
    }),
  );
}

/** Runs `job` with one busy loop on each core. The loops end by themselves if this process is killed. */
async function withAllCoresBusy(job: () => Promise<void>): Promise<void> {
  const spin = "while kill -0 $PPID; do :; done";
  const loops = Array.from({ length: availableParallelism() }, () => spawn("sh", ["-c", spin], { stdio: "ignore" }));
  try {
    await job();
  } finally {
    for (const loop of loops) loop.kill();
  }
}

async function measure(condition: Condition): Promise<void> {
  const done = new Set(readLog().map((entry) => [entry.condition, entry.round, entry.kind, entry.name].join()));
  const tasks: (() => Promise<void>)[] = [];
  const add = (round: number, kind: Trial["kind"], name: string, run: () => Promise<Trial | Trial[]>) => {
    if (done.has([condition, round, kind, name].join())) return;
    tasks.push(async () => {
      const lines = [await run()].flat().map((trial) => `${JSON.stringify({ condition, round, ...trial })}\n`);
      fs.appendFileSync(logPath, lines.join(""));
    });
  };
  for (const session of SESSIONS) add(1, "change", session.name, () => catchChange(session, folder, condition));
  for (let round = 1; round <= Number(values.rounds); round++) {
    add(round, "verify", "bash", () => verifyCorpus(SESSIONS, folder, condition));
    for (const session of SESSIONS) add(round, "script", session.name, () => runScript(session, folder, condition));
  }
  await (condition === "busy" ? withAllCoresBusy(() => inParallel(tasks)) : inParallel(tasks));
}

function report(): void {
  const log = readLog();
  for (const { condition, round, kind, name, detail } of log.filter(({ passed }) => !passed)) {
    console.log(`${name}, ${kind}, ${condition}, round ${round}:\n${detail}\n`);
  }
  const rate = (condition: Condition, kind: Trial["kind"]) => {
    const runs = log.filter((entry) => entry.condition === condition && entry.kind === kind);
    return `${runs.filter(({ passed }) => passed).length} of ${runs.length}`;
  };
  const row = (condition: Condition) => ({
    verify: rate(condition, "verify"),
    script: rate(condition, "script"),
    "change caught": rate(condition, "change"),
  });
  console.table(Object.fromEntries(CONDITIONS.map((condition) => [condition, row(condition)])));
  process.exitCode = log.every(({ passed }) => passed) ? 0 : 1;
}

if (!values.report) {
  await prepare();
  for (const condition of CONDITIONS.filter((name) => values.only.split(",").includes(name))) await measure(condition);
}
report();
