/** One run of `export`, and the Animation that it gives to a format's writer. */

import { keepMemoryFlat } from "../base/v8-tuning.ts";
import { shownKeys } from "../plan/shown-keys.ts";
import type { Recording } from "../recording/events.ts";
import type { Retiming } from "../recording/retime.ts";
import { summarizeTimeline, timeline } from "../recording/timeline.ts";
import { type Animation, withEndTimes } from "../render/animation/animation.ts";
import { Compositor } from "../render/animation/compositor.ts";
import { withPresses } from "../render/animation/key-overlay.ts";
import type { PictureStyle } from "../render/look.ts";
import { DEFAULT_FPS, type ExportFlags } from "./export-flags.ts";
import { withProgress } from "./progress.ts";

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
  const compositor = new Compositor({ size, theme, title: windowTitle(job, isPlayer), hasKeys: flags.showKeys });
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
