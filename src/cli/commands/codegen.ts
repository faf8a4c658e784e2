import { basename } from "node:path";
import { badInput } from "../../base/errors.ts";
import { keepMemoryFlat } from "../../base/v8-tuning.ts";
import { scriptOutput, withChecksum } from "../../codegen/checksum.ts";
import { GENERATORS, LANGUAGES, languageOf } from "../../codegen/languages.ts";
import { layOut, recordPath } from "../../codegen/script.ts";
import { testItems } from "../../codegen/test-screens.ts";
import { writeFile } from "../../files/write.ts";
import { DEFAULT_INTERVAL_MS, DEFAULT_MERGE_THRESHOLD_MS, makePlan, TIMING_MODES } from "../../plan/plan.ts";
import { openRecording } from "../../recording/open.ts";
import { isTapePath, tapeOutput } from "../../tape/language/tape.ts";
import { DURATION, OUTPUT_FILE, RECORDING_FLAG } from "../common-flags.ts";
import { writeTape } from "../write-tape.ts";
import { defineWritingCommand } from "../writing-command.ts";

export default defineWritingCommand({
  group: "Recordings",
  summary: "Turn a recording into a tape, a vitest or pytest test, or a C, Python or TypeScript script",
  description:
    "The script starts the recorded command again, types the recorded input, shows the session, and exits with its\n" +
    "status. Its first lines say how to run it. Secrets come from TREC_SECRET_1, TREC_SECRET_2 and so on.\n\n" +
    "Timing: merge drops short pauses and joins text; interval puts one fixed sleep between actions; recorded keeps\n" +
    "every pause; none has no sleeps; screen waits for what the screen showed, and is the default for tests.",
  flags: {
    file: RECORDING_FLAG,
    output: { ...OUTPUT_FILE, short: "o", required: true, help: "The script to write, or - for stdout" },
    language: {
      type: "choice",
      short: "l",
      choices: [...LANGUAGES, "tape"],
      help: "By default the output's extension, else c",
    },
    timingMode: {
      type: "choice",
      choices: TIMING_MODES,
      help: "What becomes of pauses; by default merge, or screen for a test",
    },
    mergeThresholdMs: { ...DURATION, default: DEFAULT_MERGE_THRESHOLD_MS, help: "The shortest pause merge keeps" },
    intervalMs: { ...DURATION, help: `Chooses the interval mode, and its sleep; by default ${DEFAULT_INTERVAL_MS}` },
    noTiming: { type: "boolean", help: "The same as --timing-mode none" },
    includeOutputComments: { type: "boolean", help: "Add snippets of the recorded output" },
    includeRawComments: { type: "boolean", help: "Add a note on each piece of undecoded input" },
    recordFile: { ...OUTPUT_FILE, help: "Have the script record each run there, replacing the last" },
    strict: { type: "boolean", help: "Fail on input that cannot be decoded, instead of sending raw bytes" },
  },
  examples: [
    "trec codegen session.trec -o demo.py",
    "trec codegen -f build.trec -o build.tape",
    "trec codegen -f login.trec -o login.test.ts",
    "trec codegen -f login.trec -o test_login.py --language pytest",
    "trec codegen -f session.trec -o demo.c --timing-mode interval --interval-ms 200",
    "trec codegen -f session.trec -o demo.ts --include-output-comments --record-file rerun.trec",
  ],
  outputs: {
    output: (path) => (path === "-" ? [] : [isTapePath(path) ? tapeOutput(path) : scriptOutput(path)]),
    recordFile: (path) => [{ path, recording: "trec" }],
  },
  run(
    { file, output, language = isTapePath(output) ? "tape" : languageOf(output), timingMode, noTiming, ...options },
    context,
  ) {
    if (language === "tape") return writeTape(openRecording(file, context.notice), output, context);
    if (noTiming && timingMode && timingMode !== "none") {
      throw badInput("usage", `--no-timing contradicts --timing-mode ${timingMode}.`, "Give one of them.");
    }
    keepMemoryFlat();
    const generator = GENERATORS[language];
    const { isTest } = generator;
    const usual = isTest ? "screen" : "merge";
    const timing = timingMode ?? (noTiming ? "none" : options.intervalMs === undefined ? usual : "interval");
    const recordFile = recordPath(file, options.recordFile);
    const recording = openRecording(file, context.notice);
    const items = isTest && timing === "screen" ? testItems(recording) : undefined;
    const plan = makePlan(recording, { ...options, timing: items ? "none" : timing });
    const fileName = output === "-" ? `script${generator.extensions[0]}` : basename(output);
    const layout = { ...options, source: file, fileName, output, isTest, recordFile, testItems: items };
    const code = generator.write(layOut(plan, layout));
    const script = withChecksum(code, generator.commentStart);

    const { steps, secrets } = plan;
    if (steps.length === 0) context.notice(`${file} holds no input, so the script only starts the program.`);
    if (secrets.length > 0)
      context.notice(
        `Passwords are not recorded. The script reads them from the environment: set ${secrets.join(", ")}.`,
      );
    const summary = { output, language, timingMode: timing, steps: steps.length, secrets };
    if (output === "-") return context.result({ ...summary, script }, script.trimEnd());
    writeFile(output, script);
    context.result(summary, output);
  },
});
