/**
 * In raw mode, trec can only guess whether typed text is a secret. A `SecretGuess` holds that input and all later
 * events back from the recording, until the program's response shows whether the guess was right.
 */

import { stripVTControlCharacters } from "node:util";
import type { Meaning } from "../../input/decode-token.ts";
import { formatKey } from "../../input/keys.ts";
import type { RecordingEvent } from "../../recording/events.ts";
import { sameScreen } from "../../screen/compare.ts";
import type { Frame } from "../../screen/frame.ts";
import { isEchoed, isMotion, isShownAsMasks, squeeze, type Typing, wasSubmittedAsMasks } from "./key-answer.ts";
import { asksSomething } from "./secret-prompt.ts";

/** How long events are held back to wait for an echo. With the writer's own delay, the total stays under 100 ms. */
export const ECHO_WAIT_MS = 70;
/** Unechoed input shorter than this is taken for a choice from a menu, and not for a secret. */
const MIN_UNANSWERED_LENGTH = 4;
const MAX_HELD_EVENTS = 1024;
const MAX_ANSWER_BYTES = 16 * 1024;

export interface TypedInput {
  event: RecordingEvent & { kind: "input" };
  tokens: { meaning: Meaning; bytes: Buffer }[];
}

/** `events` are recorded if the guess was right. `input` is what they came from, if they came from typed input. */
type HeldEvents = { input?: TypedInput; events: RecordingEvent[] };

const hasEnter = ({ tokens }: TypedInput) =>
  tokens.some(({ meaning }) => meaning.kind === "key" && ["enter", "ctrl-j"].includes(formatKey(meaning)));
const textOf = ({ tokens }: TypedInput) =>
  tokens.map(({ meaning }) => ("text" in meaning ? meaning.text : "")).join("");

export class SecretGuess {
  readonly held: HeldEvents[];
  /** Whether the guess is that the input is a secret. */
  readonly hides: boolean;
  readonly typing: Typing;
  readonly frame: () => Frame;
  /** The input looked harmless but answers a question, so it is held for as long as the screen does not change. */
  readonly #answersQuestion: boolean;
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
    this.#answersQuestion = !hides && asksSomething(typing.before);
    this.#isSubmitted = hasEnter(first.input);
    this.#sinceMs = first.input.event.timeMs;
    this.#timer = setTimeout(() => {
      if (this.#waits) this.#wasLeftWaiting = true;
      else onDue();
    }, ECHO_WAIT_MS);
  }

  get #waits(): boolean {
    if (!this.#answersQuestion || this.#isAnswered) return false;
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
  takes(input: TypedInput, isRaw: boolean): boolean {
    if (this.#waits && isRaw) return true;
    const isLoneEnter = input.tokens.length === 1 && hasEnter(input);
    return isLoneEnter && !this.hides && !this.#isSubmitted && !isShownAsMasks(this.typing, this.frame());
  }

  addInput(next: Required<HeldEvents>): void {
    if (!this.#isSubmitted) this.typing.text += textOf(next.input);
    this.#isSubmitted ||= hasEnter(next.input);
    this.#wasLeftWaiting ||= this.#waits;
    this.held.push(next);
  }

  /** Ends the guess, and checks it against the current screen. */
  wasWrong(): boolean {
    clearTimeout(this.#timer);
    const [typing, now] = [this.typing, this.frame()];
    const isOneKey = this.held[0]?.input?.event.bytes.length === 1;
    const answer = this.#answer();
    const [line = "", below] = answer.toUpperCase().split("\n", 2).map(squeeze);
    // A prompt for a secret prints a line end before anything else, so text on later lines is not an echo.
    const isShown = !(this.#isSubmitted && line === "" && below !== undefined) && isEchoed(typing, now);
    if (this.hides) return isShown || (isOneKey && isMotion(typing, now));
    if (isShownAsMasks(typing, now) || (this.#isSubmitted && wasSubmittedAsMasks(typing, now))) return true;
    // A program that only rings the bell has refused the keys.
    if (/^\x07+$/.test(answer)) return false;
    const typed = squeeze(typing.text).toUpperCase();
    // The echo may have scrolled away, be only half there, or be in capitals.
    const hasBegun = line !== "" && (typed.startsWith(line) || line.includes(typed.slice(0, MIN_UNANSWERED_LENGTH)));
    const wasUnanswered = this.#answersQuestion && (this.#wasLeftWaiting || this.#isSubmitted);
    return wasUnanswered && typed.length >= MIN_UNANSWERED_LENGTH && !isShown && !hasBegun;
  }

  /** The start of the output since the input, without escape sequences. */
  #answer(): string {
    const output = this.held.flatMap(({ events }) => events.flatMap((e) => (e.kind === "output" ? e.bytes : [])));
    return stripVTControlCharacters(Buffer.concat(output).toString("utf8", 0, MAX_ANSWER_BYTES));
  }
}
