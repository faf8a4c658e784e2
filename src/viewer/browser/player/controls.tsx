/** The player's controls: the bar under the screen, and the keys. */

import { useMemo } from "preact/hooks";
import type { Clip, ClipReader } from "../../clip.ts";
import { type PlayerClock, SPEEDS } from "./clock.ts";
import "./track.css";

const JUMP_MS = 5000;
/** While playing, `[` skips a marker this close behind. Otherwise it would always return to the same marker. */
const MARKER_GRACE_MS = 500;

interface PlayerState {
  clip: Clip;
  reader: ClipReader;
  clock: PlayerClock;
  toggleFullscreen(): void;
}

const ICONS = {
  Play: "M4.5 2.8v10.4L13 8z",
  Pause: "M4 3h2v10H4zM10 3h2v10h-2z",
  "Full screen": "M2.5 6V2.5H6 2.5zM10 2.5h3.5V6 2.5zM13.5 10v3.5H10h3.5zM6 13.5H2.5V10v3.5z",
};

/** `m:ss`, or `h:mm:ss`. */
function clockText(timeMs: number): string {
  const seconds = Math.floor(timeMs / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (value: number) => String(value).padStart(2, "0");
  return `${hours > 0 ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

function IconButton({ name, shortcut, onClick }: { name: keyof typeof ICONS; shortcut: string; onClick(): void }) {
  return (
    <button type="button" class="trec-button" aria-label={name} title={`${name} (${shortcut})`} onClick={onClick}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={ICONS[name]} />
      </svg>
    </button>
  );
}

export function Controls({ clip, clock, toggleFullscreen }: PlayerState) {
  const { timeMs, durationMs, isPlaying, speed } = clock;
  const share = (ms: number) => ({ "--at": durationMs > 0 ? ms / durationMs : 1 });
  const markers = useMemo(
    () =>
      clip.markers.map((marker) => (
        <button
          type="button"
          class="trec-marker"
          style={share(marker.timeMs)}
          aria-label={`Go to ${marker.name || "marker"}, at ${clockText(marker.timeMs)}`}
          data-name={marker.name || clockText(marker.timeMs)}
          onClick={() => clock.seek(marker.timeMs)}
        />
      )),
    [clip],
  );
  return (
    <div class="trec-controls">
      <IconButton name={isPlaying ? "Pause" : "Play"} shortcut="space" onClick={() => clock.toggle()} />
      <span class="trec-clock">
        {clockText(timeMs)} <span>/ {clockText(durationMs)}</span>
      </span>
      <div class="trec-track" style={share(timeMs)}>
        <input
          type="range"
          aria-label="Position"
          aria-valuetext={`${clockText(timeMs)} of ${clockText(durationMs)}`}
          max={Math.ceil(durationMs)}
          value={Math.ceil(timeMs)}
          onInput={(event) => clock.seek(event.currentTarget.valueAsNumber)}
        />
        {markers}
      </div>
      <select
        aria-label="Speed"
        title="Speed (< and >)"
        value={speed}
        onChange={(event) => clock.setSpeed(Number(event.currentTarget.value))}
      >
        {SPEEDS.map((each) => (
          <option value={each}>{each}×</option>
        ))}
      </select>
      {document.fullscreenEnabled && <IconButton name="Full screen" shortcut="f" onClick={toggleFullscreen} />}
    </div>
  );
}

/** docs/reference/export.md lists them. */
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
