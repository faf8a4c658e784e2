/** One run of `export`: its flags, and the Animation that it gives to a format's writer. */

import { keepMemoryFlat } from "../base/v8-tuning.ts";
import { shownKeys } from "../plan/shown-keys.ts";
import type { Recording } from "../recording/events.ts";
import type { Retiming } from "../recording/retime.ts";
import { summarizeTimeline, type TimedFrame, timeline } from "../recording/timeline.ts";
import { type Animation, withEndTimes } from "../render/animation/animation.ts";
import { compositorFor } from "../render/animation/compositor.ts";
import { startingAt, withBlink } from "../render/animation/effects.ts";
import { withPresses } from "../render/animation/key-overlay.ts";
import type { PictureStyle } from "../render/look.ts";
import type { Frame } from "../screen/frame.ts";
import type { Flags, FlagValues } from "./command.ts";
import { DURATION, OUTPUT_FILE, PACE_FLAGS } from "./common-flags.ts";
import { PICTURE_FLAGS } from "./picture-flags.ts";
import { withProgress } from "./progress.ts";

const DEFAULT_FPS = 30;

export const NO_REDACT_FLAG = {
  type: "boolean",
  help: "Keep vendors' keys and private keys, which pictures otherwise hide",
} as const;

export const EXPORT_FLAGS = {
  out: { ...OUTPUT_FILE, short: "o", help: "The file to write. Its extension picks the format" },
  frames: { type: "string", value: "DIR", path: "output", help: "Write numbered PNGs, and their times in frames.json" },
  at: { type: "string", value: "TIME|MARKER", help: "The moment of a still, such as 1.5s, 250ms or 1:30" },
  from: { type: "string", value: "TIME|MARKER", help: "Start here" },
  to: { type: "string", value: "TIME|MARKER", help: "End here" },
  cut: { type: "list", value: "FROM..TO", help: "Leave this stretch out. Each end is a time or a marker" },
  animate: { type: "boolean", help: "Write an .svg as an animation" },
  ...PACE_FLAGS,
  fps: {
    type: "integer",
    min: 1,
    max: 120,
    help: `The most frames a second, else ${DEFAULT_FPS}. Given, it is the constant rate of a video or of --frames`,
  },
  holdMs: { ...DURATION, max: 3_600_000, default: 1000, help: "Show the last frame for at least this long" },
  showKeys: { type: "boolean", help: "Show keys and clicks under the screen, but no typed text" },
  noRedact: NO_REDACT_FLAG,
  ...PICTURE_FLAGS,
  castVersion: { type: "choice", choices: ["2", "3"], default: "2", help: "Version 3 needs asciinema 3 or later" },
} as const satisfies Flags;

export type ExportFlags = FlagValues<typeof EXPORT_FLAGS>;

export interface ExportJob {
  flags: Pick<ExportFlags, "fps" | "holdMs" | "showKeys" | "castVersion" | "noRedact"> &
    Partial<Pick<ExportFlags, "window">>;
  recording: Recording;
  /** With the stretches that were cut or hidden. It is only searched for secrets. */
  uncut: Recording;
  retiming: Retiming;
  atMs: number | undefined;
  look: PictureStyle;
  /** A tape's. `loopShare` is how far into the animation its loop starts. */
  effects?: { blinks: boolean; loopShare: number };
  notice(text: string): void;
  /** Call it only once there is something to clean up. Until then a signal ends the process at once. */
  interruption(): AbortSignal;
}

export interface AnimationOptions {
  maxFps?: number;
  /** For a format that shows the title itself, and that can seek to a marker. */
  isPlayer?: boolean;
}

/** The player draws no window, and fits itself to its page. */
function playerLook({
  theme,
  cellWidth,
  cellHeight,
  padding,
  pixelRatio,
  hideCursor,
  fontFamily,
  fontSize,
}: PictureStyle) {
  return { theme, cellWidth, cellHeight, padding, pixelRatio, hideCursor, fontFamily, fontSize };
}

function* covered(screens: Iterable<TimedFrame | undefined>, cover: (frame: Frame) => Frame) {
  for (const screen of screens) yield screen && { ...screen, frame: cover(screen.frame) };
}

/** `cover` is applied to each screen. */
export function animationOf(
  job: ExportJob,
  cover: (frame: Frame) => Frame,
  { maxFps = Infinity, isPlayer }: AnimationOptions = {},
): Animation {
  const { flags, recording, retiming } = job;
  const look = isPlayer ? playerLook(job.look) : job.look;
  const { theme } = look;
  // This is never the title that the program set, which often names the user, the host and the folder.
  const title = job.look.title ?? recording.header.title;
  keepMemoryFlat();
  const { size, durationMs, markers } = summarizeTimeline(recording, retiming);
  const fps = Math.min(flags.fps ?? DEFAULT_FPS, maxFps);
  const barTitle = isPlayer && flags.window ? (title ?? "") : undefined;
  const compositor = compositorFor({ size, theme, title: barTitle, hasKeys: flags.showKeys });
  // Read before the signal handlers are set: finding a key can take long, and no handler could run meanwhile.
  const presses = flags.showKeys ? [...shownKeys(recording, retiming)] : [];
  const signal = job.interruption();
  const screens = withProgress(
    covered(timeline(recording, { ...retiming, fps, theme, exactMarkers: isPlayer }), cover),
    {
      shareDone: ({ timeMs }) => timeMs / (durationMs || 1),
      signal,
    },
  );
  let frames = withEndTimes(withPresses(screens, presses, compositor, { fps, durationMs }), durationMs, flags.holdMs);
  if (job.effects?.blinks && !isPlayer) frames = withBlink(frames);
  if (job.effects?.loopShare && !isPlayer) frames = startingAt(frames, job.effects.loopShare * durationMs);
  const constantRate = flags.fps !== undefined;
  return { size: compositor.size, durationMs, markers, title, look, fps, constantRate, frames, signal };
}
