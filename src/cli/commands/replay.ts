import { badInput } from "../../base/errors.ts";
import { keepMemoryFlat } from "../../base/v8-tuning.ts";
import { openRecording } from "../../recording/open.ts";
import { replayOutput, withReplayView } from "../../replay/view.ts";
import { userTerminalSize } from "../../session/display/user-terminal.ts";
import { defineCommand } from "../command.ts";
import { DURATION, PACE_FLAGS, RECORDING_FLAG } from "../common-flags.ts";
import { print } from "../context.ts";

export default defineCommand({
  group: "Recordings",
  summary: "Run a recording's input again, or play its output",
  description:
    "Starts the recorded command again, in this directory, types the recorded input, and exits with the program's\n" +
    "status. Secrets come from TREC_SECRET_1, TREC_SECRET_2 and so on, or are asked for. Ctrl-C or q stops.\n\n" +
    "At a terminal, asks first if the recording belongs in another folder. Stops when the program diverges from it.",
  flags: {
    file: RECORDING_FLAG,
    outputReplay: { type: "boolean", help: "Start nothing: print the recorded output in time" },
    ...PACE_FLAGS,
    timingMode: {
      type: "choice",
      choices: ["recorded", "screen"],
      default: "recorded",
      help: "Keep the recorded pauses, or wait for what the screen showed",
    },
    yes: { type: "boolean", help: "Run a cast, or a recording of another folder, without asking" },
    keepGoing: { type: "boolean", help: "Type on even when the program diverges" },
    timeoutMs: {
      ...DURATION,
      min: 1,
      default: 30_000,
      help: "How much later than recorded a prompt, a screen or the exit may come",
    },
  },
  examples: [
    "trec replay session.trec",
    "trec replay -f session.trec --timing-mode screen",
    "trec replay -f demo.cast --output-replay --speed 2 --idle-limit-ms 500",
  ],
  async run({ file, outputReplay, speed, idleLimitMs, yes, keepGoing, timeoutMs, timingMode }, context) {
    if (timingMode === "screen" && (outputReplay || idleLimitMs !== undefined || speed !== 1)) {
      const message =
        "--timing-mode screen has no pauses, so it goes with none of --output-replay, --speed and --idle-limit-ms.";
      throw badInput("usage", message, "Leave one of them out.");
    }
    keepMemoryFlat();
    const signal = context.interruption();
    const notices: string[] = [];
    const recording = openRecording(file, (notice) => notices.push(notice));
    const { cols, rows, envNames } = recording.header;
    const pace = { speed, idleLimitMs };
    const own = userTerminalSize();
    if (process.stdout.isTTY && (own.cols < cols || own.rows < rows)) {
      notices.push(
        `The recording is ${cols}x${rows} and this terminal ${own.cols}x${own.rows}, so it may look garbled.`,
      );
    }
    // Under --json, stdout holds only the result. If the reader closes the pipe, the replay ends quietly.
    const write = (output: Buffer) => print(context.json ? 2 : 1, output) || process.exit(0);

    let status = 0;
    try {
      if (outputReplay) await withReplayView(write, (show) => replayOutput(recording, pace, show, signal));
      else {
        const { confirmCast, confirmFolder, gatherSecrets, recordedSecretNames } = await import(
          "../../verify/questions.ts"
        );
        const { replayInput } = await import("../../replay/input.ts");
        if (!yes) await confirmCast(recording, ".", signal);
        if (!yes) await confirmFolder(recording, context.notice, signal);
        const secrets = await gatherSecrets(recording.path, recordedSecretNames(recording), signal);
        const unset = envNames.filter((name) => process.env[name] === undefined);
        if (unset.length > 0) notices.push(`The recorded program was given ${unset.join(", ")}, not set here.`);
        status = await withReplayView(write, (show) =>
          replayInput(recording, { pace, timingMode, secrets, timeoutMs, keepGoing, show, signal }),
        );
      }
    } finally {
      // Notices are printed last, because the replay would draw over them.
      for (const notice of notices) context.notice(notice);
    }
    process.exitCode = status;
    context.result({ file, status }, "");
  },
});
