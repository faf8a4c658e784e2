import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { collectEarly } from "../../base/v8-tuning.ts";
import { checkWritable, writeFile } from "../../files/write.ts";
import { pageOutput } from "../../outputs/stems.ts";
import { openRecording } from "../../recording/open.ts";
import { DEFAULTS } from "../../session/contract.ts";
import { compileRegex } from "../../session/waits/pattern.ts";
import { readTape } from "../../tape/language/read.ts";
import { isTapePath, secretNames } from "../../tape/language/tape.ts";
import { fixtureOf } from "../../tape/run/fixture.ts";
import { testsIn } from "../../verify/find-tests.ts";
import { junit, outcomeJson, outcomeText, summary, tally } from "../../verify/format.ts";
import { notRun, type Outcome } from "../../verify/outcome.ts";
import { confirmCast, gatherSecrets, recordedSecretNames } from "../../verify/questions.ts";
import { type Case, verifyAll } from "../../verify/verify.ts";
import { coloredResult } from "../colored-result.ts";
import { DURATION, INPUT_FILE, OUTPUT_FILE } from "../common-flags.ts";
import { environmentChanges, TERMINAL_FLAGS } from "../terminal-flags.ts";
import { defineWritingCommand } from "../writing-command.ts";

const reportPage = (folder: string) => resolve(folder, "index.html");

export default defineWritingCommand({
  group: "Recordings",
  summary: "Run tapes and recordings as tests: type their input, and compare the screens",
  description:
    "Runs as fast as the program allows. In a tape, only what a placeholder shows may differ. In a recording, so may\n" +
    "durations, dates, pids, the folder, the user and the host where both runs bear them out. The result lists each.\n\n" +
    "With a folder NAME.fixture beside the file, the run starts in a fresh copy of it, and such runs go in parallel.\n" +
    "The others go one at a time, each in its own folder. With a fixture, --update runs a tape three times, and writes\n" +
    "placeholders for what varied. A recording's secrets come from TREC_SECRET_1, TREC_SECRET_2 and so on.",
  args: { file: { path: "input", help: "Tapes, recordings, or folders to search for them", variadic: true } },
  flags: {
    update: { type: "boolean", help: "Rewrite the screens of a tape that differ, or record a recording again" },
    keepGoing: { type: "boolean", help: "With --update, type on even when the program diverges" },
    mask: { type: "list", value: "REGEX", help: "More text that may differ in a recording" },
    ignoreStyle: { type: "boolean", help: "Leave out colours and attributes" },
    report: { type: "string", value: "DIR", path: "output", help: "Write an HTML report to DIR/index.html" },
    junit: { ...OUTPUT_FILE, help: "Write JUnit XML" },
    jobs: { type: "integer", min: 1, max: 256, help: "How many run at once; by default one for each core" },
    cwd: { ...INPUT_FILE, value: "DIR", help: "Where those with no fixture run, in place of their own folders" },
    env: TERMINAL_FLAGS.env,
    unsetEnv: TERMINAL_FLAGS.unsetEnv,
    timeoutMs: {
      ...DURATION,
      min: 1,
      default: DEFAULTS.timeoutMs,
      help: "How much longer than recorded a recording's screen may take",
    },
    settleMs: { ...DURATION, default: 10, help: "How long a recording's screen must stay as recorded" },
    yes: { type: "boolean", help: "Run casts without asking" },
  },
  examples: [
    "trec verify login.tape",
    "trec verify tests/ --junit junit.xml --report report",
    "trec verify build.trec --mask 'commit [0-9a-f]+'",
    "trec verify --update login.tape",
  ],
  outputs: { report: (folder) => [pageOutput(reportPage(folder))] },
  moreInputs: ({ file }) => testsIn(file),
  async run({ file, mask, report, junit: junitPath, jobs = availableParallelism(), yes, ...flags }, context) {
    collectEarly();
    const signal = context.interruption();
    const env = environmentChanges(flags);
    const masks = mask.map((text) => compileRegex(text));
    const reportPath = report === undefined ? undefined : reportPage(report);
    for (const path of [reportPath, junitPath]) if (path !== undefined) checkWritable(path);

    const files = testsIn(file);
    const finished = new Map<string, Outcome>();
    const finish = (outcome: Outcome) => {
      finished.set(outcome.file, outcome);
      if (!context.json) coloredResult(context, null, (color) => outcomeText(outcome, color));
    };
    const caseOf = async (path: string): Promise<Case> => {
      if (isTapePath(path)) {
        const tape = readTape(path);
        return { tape, secrets: await gatherSecrets(path, secretNames(tape), signal) };
      }
      const recording = openRecording(path, context.notice);
      if (!yes) await confirmCast(recording, fixtureOf(path) ?? flags.cwd ?? ".", signal);
      return { recording, secrets: await gatherSecrets(path, recordedSecretNames(recording), signal) };
    };
    const cases: Case[] = [];
    for (const path of files) {
      try {
        cases.push(await caseOf(path));
      } catch (error) {
        signal.throwIfAborted();
        finish(notRun(path, error));
      }
    }
    await verifyAll(cases, { ...flags, env, masks, signal }, jobs, finish);

    const outcomes = files.flatMap((path) => finished.get(path) ?? []);
    if (junitPath !== undefined) writeFile(junitPath, junit(outcomes));
    if (reportPath !== undefined) {
      const { verifyReport } = await import("../../verify/report.ts");
      writeFile(reportPath, verifyReport(outcomes));
    }
    const exitCodes = outcomes.map(({ status, error }) => error?.exitCode ?? (status === "failed" ? 1 : 0));
    process.exitCode = Math.max(0, ...exitCodes);
    const text = summary(outcomes) + (reportPath === undefined ? "" : `. Report: ${reportPath}`);
    context.result({ ...tally(outcomes), report: reportPath, results: outcomes.map(outcomeJson) }, text);
  },
});
