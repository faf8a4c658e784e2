/** Input to a program in raw mode, held back with all that follows it until the answer tells whether it was a secret. */

import { stripVTControlCharacters } from "node:util";
import type { Meaning } from "../../input/decode-token.ts";
import { formatKey } from "../../input/keys.ts";
import type { RecordingEvent } from "../../recording/events.ts";
import { sameScreen } from "../../screen/compare.ts";
import type { Frame } from "../../screen/frame.ts";
import { isEchoed, isMotion, isShownAsMasks, squeeze, type Typing, wasSubmittedAsMasks } from "./key-answer.ts";
import { asksSomething } from "./secret-prompt.ts";

/** How long events are held back for an echo. With the writer's own delay it stays under 100 ms. */
export const ECHO_WAIT_MS = 70;
/** Fewer unanswered keys than this are a choice from a menu. */
const MIN_UNANSWERED_LENGTH = 4;
const MAX_HELD_EVENTS = 1024;
const MAX_ANSWER_BYTES = 16 * 1024;

export interface TypedInput {
  event: RecordingEvent & { kind: "input" };
  tokens: { meaning: Meaning; bytes: Buffer }[];
}

/** An input, and the events that stand for it if the guess was right. Or any other event. */
export type HeldEvents = { input?: TypedInput; events: RecordingEvent[] };

const isEnter = (meaning: Meaning) => meaning.kind === "key" && ["enter", "ctrl-j"].includes(formatKey(meaning));
const textOf = ({ tokens }: TypedInput) =>
  tokens.map(({ meaning }) => ("text" in meaning ? meaning.text : "")).join("");

export class SecretGuess {
  readonly held: HeldEvents[];
  /** Whether the guess is that it is a secret. */
  readonly hides: boolean;
  readonly typing: Typing;
  readonly frame: () => Frame;
  /** Text in the open after a question is held for as long as the screen stays as it was. */
  readonly #isPatient: boolean;
  readonly #timer: NodeJS.Timeout;
  #sinceMs: number;
  #isAnswered = false;
  #wasLeftWaiting = false;
  #isSubmitted: boolean;

  /** `onDue` is called when it is time to ask `wasWrong`. */
  constructor(first: Required<HeldEvents>, typing: Typing, hides: boolean, frame: () => Frame, onDue: () => void) {
    this.held = [first];
    this.typing = typing;
    this.hides = hides;
    this.frame = frame;
    this.#isPatient = !hides && asksSomething(typing.before);
    this.#isSubmitted = first.input.tokens.some(({ meaning }) => isEnter(meaning));
    this.#sinceMs = first.input.event.timeMs;
    this.#timer = setTimeout(() => {
      if (this.#waits) this.#wasLeftWaiting = true;
      else onDue();
    }, ECHO_WAIT_MS);
  }

  get #waits(): boolean {
    if (!this.#isPatient || this.#isAnswered) return false;
    this.#isAnswered = !sameScreen(this.typing.before, this.frame());
    return !this.#isAnswered && this.held.length < MAX_HELD_EVENTS;
  }

  /** A flood of output can keep the timer from firing. */
  isOverdue(nowMs: number): boolean {
    return this.held.length > 1 && !this.#waits && nowMs - this.#sinceMs > ECHO_WAIT_MS;
  }

  /** Takes any event but typed input. */
  add(event: RecordingEvent): void {
    if (event.kind === "output" && this.#waits) {
      this.#sinceMs = event.timeMs;
      this.#timer.refresh();
    }
    this.held.push({ events: [event] });
  }

  /** Whether more input belongs to this guess: any while the program is silent, or an Enter that outran the answer. */
  takes({ tokens }: TypedInput, isRaw: boolean): boolean {
    if (this.#waits && isRaw) return true;
    const isLoneEnter = tokens.length === 1 && tokens.every(({ meaning }) => isEnter(meaning));
    return isLoneEnter && !this.hides && !this.#isSubmitted && !isShownAsMasks(this.typing, this.frame());
  }

  addInput(next: Required<HeldEvents>): void {
    if (!this.#isSubmitted) this.typing.text += textOf(next.input);
    this.#isSubmitted ||= next.input.tokens.some(({ meaning }) => isEnter(meaning));
    this.#wasLeftWaiting ||= this.#waits;
    this.held.push(next);
  }

  /** Ends the guess. It goes by the screen as it is now. */
  wasWrong(): boolean {
    clearTimeout(this.#timer);
    const [typing, now] = [this.typing, this.frame()];
    const isOneKey = this.held[0]?.input?.event.bytes.length === 1;
    const answer = this.#answer();
    const [line = "", below] = answer.toUpperCase().split("\n", 2).map(squeeze);
    // A prompt for a secret ends its line before it says more, so what stands below is no echo.
    const isShown = !(this.#isSubmitted && line === "" && below !== undefined) && isEchoed(typing, now);
    if (this.hides) return isShown || (isOneKey && isMotion(typing, now));
    if (isShownAsMasks(typing, now) || (this.#isSubmitted && wasSubmittedAsMasks(typing, now))) return true;
    // A program that only rings the bell has refused the keys.
    if (/^\x07+$/.test(answer)) return false;
    const typed = squeeze(typing.text).toUpperCase();
    // The echo may have scrolled away, be only half there, or be in capitals.
    const hasBegun = line !== "" && (typed.startsWith(line) || line.includes(typed.slice(0, MIN_UNANSWERED_LENGTH)));
    const wasUnanswered = this.#isPatient && (this.#wasLeftWaiting || this.#isSubmitted);
    return wasUnanswered && typed.length >= MIN_UNANSWERED_LENGTH && !isShown && !hasBegun;
  }

  /** The start of the output since, without its sequences. */
  #answer(): string {
    const output = this.held.flatMap(({ events }) => events.flatMap((e) => (e.kind === "output" ? e.bytes : [])));
    return stripVTControlCharacters(Buffer.concat(output).toString("utf8", 0, MAX_ANSWER_BYTES));
  }
}
