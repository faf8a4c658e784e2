/** The player's clock: where it is, whether it runs, and how fast. */

import { useEffect, useMemo, useReducer } from "preact/hooks";

export const SPEEDS = [0.25, 0.5, 1, 1.5, 2, 4, 8];

/** A hidden tab gets no animation frames. This limit keeps the clock from jumping when the tab returns. */
const MAX_TICK_MS = 500;
/** How long a looping clip rests on its last frame. */
const LOOP_REST_MS = 1000;

export class PlayerClock {
  durationMs = 0;
  loops = false;
  isPlaying = false;
  speed = 1;
  #clockMs = 0;
  #request = 0;
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get timeMs(): number {
    return Math.min(this.#clockMs, this.durationMs);
  }

  seek(timeMs: number): void {
    this.#clockMs = Math.max(0, timeMs);
    this.#onChange();
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    this.#onChange();
  }

  /** Restarts a clip that has ended. */
  play(): void {
    this.pause();
    if (this.timeMs >= this.durationMs) this.#clockMs = 0;
    this.isPlaying = true;
    let lastMs = performance.now();
    const tick = () => {
      const nowMs = performance.now();
      this.#request = requestAnimationFrame(tick);
      this.seek(this.#clockMs + Math.min(nowMs - lastMs, MAX_TICK_MS) * this.speed);
      lastMs = nowMs;
      if (!this.loops && this.#clockMs >= this.durationMs) this.pause();
      else if (this.#clockMs >= this.durationMs + LOOP_REST_MS) this.seek(0);
    };
    this.#request = requestAnimationFrame(tick);
  }

  pause(): void {
    cancelAnimationFrame(this.#request);
    if (this.isPlaying) this.#clockMs = this.timeMs;
    this.isPlaying = false;
    this.#onChange();
  }

  toggle(): void {
    if (this.isPlaying) this.pause();
    else this.play();
  }
}

export function usePlayerClock(durationMs: number, loops: boolean): PlayerClock {
  const [, redraw] = useReducer((count: number, _: undefined) => count + 1, 0);
  const clock = useMemo(() => new PlayerClock(() => redraw(undefined)), []);
  useEffect(() => () => clock.pause(), []);
  return Object.assign(clock, { durationMs, loops });
}
