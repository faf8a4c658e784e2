/** The formats of `export`. A new one is a row of FORMATS: the help and the checks of the flags follow from that. */

import { inDraft } from "../files/write.ts";
import type { RecordingKind } from "../outputs/recordings.ts";
import { exportCast } from "../recording/cast-writer.ts";
import { withoutStart } from "../recording/cuts.ts";
import { trim } from "../recording/retime.ts";
import { frameAt } from "../recording/timeline.ts";
import { exportTrec } from "../recording/trec-export.ts";
import { writeAnimatedSvg } from "../render/animation/animated-svg.ts";
import type { AnimationWriter } from "../render/animation/animation.ts";
import { writeApng } from "../render/animation/apng.ts";
import { writeGif } from "../render/animation/gif.ts";
import { writeSequence } from "../render/animation/sequence.ts";
import { writeMp4, writeWebm } from "../render/animation/video.ts";
import { type Format as Artifact, writeArtifacts } from "../render/artifacts.ts";
import type { Frame } from "../screen/frame.ts";
import { writePlayer } from "../viewer/clip-html.ts";
import { type AnimationOptions, animationOf, type ExportJob } from "./export-job.ts";
import { withSecretsCovered } from "./export-secrets.ts";
import { withProgress } from "./progress.ts";

interface ExportFormat {
  /** The format's line in the help. */
  gives: string;
  /** Which of `--at` and `--show-keys` the format accepts. */
  takes?: "at" | "showKeys";
  /** Set for a format that is itself a recording. */
  recording?: RecordingKind;
  /** Writes the whole file or none. */
  write(job: ExportJob, path: string): Promise<void>;
}

/** Browsers slow down a GIF or an APNG whose frames come any faster. */
const IN_BROWSERS = { maxFps: 50 };

function animated(gives: string, writer: AnimationWriter, options?: AnimationOptions): ExportFormat {
  const write = (job: ExportJob, path: string) =>
    withSecretsCovered(job, (cover) => {
      const animation = animationOf(job, cover, options);
      return inDraft(path, animation.signal, (file) => writer(animation, file));
    });
  return { gives, takes: "showKeys", write };
}

export const writeFrames = (job: ExportJob, folder: string) =>
  withSecretsCovered(job, (cover) => writeSequence(animationOf(job, cover), folder));

/** Only a picture is covered. Text and cells stay exact. */
export function writeStill(job: ExportJob, screen: Frame, artifact: Artifact, path: string): Promise<void> {
  const write = (frame: Frame) =>
    writeArtifacts({ [artifact]: path }, { frame, output: new Uint8Array() }, job.look, job.interruption());
  return artifact === "png" || artifact === "svg"
    ? withSecretsCovered(job, async (cover) => write(cover(screen)))
    : write(screen);
}

function still(gives: string, artifact: Artifact): ExportFormat {
  const write = (job: ExportJob, path: string) =>
    writeStill(job, frameAt(job.recording, job.atMs ?? job.retiming.toMs, job.look.theme), artifact, path);
  return { gives, takes: "at", write };
}

function writeCast(job: ExportJob, path: string): Promise<void> {
  return exportCast({ ...job, signal: job.interruption() }, path, job.flags.castVersion === "3" ? 3 : 2);
}

async function writeOutput({ recording, retiming, atMs, interruption }: ExportJob, path: string): Promise<void> {
  const signal = interruption();
  const { fromMs = 0, toMs } = retiming;
  const source = await withoutStart(recording, fromMs, signal);
  // `trim` keeps all the output before `--at`, and refuses a time that the recording does not reach.
  const events = trim(source.events({ borrow: true }), { fromMs: Math.max(fromMs, atMs ?? 0), toMs: atMs ?? toMs });
  await inDraft(path, signal, async (file) => {
    for await (const event of withProgress(events, { signal })) if (event.kind === "output") file.write(event.bytes);
  });
}

export const ANIMATED_SVG = animated("a looping animation as vectors", writeAnimatedSvg, IN_BROWSERS);

export const FORMATS: Record<string, ExportFormat> = {
  ".gif": animated("a looping animation", writeGif, IN_BROWSERS),
  ".apng": animated("a looping animation with every colour", writeApng, IN_BROWSERS),
  ".mp4": animated("an H.264 video, through ffmpeg", writeMp4),
  ".webm": animated("a VP9 video, through ffmpeg", writeWebm),
  ".html": animated("a player in one file", writePlayer, { isPlayer: true }),
  ".cast": { gives: "an asciicast", recording: "cast", write: writeCast },
  ".trec": {
    gives: "the trimmed recording",
    recording: "trec",
    write: (job, path) => exportTrec(job.recording, job.retiming, path, job.interruption()),
  },
  ".png": still("a picture of one screen", "png"),
  ".svg": still("the same as vectors, or with --animate an animation", "svg"),
  ".txt": still("one screen's text", "txt"),
  ".json": still("one screen's cells", "json"),
  ".ansi": { gives: "the raw output", takes: "at", write: writeOutput },
};
