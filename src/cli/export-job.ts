/** One run of `export`: its flags, and the Animation that it gives to a format's writer. */

import { keepMemoryFlat } from "../base/v8-tuning.ts";
import { shownKeys } from "../plan/shown-keys.ts";
import type { Recording } from "../recording/events.ts";
import type { Retiming } from "../recording/retime.ts";
import { summarizeTimeline, timeline } from "../recording/timeline.ts";
import { type Animation, withEndTimes } from "../render/animation/animation.ts";
import { compositorFor } from "../render/animation/compositor.ts";
import { withPresses } from "../render/animation/key-overlay.ts";
import type { PictureStyle } from "../render/look.ts";
import type { Flags, FlagValues } from "./command.ts";
import { DURATION, OUTPUT_FILE, PACE_FLAGS } from "./common-flags.ts";
import { PICTURE_FLAGS } from "./picture-flags.ts";
import { withProgress } from "./progress.ts";

const DEFAULT_FPS = 30;

export const EXPORT_FLAGS = {
  out: { ...OUTPUT_FILE, short: "o", help: "The file to write. Its extension picks the format" },
  frames: { type: "string", value: "DIR", path: "output", help: "Write numbered PNGs, and their times in frames.json" },
  at: { type: "string", value: "TIME|MARKER", help: "The moment of a still, such as 1.5s, 250ms or 1:30" },
  from: { type: "string", value: "TIME|MARKER", help: "Start here" },
  to: { type: "string", value: "TIME|MARKER", help: "End here" },
  ...PACE_FLAGS,
  fps: {
    type: "integer",
    min: 1,
    max: 120,
    help: `The most frames a second, else ${DEFAULT_FPS}. Given, it is the constant rate of a video or of --frames`,
  },
  holdMs: { ...DURATION, max: 3_600_000, default: 1000, help: "Show the last frame for at least this long" },
  showKeys: { type: "boolean", help: "Show keys and clicks under the screen, but no typed text" },
  window: { type: "boolean", help: "Put a title bar over the screen" },
  title: { type: "string", value: "TEXT", help: "The text of the title bar, which this turns on, or the page's title" },
  ...PICTURE_FLAGS,
  castVersion: { type: "choice", choices: ["2", "3"], default: "2", help: "Version 3 needs asciinema 3 or later" },
} as const satisfies Flags;

export type ExportFlags = FlagValues<typeof EXPORT_FLAGS>;

export interface ExportJob {
  flags: ExportFlags;
  recording: Recording;
  retiming: Retiming;
  atMs: number | undefined;
  look: PictureStyle;
  /** Call it only once there is something to clean up. Until then a signal ends the process at once. */
  interruption(): AbortSignal;
}

export interface AnimationOptions {
  maxFps?: number;
  /** For a format that shows the title itself, and that can seek to a marker. */
  isPlayer?: boolean;
}

/** This is never the title that the program set, which often names the user, the host and the folder. */
const titleOf = ({ flags, recording }: ExportJob) => flags.title ?? recording.header.title;

/** Undefined for no title bar. */
export function windowTitle(job: ExportJob, isPlayer = false): string | undefined {
  const { window, title } = job.flags;
  return window || (title !== undefined && !isPlayer) ? (titleOf(job) ?? "") : undefined;
}

export function animationOf(job: ExportJob, { maxFps = Infinity, isPlayer }: AnimationOptions = {}): Animation {
  const { flags, recording, retiming, look } = job;
  const { theme } = look;
  keepMemoryFlat();
  const { size, durationMs, markers } = summarizeTimeline(recording, retiming);
  const fps = Math.min(flags.fps ?? DEFAULT_FPS, maxFps);
  const compositor = compositorFor({ size, theme, title: windowTitle(job, isPlayer), hasKeys: flags.showKeys });
  // Read before the signal handlers are set: finding a key can take long, and no handler could run meanwhile.
  const presses = flags.showKeys ? [...shownKeys(recording, retiming)] : [];
  const signal = job.interruption();
  const screens = withProgress(timeline(recording, { ...retiming, fps, theme, exactMarkers: isPlayer }), {
    shareDone: ({ timeMs }) => timeMs / (durationMs || 1),
    signal,
  });
  const frames = withEndTimes(withPresses(screens, presses, compositor, { fps, durationMs }), durationMs, flags.holdMs);
  const constantRate = flags.fps !== undefined;
  return { size: compositor.size, durationMs, markers, title: titleOf(job), look, fps, constantRate, frames, signal };
}
