import { availableParallelism } from "node:os";
import { text as readAll } from "node:stream/consumers";
import { type TrecError, toTrecError } from "../../base/errors.ts";
import { inParallel } from "../../base/parallel.ts";
import { printable } from "../../base/printable.ts";
import { checkWritable } from "../../files/write.ts";
import { withOutputs } from "../../outputs/rule.ts";
import type { PictureStyle } from "../../render/look.ts";
import { LOOK_CHECKS, lookFiles, lookOf } from "../../tape/demo/look.ts";
import { type Demo, playDemo } from "../../tape/demo/play-demo.ts";
import { parseTape, readTape } from "../../tape/language/read.ts";
import { secretNames, type Tape } from "../../tape/language/tape.ts";
import { gridOf } from "../../tape/run/size.ts";
import { gatherSecrets } from "../../verify/questions.ts";
import { defineCommand } from "../command.ts";
import { NO_REDACT_FLAG } from "../export-job.ts";
import { ProgressBar } from "../progress.ts";
import { checkOutputName, checkScreenshotName, outputPaths, tapeFiles, writeDemo } from "../tape-outputs.ts";
import { environmentChanges, TERMINAL_FLAGS } from "../terminal-flags.ts";

interface TapeJob {
  tape: Tape;
  look: PictureStyle;
  paths: string[];
  secrets: Record<string, string>;
  demo?: Demo;
}

/** Tapes mostly sleep, so more run at once than a small machine has cores. */
const LEAST_JOBS = 8;

export default defineCommand({
  group: "Recordings",
  summary: "Run tapes, check what they expect, and write their outputs",
  description:
    "A tape is a session as text, in the language of VHS. Each Output may have any format of export. There, .svg is\n" +
    "animated, .txt and .ascii hold the screen after each command, and a folder gets numbered PNGs.\n" +
    "If a command fails, the screen is shown, the status is 1, and none of that tape's files is replaced.",
  args: { file: { path: "input", help: "The tapes; - is stdin", variadic: true } },
  flags: {
    check: { type: "boolean", help: "Only read the tapes, and report each error" },
    fast: { type: "boolean", help: "End a Sleep once the shell is back at its prompt. The demo keeps its length" },
    out: {
      type: "list",
      short: "o",
      value: "FILE",
      path: "output",
      help: "Write this in place of the tape's own outputs",
    },
    jobs: {
      type: "integer",
      min: 1,
      max: 256,
      help: `How many tapes run at once; by default ${LEAST_JOBS}, or one for each core`,
    },
    noRedact: NO_REDACT_FLAG,
    env: TERMINAL_FLAGS.env,
    unsetEnv: TERMINAL_FLAGS.unsetEnv,
    force: { type: "boolean", help: "Replace files that would be kept, but never an input" },
  },
  examples: ["trec tape demo.tape", "trec tape demo.tape --fast --out demo.svg", "trec tape --check demo.tape"],
  async run(
    { file, check, fast, out, jobs = Math.max(LEAST_JOBS, availableParallelism()), noRedact, force, ...flags },
    context,
  ) {
    const results = new Map(
      file.map((path) => [path, { file: path, files: [] as string[], error: undefined as TrecError | undefined }]),
    );
    const status = new ProgressBar();
    const attempt = async (path: string, work: () => Promise<unknown>) => {
      try {
        await work();
      } catch (thrown) {
        if (results.size === 1 && !(check && context.json)) throw thrown;
        context.interruption().throwIfAborted();
        const error = toTrecError(thrown);
        Object.assign(results.get(path) ?? {}, { error });
        process.exitCode = Math.max(Number(process.exitCode ?? 0), error.exitCode);
        status.clear();
        context.notice(`trec: ${printable(error.report())}`);
      }
    };

    out.forEach(checkOutputName);
    const checks = {
      ...LOOK_CHECKS,
      Screenshot: checkScreenshotName,
      Output: out.length > 0 ? undefined : checkOutputName,
    };
    const queue: TapeJob[] = [];
    for (const path of results.keys()) {
      await attempt(path, async () => {
        const tape = path === "-" ? parseTape(await readAll(process.stdin), path, checks) : readTape(path, checks);
        const notice = (text: string) => context.notice(`${path}: ${text}`);
        const job = { tape, look: lookOf(tape.settings, notice), paths: outputPaths(tape, out) };
        gridOf(tape.settings);
        for (const text of tape.notices) context.notice(text);
        const files = tapeFiles(tape, job.paths);
        if (check) return;
        for (const output of files)
          if (!files.some((other) => other.path.startsWith(output.path) && other !== output))
            checkWritable(output.path);
        queue.push({ ...job, secrets: await gatherSecrets(path, secretNames(tape), context.interruption()) });
      });
    }

    const signal = context.interruption();
    const outputs = queue.flatMap(({ tape, paths }) => tapeFiles(tape, paths));
    const inputs = queue.flatMap(({ tape }) => [...tape.files.map(({ path }) => path), ...lookFiles(tape.settings)]);
    const total = queue.reduce((sum, { tape }) => sum + tape.commands.length, 0);
    let done = 0;
    const play = (job: TapeJob) =>
      attempt(job.tape.path, async () => {
        const onCommand = () => status.show("Running", done++ / total);
        const options = { env: environmentChanges(flags), secrets: job.secrets, isFast: fast, signal, onCommand };
        job.demo = await playDemo(job.tape, options);
      });
    await withOutputs({ outputs, inputs, force, forceName: "--force" }, async () => {
      // Drawing would disturb the clocks of the tapes that still run, so it comes after them all.
      await inParallel(queue, jobs, play).finally(() => status.clear());
      for (const { tape, demo, paths, look } of queue) {
        const shared = { look, noRedact, interruption: () => signal, notice: context.notice };
        if (demo)
          await attempt(tape.path, async () =>
            Object.assign(results.get(tape.path) ?? {}, { files: await writeDemo(tape, demo, paths, shared) }),
          );
      }
    });
    const all = [...results.values()];
    const lines = all.flatMap(({ file: path, files, error }) => (check && !error ? [`ok ${path}`] : files));
    context.result({ results: all }, lines.join("\n"));
  },
});
