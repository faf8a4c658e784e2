/** The screens of one terminal that are kept for sharing, and the bounds on them. */

import type { Shot } from "./camera.ts";

/** In bytes of changed rows. */
export interface Bounds {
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
export const AGENT_BOUNDS: Bounds = {
  intervalMs: 100,
  doublingBytes: MIB / 4,
  motionBytes: 2 * MIB,
  maxBytes: 6 * MIB,
  idleLimitMs: 1500,
};
export const LONE_BOUNDS: Bounds = {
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

export interface Take extends Shot {
  elapsedMs: number;
  /** On the player's clock. */
  atMs: number;
}

export class Reel {
  readonly takes: Take[] = [];
  readonly #bounds: Bounds;
  readonly #share: { bytes: number };
  #bytes = 0;

  /** `share` counts for all the reels of a session. */
  constructor(bounds: Bounds, share: { bytes: number }) {
    this.#bounds = bounds;
    this.#share = share;
  }

  get isFull(): boolean {
    return this.#bytes >= this.#bounds.maxBytes || this.#share.bytes >= MAX_SHARE_BYTES;
  }

  get isThinning(): boolean {
    return this.#bytes >= this.#bounds.doublingBytes || !this.#keepsMotion;
  }

  get intervalMs(): number {
    return this.#bounds.intervalMs * 2 ** Math.floor(this.#bytes / this.#bounds.doublingBytes);
  }

  /** When the next screen that no call asks for may be kept. */
  get dueMs(): number {
    const last = this.takes.at(-1);
    return !this.#keepsMotion ? Number.POSITIVE_INFINITY : last ? last.elapsedMs + this.intervalMs : 0;
  }

  get #keepsMotion(): boolean {
    const isAlone = this.#share.bytes === this.#bytes;
    return this.#bytes < this.#bounds.motionBytes && (isAlone || this.#share.bytes < MAX_SHARE_BYTES / 2);
  }

  /** The shot as it would be kept next. Undefined if it is the same as the last. */
  next(shot: Shot, timeMs: number): Take | undefined {
    const last = this.takes.at(-1);
    if (!last) return { ...shot, elapsedMs: Math.round(timeMs), atMs: 0 };
    const outline = ({ frame, masks, text }: Shot) => JSON.stringify([frame, masks, text.rows.length]);
    const isSame = shot.text.rows.every((row, y) => row.json === last.text.rows[y]?.json);
    if (isSame && outline(shot) === outline(last)) return undefined;
    const elapsedMs = Math.max(Math.round(timeMs), last.elapsedMs + 1);
    return { ...shot, elapsedMs, atMs: this.clockAt(elapsedMs) };
  }

  /** The player's time for a real time that is not before the last take. */
  clockAt(timeMs: number): number {
    const { atMs = 0, elapsedMs = timeMs } = this.takes.at(-1) ?? {};
    return atMs + Math.round(Math.min(Math.max(timeMs - elapsedMs, 0), this.#bounds.idleLimitMs));
  }

  keep(shot: Shot, timeMs: number): void {
    const take = this.next(shot, timeMs);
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
