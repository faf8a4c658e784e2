import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { checkWritable, writeFile } from "../../files/write.ts";
import { pageOutput } from "../../outputs/stems.ts";
import { openRecording } from "../../recording/open.ts";
import { DEFAULTS } from "../../session/contract.ts";
import { compilePattern } from "../../session/waits/pattern.ts";
import { recordingsIn } from "../../verify/find-recordings.ts";
import { fixtureOf } from "../../verify/fixture.ts";
import { junit, outcomeJson, outcomeText, summary, tally } from "../../verify/format.ts";
import { confirmCast, gatherSecrets } from "../../verify/questions.ts";
import { type Case, notRun, type Outcome, verifyAll } from "../../verify/verify.ts";
import { coloredResult } from "../colored-result.ts";
import { DURATION, INPUT_FILE, OUTPUT_FILE } from "../common-flags.ts";
import { environmentChanges, TERMINAL_FLAGS } from "../terminal-flags.ts";
import { defineWritingCommand } from "../writing-command.ts";

const reportPage = (folder: string) => resolve(folder, "index.html");

export default defineWritingCommand({
  group: "Recordings",
  summary: "Run recordings as tests: type their input again, and compare the screens",
  description:
    "Runs as fast as the program allows. Compares the screen after each step, at markers and at the end, and the exit\n" +
    "status. Times, durations, pids, temp paths and the recorded folder, user and host may differ.\n\n" +
    "With a folder NAME.fixture beside NAME.trec, the run starts in a fresh copy of it, and such runs go in parallel.\n" +
    "The others go one at a time, each in the folder that it was recorded in, which is found from its file.\n" +
    "Secrets come from TREC_SECRET_1, TREC_SECRET_2 and so on.",
  args: { file: { path: "input", help: "Recordings, or folders to search for .trec files", variadic: true } },
  flags: {
    update: { type: "boolean", help: "Record again, at the recorded pace, each one whose screens or status differ" },
    keepGoing: { type: "boolean", help: "With --update, type on even when the program diverges" },
    mask: { type: "list", value: "REGEX", help: "More text that may differ" },
    ignoreStyle: { type: "boolean", help: "Leave out colours and attributes" },
    report: { type: "string", value: "DIR", path: "output", help: "Write an HTML report to DIR/index.html" },
    junit: { ...OUTPUT_FILE, help: "Write JUnit XML" },
    jobs: { type: "integer", min: 1, max: 256, help: "How many run at once; by default one for each core" },
    cwd: { ...INPUT_FILE, value: "DIR", help: "Where recordings with no fixture run, in place of their own folders" },
    env: TERMINAL_FLAGS.env,
    unsetEnv: TERMINAL_FLAGS.unsetEnv,
    timeoutMs: {
      ...DURATION,
      min: 1,
      default: DEFAULTS.timeoutMs,
      help: "How much longer than recorded a screen may take",
    },
    settleMs: { ...DURATION, default: 10, help: "How long a screen must stay as recorded" },
    yes: { type: "boolean", help: "Run casts without asking" },
  },
  examples: [
    "trec verify login.trec",
    "trec verify tests/ --junit junit.xml --report report",
    "trec verify build.trec --mask 'commit [0-9a-f]+'",
    "trec verify --update login.trec",
  ],
  outputs: { report: (folder) => [pageOutput(reportPage(folder))] },
  moreInputs: ({ file }) => recordingsIn(file),
  async run({ file, mask, report, junit: junitPath, jobs = availableParallelism(), yes, ...flags }, context) {
    const signal = context.interruption();
    const env = environmentChanges(flags);
    const masks = mask.map((text) => compilePattern({ text, regex: true }));
    const reportPath = report === undefined ? undefined : reportPage(report);
    for (const path of [reportPath, junitPath]) if (path !== undefined) checkWritable(path);

    const files = recordingsIn(file);
    const finished = new Map<string, Outcome>();
    const finish = (outcome: Outcome) => {
      finished.set(outcome.file, outcome);
      if (!context.json) coloredResult(context, null, (color) => outcomeText(outcome, color));
    };
    const cases: Case[] = [];
    for (const path of files) {
      try {
        const recording = openRecording(path, context.notice);
        if (!yes) await confirmCast(recording, fixtureOf(path) ?? flags.cwd ?? ".", signal);
        cases.push({ recording, secrets: await gatherSecrets(recording, signal) });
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
