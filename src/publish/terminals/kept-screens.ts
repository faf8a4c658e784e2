/** The screens of one terminal that are kept for sharing, and the limits on them. */

import type { ScannedScreen } from "./screen-scanner.ts";

/** Sizes count the bytes of changed rows. "Motion" is the screens between those that tool calls saw. */
interface ScreenLimits {
  /** The least time between two screens, at first. */
  intervalMs: number;
  /** The interval doubles each time this much is kept, so the share grows with the logarithm of a flood. */
  doublingBytes: number;
  /** Past this, no motion is kept, except the last screen. */
  motionBytes: number;
  /** Past this, no screen is kept. */
  maxBytes: number;
  /** A longer pause is played in this time. */
  idleLimitMs: number;
}

const MIB = 1024 * 1024;
const AGENT_LIMITS: ScreenLimits = {
  intervalMs: 100,
  doublingBytes: MIB / 4,
  motionBytes: 2 * MIB,
  maxBytes: 6 * MIB,
  idleLimitMs: 1500,
};
/** For a recording that is shared alone. */
const LONE_LIMITS = { intervalMs: 33, doublingBytes: 2 * MIB, motionBytes: 20 * MIB, maxBytes: 24 * MIB };
/** The limit for all the terminals of a session together. Motion stops at half of it. */
const MAX_SHARE_BYTES = 24 * MIB;

/** Estimated sizes in JSON: a step without its rows, one changed row's entry in a step, and a call's event. */
const STEP_BYTES = 80;
const CHANGE_BYTES = 8;
const CALL_BYTES = 200;

export interface KeptScreen extends ScannedScreen {
  elapsedMs: number;
  /** The time on the player's clock, which shortens long pauses. */
  atMs: number;
}

export class KeptScreens {
  readonly screens: KeptScreen[] = [];
  readonly #limits: ScreenLimits;
  readonly #share: { bytes: number };
  #bytes = 0;
  #markerAtMs = -1;

  /** `share` holds the total of all the terminals of a session. */
  constructor(share: { bytes: number }, isAgents: boolean, idleLimitMs = Infinity) {
    this.#limits = isAgents ? AGENT_LIMITS : { ...LONE_LIMITS, idleLimitMs };
    this.#share = share;
  }

  get isFull(): boolean {
    return this.#bytes >= this.#limits.maxBytes || this.#share.bytes >= MAX_SHARE_BYTES;
  }

  get isThinning(): boolean {
    return this.#bytes >= this.#limits.doublingBytes || !this.#keepsMotion;
  }

  get intervalMs(): number {
    return this.#limits.intervalMs * 2 ** Math.floor(this.#bytes / this.#limits.doublingBytes);
  }

  /** The earliest time for the next screen of motion. */
  get dueMs(): number {
    const last = this.screens.at(-1);
    if (!this.#keepsMotion) return Infinity;
    return last ? last.elapsedMs + this.intervalMs : 0;
  }

  get #keepsMotion(): boolean {
    const isAlone = this.#share.bytes === this.#bytes;
    return this.#bytes < this.#limits.motionBytes && (isAlone || this.#share.bytes < MAX_SHARE_BYTES / 2);
  }

  /** The screen as it would be kept next. Undefined if it is the same as the last. */
  next(screen: ScannedScreen, timeMs: number): KeptScreen | undefined {
    const last = this.screens.at(-1);
    if (!last) return { ...screen, elapsedMs: Math.round(timeMs), atMs: 0 };
    const allButRows = ({ frame, masks, text }: ScannedScreen) => JSON.stringify([frame, masks, text.rows.length]);
    const isSame = screen.text.rows.every((row, y) => row.json === last.text.rows[y]?.json);
    if (isSame && allButRows(screen) === allButRows(last)) return undefined;
    const elapsedMs = Math.max(Math.round(timeMs), last.elapsedMs + 1);
    // Times are rounded, but a screen that follows a marker must not show at that marker.
    return { ...screen, elapsedMs, atMs: Math.max(this.#clockAt(elapsedMs), this.#markerAtMs + 1) };
  }

  /** Returns the player's time for a marker on the last kept screen. */
  mark(timeMs: number): number {
    this.#markerAtMs = this.#clockAt(timeMs);
    return this.#markerAtMs;
  }

  /** The player's time for a real time that is not before the last kept screen. */
  #clockAt(timeMs: number): number {
    const { atMs = 0, elapsedMs = timeMs } = this.screens.at(-1) ?? {};
    return atMs + Math.round(Math.min(Math.max(timeMs - elapsedMs, 0), this.#limits.idleLimitMs));
  }

  keep(screen: ScannedScreen, timeMs: number): void {
    const kept = this.next(screen, timeMs);
    if (!kept) return;
    const before = this.screens.at(-1)?.text.rows ?? [];
    const known = new Set(before.map(({ json }) => json));
    const moved = kept.text.rows.filter(({ json }, y) => json !== before[y]?.json);
    this.#spend(STEP_BYTES + CHANGE_BYTES * moved.length);
    for (const { json } of moved) if (!known.has(json)) this.#spend(Buffer.byteLength(json));
    this.screens.push(kept);
  }

  countCall(): void {
    this.#spend(CALL_BYTES);
  }

  #spend(bytes: number): void {
    this.#bytes += bytes;
    this.#share.bytes += bytes;
  }
}
