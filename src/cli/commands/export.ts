import { extname } from "node:path";
import { badInput } from "../../base/errors.ts";
import { type Cut, timeAfterCuts, withCuts } from "../../recording/cuts.ts";
import type { Recording } from "../../recording/events.ts";
import { openRecording } from "../../recording/open.ts";
import { trim } from "../../recording/retime.ts";
import { resolveTime } from "../../recording/time.ts";
import { sequenceOutputs } from "../../render/animation/sequence.ts";
import { checkRenderable } from "../../render/artifacts.ts";
import { resolveLook } from "../../render/look-options.ts";
import { parseTheme } from "../../render/theme-file.ts";
import { RECORDING_ARGUMENT } from "../common-flags.ts";
import { ANIMATED_SVG, FORMATS, writeFrames } from "../export-formats.ts";
import { EXPORT_FLAGS, type ExportFlags } from "../export-job.ts";
import { defineWritingCommand } from "../writing-command.ts";

/** Refuses flags that do not go together, and returns the format of `--out`. */
function chooseFormat({ out, frames, at, showKeys, animate }: ExportFlags) {
  const extension = extname(out ?? "").toLowerCase();
  const format = animate && extension === ".svg" ? ANIMATED_SVG : FORMATS[extension];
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
  if (animate && frames === undefined && format?.takes !== "showKeys") {
    throw badInput("usage", `A ${extension} file cannot be animated.`, "Write an .svg, or leave --animate out.");
  }
  if (showKeys && frames === undefined && format?.takes !== "showKeys") {
    throw badInput("usage", `A ${extension} file cannot show keys.`, "Leave --show-keys out, or write an animation.");
  }
  return format;
}

function parseCut(recording: Recording, text: string): Cut {
  const [, from, to] = /^(.*?)\.\.(.*)$/s.exec(text) ?? [];
  if (!from && !to)
    throw badInput(
      "usage",
      `--cut ${text} names no stretch.`,
      "Write FROM..TO, such as 1.5s..4s. One end may be left out.",
    );
  const cut = { fromMs: from ? resolveTime(recording, from) : 0, toMs: to ? resolveTime(recording, to) : Infinity };
  if (cut.toMs <= cut.fromMs)
    throw badInput("bad_time", `--cut ${text} does not end after it starts.`, "Swap its ends.");
  // Refuses a start that the recording does not reach.
  for (const _ of trim(recording.events({ borrow: true }), { fromMs: cut.fromMs, toMs: cut.fromMs }));
  return cut;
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
    "trec export session.trec --out demo.svg --animate --theme nord --window",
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
    const whole = openRecording(file, context.notice);
    const { header } = whole;
    const theme = header.theme && flags.theme === undefined ? parseTheme(header.theme, `in ${file}`) : undefined;
    const look = resolveLook({ ...flags, title: flags.title ?? (flags.window && header.title) }, theme);
    checkRenderable([], [], look);
    const cuts = flags.cut.map((text) => parseCut(whole, text));
    const [fromMs, toMs, atMs] = [flags.from, flags.to, flags.at].map((time) =>
      time === undefined ? undefined : timeAfterCuts(resolveTime(whole, time), cuts),
    );
    const interruption = () => context.interruption();
    const recording = cuts.length > 0 ? await withCuts(whole, cuts, interruption()) : whole;
    const retiming = { fromMs, toMs, speed: flags.speed, idleLimitMs: flags.idleLimitMs ?? header.idleLimitMs };
    const job = { flags, recording, uncut: whole, retiming, atMs, look, interruption, notice: context.notice };
    const { out, frames } = flags;
    if (out !== undefined) await format?.write(job, out);
    if (frames !== undefined) await writeFrames(job, frames);
    const files = [out, frames].filter((path) => path !== undefined);
    context.result({ files }, files.join("\n"));
  },
});
