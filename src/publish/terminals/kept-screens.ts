/** The screens of one terminal that are kept for sharing, and the limits on them. */

import type { ScannedScreen } from "./screen-scanner.ts";

/** In bytes of changed rows. */
export interface ScreenLimits {
  /** The least time between two screens, at first. */
  intervalMs: number;
  /** That time doubles with each of these, so a flood grows the share only by its logarithm. */
  doublingBytes: number;
  /** Past this, only the screens that tool calls saw are kept, and the last. */
  motionBytes: number;
  /** Past this, none is. */
  maxBytes: number;
  /** A longer pause is played in this time. */
  idleLimitMs: number;
}

const MIB = 1024 * 1024;
export const AGENT_LIMITS: ScreenLimits = {
  intervalMs: 100,
  doublingBytes: MIB / 4,
  motionBytes: 2 * MIB,
  maxBytes: 6 * MIB,
  idleLimitMs: 1500,
};
export const LONE_LIMITS: ScreenLimits = {
  intervalMs: 33,
  doublingBytes: 2 * MIB,
  motionBytes: 20 * MIB,
  maxBytes: 24 * MIB,
  idleLimitMs: Number.POSITIVE_INFINITY,
};
/** Of all the terminals of a session. Motion stops at half of it. */
const MAX_SHARE_BYTES = 24 * MIB;

/** About what a step takes beside its rows, and what a row's number or a call's event does. */
const STEP_BYTES = 80;
const CHANGE_BYTES = 8;
const CALL_BYTES = 200;

export interface KeptScreen extends ScannedScreen {
  elapsedMs: number;
  /** On the player's clock. */
  atMs: number;
}

export class KeptScreens {
  readonly takes: KeptScreen[] = [];
  readonly #limits: ScreenLimits;
  readonly #share: { bytes: number };
  #bytes = 0;

  /** `share` counts for all the reels of a session. */
  constructor(limits: ScreenLimits, share: { bytes: number }) {
    this.#limits = limits;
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

  /** When the next screen that no call asks for may be kept. */
  get dueMs(): number {
    const last = this.takes.at(-1);
    return !this.#keepsMotion ? Number.POSITIVE_INFINITY : last ? last.elapsedMs + this.intervalMs : 0;
  }

  get #keepsMotion(): boolean {
    const isAlone = this.#share.bytes === this.#bytes;
    return this.#bytes < this.#limits.motionBytes && (isAlone || this.#share.bytes < MAX_SHARE_BYTES / 2);
  }

  /** The screen as it would be kept next. Undefined if it is the same as the last. */
  next(screen: ScannedScreen, timeMs: number): KeptScreen | undefined {
    const last = this.takes.at(-1);
    if (!last) return { ...screen, elapsedMs: Math.round(timeMs), atMs: 0 };
    const outline = ({ frame, masks, text }: ScannedScreen) => JSON.stringify([frame, masks, text.rows.length]);
    const isSame = screen.text.rows.every((row, y) => row.json === last.text.rows[y]?.json);
    if (isSame && outline(screen) === outline(last)) return undefined;
    const elapsedMs = Math.max(Math.round(timeMs), last.elapsedMs + 1);
    return { ...screen, elapsedMs, atMs: this.clockAt(elapsedMs) };
  }

  /** The player's time for a real time that is not before the last take. */
  clockAt(timeMs: number): number {
    const { atMs = 0, elapsedMs = timeMs } = this.takes.at(-1) ?? {};
    return atMs + Math.round(Math.min(Math.max(timeMs - elapsedMs, 0), this.#limits.idleLimitMs));
  }

  keep(screen: ScannedScreen, timeMs: number): void {
    const take = this.next(screen, timeMs);
    if (!take) return;
    const before = this.takes.at(-1)?.text.rows ?? [];
    const known = new Set(before.map(({ json }) => json));
    const moved = take.text.rows.filter(({ json }, y) => json !== before[y]?.json);
    this.#spend(STEP_BYTES + CHANGE_BYTES * moved.length);
    for (const { json } of moved) if (!known.has(json)) this.#spend(Buffer.byteLength(json));
    this.takes.push(take);
  }

  countCall(): void {
    this.#spend(CALL_BYTES);
  }

  #spend(bytes: number): void {
    this.#bytes += bytes;
    this.#share.bytes += bytes;
  }
}
