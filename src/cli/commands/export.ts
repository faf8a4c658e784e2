import { extname } from "node:path";
import { badInput } from "../../base/errors.ts";
import { openRecording } from "../../recording/open.ts";
import { resolveTime } from "../../recording/time.ts";
import { sequenceOutputs, writeSequence } from "../../render/animation/sequence.ts";
import { checkRenderable } from "../../render/artifacts.ts";
import { parseTheme } from "../../render/theme-file.ts";
import { RECORDING_ARGUMENT } from "../common-flags.ts";
import { FORMATS } from "../export-formats.ts";
import { animationOf, EXPORT_FLAGS, type ExportFlags } from "../export-job.ts";
import { lookFrom } from "../picture-flags.ts";
import { defineWritingCommand } from "../writing-command.ts";

/** Refuses flags that do not go together, and returns the format of `--out`. */
function chooseFormat({ out, frames, at, showKeys }: ExportFlags) {
  const extension = extname(out ?? "").toLowerCase();
  const format = FORMATS[extension];
  if (out === undefined && frames === undefined) {
    throw badInput("usage", "There is nothing to write.", "Give --out a file such as demo.gif, or --frames a folder.");
  }
  if (out !== undefined && !format) {
    throw badInput(
      "usage",
      `Cannot tell a format from the name ${out}.`,
      `End it with ${Object.keys(FORMATS).join(", ")}.`,
    );
  }
  if (at !== undefined && format?.takes !== "at") {
    const stills = Object.keys(FORMATS).filter((each) => FORMATS[each]?.takes === "at");
    throw badInput("usage", "--at picks the moment of a still.", `Use --from and --to, or write ${stills.join(", ")}.`);
  }
  if (showKeys && frames === undefined && format?.takes !== "showKeys") {
    throw badInput("usage", `A ${extension} file cannot show keys.`, "Leave --show-keys out, or write an animation.");
  }
  return format;
}

export default defineWritingCommand({
  group: "Recordings",
  summary: "Turn a recording into an animation, a player, a still or a cast",
  description: [
    "The extension of --out picks the format. One screen is that at --at, or else the last.\n",
    ...Object.entries(FORMATS).map(([extension, { gives }]) => `  ${extension.padEnd(6)} ${gives}`),
  ].join("\n"),
  args: { file: RECORDING_ARGUMENT },
  flags: EXPORT_FLAGS,
  examples: [
    "trec export session.trec --out demo.gif --idle-limit-ms 1000 --title demo --show-keys",
    "trec export session.trec --out demo.html",
    "trec export session.trec --out saved.png --at 1:30",
    "trec export session.trec --out end.cast --from 1:30 --speed 2",
  ],
  outputs: {
    out: (path) => [{ path, recording: FORMATS[extname(path).toLowerCase()]?.recording }],
    frames: sequenceOutputs,
  },
  async run({ file, ...flags }, context) {
    const format = chooseFormat(flags);
    const recording = openRecording(file, context.notice);
    const { header } = recording;
    const look = lookFrom(flags);
    checkRenderable([], [], look);
    if (flags.theme === undefined && header.theme) look.theme = parseTheme(header.theme, `in ${file}`);
    const [fromMs, toMs, atMs] = [flags.from, flags.to, flags.at].map((time) =>
      time === undefined ? undefined : resolveTime(recording, time),
    );
    const retiming = { fromMs, toMs, speed: flags.speed, idleLimitMs: flags.idleLimitMs ?? header.idleLimitMs };
    const job = { flags, recording, retiming, atMs, look, interruption: () => context.interruption() };
    const { out, frames } = flags;
    if (out !== undefined) await format?.write(job, out);
    if (frames !== undefined) await writeSequence(animationOf(job), frames);
    const files = [out, frames].filter((path) => path !== undefined);
    context.result({ files }, files.join("\n"));
  },
});
