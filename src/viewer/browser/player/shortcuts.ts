/** What each key does in the player. docs/reference/export.md lists them. */

import type { Clip, ClipReader } from "../../clip.ts";
import { type PlayerClock, SPEEDS } from "./clock.ts";

const JUMP_MS = 5000;
/** While playing, `[` skips a marker this close behind. Otherwise it would always return to the same marker. */
const MARKER_GRACE_MS = 500;

export interface PlayerState {
  clip: Clip;
  reader: ClipReader;
  clock: PlayerClock;
  toggleFullscreen(): void;
}

export function shortcuts({ clip, reader, clock, toggleFullscreen }: PlayerState): Map<string, () => void> {
  const { timeMs, durationMs, speed, isPlaying } = clock;
  const seek = (toMs: number) => () => clock.seek(toMs);
  const markers = clip.markers.map((marker) => marker.timeMs);
  const step = (direction: 1 | -1) => () => {
    clock.pause();
    clock.seek(reader.neighbourMs(timeMs, direction) ?? timeMs);
  };
  const shift = (by: number) => () => clock.setSpeed(SPEEDS[SPEEDS.indexOf(speed) + by] ?? speed);
  return new Map([
    [" ", () => clock.toggle()],
    ["k", () => clock.toggle()],
    ["ArrowLeft", seek(timeMs - JUMP_MS)],
    ["ArrowRight", seek(Math.min(durationMs, timeMs + JUMP_MS))],
    ["Home", seek(0)],
    ["End", seek(durationMs)],
    [",", step(-1)],
    [".", step(1)],
    ["[", seek(markers.findLast((ms) => ms < timeMs - (isPlaying ? MARKER_GRACE_MS : 0)) ?? 0)],
    ["]", seek(markers.find((ms) => ms > timeMs) ?? durationMs)],
    ["<", shift(-1)],
    [">", shift(1)],
    ["f", toggleFullscreen],
    ...Array.from({ length: 10 }, (_, digit) => [`${digit}`, seek((digit * durationMs) / 10)] as const),
  ]);
}
