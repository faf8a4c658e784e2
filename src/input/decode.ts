/**
 * Turns the bytes that a terminal sent back into steps, however they were split over reads.
 * Replies and focus reports are left out. Input that no other step can express becomes a `bytes` step.
 */

import { CURSOR_REPORT, isOpenString, PASTE_END, PASTE_START, readToken, type TokenContext } from "./decode-token.ts";
import { INITIAL_MODES, type InputModes } from "./modes.ts";
import type { Step } from "./steps.ts";

/** When a read arrived, and the modes in force then. Callers may extend this type, and get it back with each step. */
export interface Arrival {
  timeMs: number;
  modes: InputModes;
}

export interface Decoded<A extends Arrival> {
  step: Step;
  /** The arrival of the step's first byte. */
  arrival: A;
}

/** An unfinished sequence. A paste or a clipboard's reply may be long, so only new bytes are searched for its end. */
interface HeldInput<A> {
  input: string;
  arrival: A;
  lastMs: number;
  /** The last bytes of an open paste, in which PASTE_END may have begun. */
  pasteTail: string | undefined;
  isString: boolean;
}

/** The longest gap inside an Alt combination. No person types a second key this soon after Escape. */
const ALT_GAP_MS = 10;
/** The longest gap after a prefix that is also a key, such as `ESC [`. */
const AMBIGUOUS_GAP_MS = 100;
const SEQUENCE_GAP_MS = 1000;
const CSI_SS3_OR_OSC = /^(\[|O[A-DFHP-S]?$|\]\d+;)/;

/** Whether `next` goes on with the unfinished sequence `held`, rather than being a new key. */
function continues(held: string, next: string, gapMs: number): boolean {
  if (held === "\x1b") return gapMs <= (CSI_SS3_OR_OSC.test(next) ? AMBIGUOUS_GAP_MS : ALT_GAP_MS);
  return gapMs <= (held.length === 2 && held.startsWith("\x1b") ? AMBIGUOUS_GAP_MS : SEQUENCE_GAP_MS);
}

export class InputDecoder<A extends Arrival = Arrival> {
  readonly #context: TokenContext = { modes: INITIAL_MODES, awaitsCursorReport: false };
  #cursorReportsDue = 0;
  #held: HeldInput<A> | undefined;

  /** Call when the program asks where the cursor is, so that the answer is not taken for F3. */
  expectCursorReport(): void {
    this.#cursorReportsDue++;
  }

  /** The steps that these bytes complete. A last Escape is held, until the next read or `flush` shows what it is. */
  push(bytes: Buffer, arrival: A): Decoded<A>[] {
    const input = bytes.toString("latin1");
    const held = this.#held;
    if (held?.pasteTail !== undefined && !(held.pasteTail + input).includes(PASTE_END)) {
      held.input += input;
      held.pasteTail = (held.pasteTail + input).slice(-PASTE_END.length);
      return [];
    }
    if (held && (held.pasteTail !== undefined || continues(held.input, input, arrival.timeMs - held.lastMs))) {
      if (held.isString && !/[\x07\x1b]/.test(input)) {
        this.#held = { ...held, input: held.input + input, lastMs: arrival.timeMs };
        return [];
      }
      return this.#read(held.input + input, (at) => (at < held.input.length ? held.arrival : arrival), arrival);
    }
    return this.flush().concat(this.#read(input, () => arrival, arrival));
  }

  /** Decodes the held bytes as if no more will come. */
  flush(): Decoded<A>[] {
    const held = this.#held;
    return held ? this.#read(held.input, () => held.arrival) : [];
  }

  /** If `latest` is given, more input may follow, so an unfinished sequence at the end is held. */
  #read(input: string, arrivalAt: (at: number) => A, latest?: A): Decoded<A>[] {
    const decoded: Decoded<A>[] = [];
    const context = this.#context;
    this.#held = undefined;
    for (let at = 0; at < input.length; ) {
      const arrival = arrivalAt(at);
      context.modes = arrival.modes;
      context.awaitsCursorReport = this.#cursorReportsDue > 0;
      const token = readToken(input, at, context, !latest);
      if (!token) {
        const pasteTail = input.startsWith(PASTE_START, at) ? input.slice(-PASTE_END.length) : undefined;
        const lastMs = (latest ?? arrival).timeMs;
        this.#held = { input: input.slice(at), arrival, lastMs, pasteTail, isString: isOpenString(input, at) };
        break;
      }
      const { meaning, length } = token;
      if (meaning.kind === "mouse-down") context.lastButton = meaning.button;
      if (meaning.kind !== "reply" && meaning.kind !== "release") decoded.push({ step: meaning, arrival });
      else if (context.awaitsCursorReport && CURSOR_REPORT.test(input.slice(at, at + length))) this.#cursorReportsDue--;
      at += length;
    }
    return decoded;
  }
}
