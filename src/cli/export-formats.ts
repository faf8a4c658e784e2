/** The formats of `export`. A new one is a row of FORMATS: the help and the checks of the flags follow from that. */

import { inDraft } from "../files/write.ts";
import type { RecordingKind } from "../outputs/recordings.ts";
import { exportCast } from "../recording/cast-writer.ts";
import { withoutStart } from "../recording/opening-screen.ts";
import { trim } from "../recording/retime.ts";
import { frameAt } from "../recording/timeline.ts";
import type { AnimationWriter } from "../render/animation/animation.ts";
import { writeApng } from "../render/animation/apng.ts";
import { compositorFor } from "../render/animation/compositor.ts";
import { writeGif } from "../render/animation/gif.ts";
import { writeMp4, writeWebm } from "../render/animation/video.ts";
import { type Format as Artifact, writeArtifacts } from "../render/artifacts.ts";
import { writePlayer } from "../viewer/clip-html.ts";
import { type AnimationOptions, animationOf, type ExportJob, windowTitle } from "./export-job.ts";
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
  const write = (job: ExportJob, path: string) => {
    const animation = animationOf(job, options);
    return inDraft(path, animation.signal, (file) => writer(animation, file));
  };
  return { gives, takes: "showKeys", write };
}

function still(gives: string, artifact: Artifact): ExportFormat {
  const write = (job: ExportJob, path: string) => {
    const { theme } = job.look;
    const screen = frameAt(job.recording, job.atMs ?? job.retiming.toMs, theme);
    const title = artifact === "png" || artifact === "svg" ? windowTitle(job) : undefined;
    const frame = compositorFor({ size: screen, theme, title }).compose(screen);
    return writeArtifacts({ [artifact]: path }, { frame, output: new Uint8Array() }, job.look, job.interruption());
  };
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

export const FORMATS: Record<string, ExportFormat> = {
  ".gif": animated("a looping animation", writeGif, IN_BROWSERS),
  ".apng": animated("a looping animation with every colour", writeApng, IN_BROWSERS),
  ".mp4": animated("an H.264 video, through ffmpeg", writeMp4),
  ".webm": animated("a VP9 video, through ffmpeg", writeWebm),
  ".html": animated("a player in one file", writePlayer, { isPlayer: true }),
  ".cast": { gives: "an asciicast", recording: "cast", write: writeCast },
  ".png": still("a picture of one screen", "png"),
  ".svg": still("the same as vectors", "svg"),
  ".txt": still("one screen's text", "txt"),
  ".json": still("one screen's cells", "json"),
  ".ansi": { gives: "the raw output", takes: "at", write: writeOutput },
};
