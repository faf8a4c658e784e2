/** An animation as MP4 or WebM. ffmpeg gets only the pictures that differ, with their times, in an IVF stream. */

import { cannotRun } from "../../base/errors.ts";
import { Painter } from "../painter.ts";
import type { Animation, AnimationWriter } from "./animation.ts";
import { ffmpegHelp, runFfmpeg } from "./ffmpeg.ts";
import { YuvPicture } from "./yuv.ts";

const COLOR_TAGS = "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";
/** A picture that stays is repeated this often, as players seek badly across long gaps. */
const REPEAT_SECONDS = 1;
/** In a long pause the repeats are further apart, so that idle time costs nothing. */
const MAX_REPEATS = 20;

function ivfHeader({ width, height }: YuvPicture, fps: number): Buffer {
  const header = Buffer.alloc(32);
  header.write("DKIF\0\0\x20\0I420", "latin1");
  header.writeUInt16LE(width, 12);
  header.writeUInt16LE(height, 14);
  header.writeUInt32LE(fps, 16);
  header.writeUInt32LE(1, 20);
  return header;
}

async function* ivfStream({ frames, fps }: Animation, painter: Painter): AsyncGenerator<Uint8Array> {
  const picture = new YuvPicture(painter.surface);
  let [sent, end] = [-1, 0];
  function* send(tick: number) {
    const header = Buffer.alloc(12);
    header.writeUInt32LE(picture.planes.length);
    header.writeUIntLE(tick, 4, 6);
    sent = tick;
    yield* [header, picture.planes];
  }
  yield ivfHeader(picture, fps);
  for await (const { frame, endMs } of frames) {
    for (const area of painter.paint(frame)) picture.update(area);
    const start = end;
    end = Math.max(start + 1, Math.round((endMs * fps) / 1000));
    const gap = Math.max(REPEAT_SECONDS * fps, Math.ceil((end - start) / MAX_REPEATS));
    for (let tick = start; tick < end; tick += gap) yield* send(tick);
  }
  // A video ends one tick after its last picture.
  for (let tick = Math.max(sent + 1, end - 2); tick < end; tick++) yield* send(tick);
}

/** `encoders` has the settings of each, best first. Some builds of ffmpeg leave out x264. */
function videoWriter(container: string, encoders: Record<string, string>): AnimationWriter {
  return async (animation, file) => {
    const listed = ffmpegHelp("-encoders");
    const encoder = Object.entries(encoders).find(([name]) => listed.includes(` ${name} `));
    if (!encoder) {
      const message = `This ffmpeg cannot write ${container}: it lacks ${Object.keys(encoders).join(" and ")}.`;
      throw cannotRun("ffmpeg_lacks_encoder", message, "Install a fuller build of ffmpeg, or choose another format.");
    }
    // ffmpeg 5.1 renamed the option.
    const rateFlag = ffmpegHelp("-h", "long").includes("-fps_mode") ? "-fps_mode" : "-vsync";
    const flags = [
      `-probesize 32 -f ivf ${COLOR_TAGS} -i pipe:0`,
      animation.constantRate ? `-vf fps=${animation.fps}` : `${rateFlag} passthrough`,
      `-c:v ${encoder.join(" ")} ${COLOR_TAGS} -fflags +bitexact -f ${container}`,
    ];
    const input = ivfStream(animation, new Painter(animation.size, animation.look));
    // The prefix keeps a name with a colon from being read as a protocol.
    await runFfmpeg([...flags.join(" ").split(" "), `file:${file.draftPath}`], input, animation.signal);
  };
}

export const writeMp4 = videoWriter("mp4", {
  libx264: "-preset superfast -crf 18 -bf 0 -movflags +faststart",
  libopenh264: "-b:v 4M -movflags +faststart",
});

export const writeWebm = videoWriter("webm", {
  "libvpx-vp9": "-deadline realtime -cpu-used 5 -row-mt 1 -tune-content screen -crf 20 -qmax 20 -b:v 0 -g 300",
});
