/**
 * Keeps typed passwords out of a recording: each becomes one `secret` event, from its first key until Enter.
 * A classic prompt is known by the terminal's settings. One in raw mode is guessed from the screen, and the guess is
 * taken back if the program then shows what was typed, as an editor does on a line that says "password:".
 * Whatever the prompt says, text that the program shows as masks is a secret.
 */

import { type Meaning, readToken } from "../../input/decode-token.ts";
import { formatKey } from "../../input/keys.ts";
import { INITIAL_MODES } from "../../input/modes.ts";
import type { RecordingEvent } from "../../recording/events.ts";
import type { InputContext } from "../observer.ts";
import { isEchoed, isMotion, isShownAsMasks, squeeze, type Typing, wasSubmittedAsMasks } from "./key-answer.ts";
import { asksForSecret, possiblePrompt } from "./secret-prompt.ts";
import { TypedSecrets } from "./typed-secrets.ts";

/** How long events are held back for an echo. With the writer's own delay it stays under 100 ms. */
const ECHO_WAIT_MS = 70;
const ENDING_KEYS = ["enter", "ctrl-j", "ctrl-m", "ctrl-c", "ctrl-d"];
/** These leave a field without being part of it. */
const LEAVING_KEYS = ["escape", "tab", "shift-tab"];
const TYPED_TAIL_LENGTH = 3;

type InputEvent = RecordingEvent & { kind: "input" };

type Token = { meaning: Meaning; bytes: Buffer };
type Situation = { asks: boolean; prompt: string; canonical: boolean; hasLeft: boolean };

/** Input that is held back until the program has answered it. */
interface Guess {
  sinceMs: number;
  /** Gives the events that stand for the input. */
  decide(): RecordingEvent[];
  /** Takes an Enter that came before the answer did, and says whether the guess stays open for that answer. */
  submit(enter: Meaning): boolean;
  later: RecordingEvent[];
  timer: NodeJS.Timeout;
}

export class SecretFilter {
  readonly #emit: (event: RecordingEvent) => void;
  readonly #secrets = new TypedSecrets();
  /** While a secret is being typed, its prompt. Empty for a classic one. */
  #prompt: string | undefined;
  #guess: Guess | undefined;
  /** The end of what was typed in the open on this line. Text that the user typed is no prompt. */
  #typed = "";
  /** From a secret's first key until the next key in the open. The release of a key names that key. */
  #hidesReleases = false;
  #followsSecret = false;

  constructor(emit: (event: RecordingEvent) => void) {
    this.#emit = emit;
  }

  /** Takes every event but typed input. */
  pass(event: RecordingEvent): void {
    // A flood of output can keep the timer from firing.
    if (this.#guess && this.#guess.later.length > 0 && event.timeMs - this.#guess.sinceMs > ECHO_WAIT_MS) this.settle();
    if (this.#guess) this.#guess.later.push(event);
    else this.#emit(event.kind === "output" ? { ...event, bytes: this.#secrets.mask(event.bytes) } : event);
  }

  /** Takes input before the program does. */
  input(event: InputEvent, context: InputContext): void {
    const input = event.bytes.toString("latin1");
    // Under `record`, asking for the modes or the screen costs emulation.
    const tokenContext = { modes: input.includes("\x1b") ? context.modes() : INITIAL_MODES, awaitsCursorReport: false };
    const tokens: Token[] = [];
    for (let at = 0; at < input.length; ) {
      const { meaning, length } = readToken(input, at, tokenContext, true);
      tokens.push({ meaning, bytes: event.bytes.subarray(at, at + length) });
      at += length;
    }
    if (tokens.every(({ meaning }) => meaning.kind === "reply")) this.pass({ ...event, source: "reply" });
    else this.#filter(event, tokens, context);
  }

  /** Decides an open guess now. */
  settle(): void {
    const guess = this.#guess;
    if (!guess) return;
    clearTimeout(guess.timer);
    this.#guess = undefined;
    for (const event of [...guess.decide(), ...guess.later]) this.pass(event);
  }

  #filter(event: InputEvent, tokens: Token[], context: InputContext): void {
    const only = tokens.length === 1 ? tokens[0]?.meaning : undefined;
    if (only?.kind === "key" && formatKey(only) === "enter" && this.#guess?.submit(only)) {
      this.#guess.later.push(event);
      return;
    }
    this.settle();
    const { echo, canonical } = context.lineSettings();
    const before = echo || canonical ? undefined : context.frame();
    const prompt = before ? possiblePrompt(before) : (this.#prompt ?? "");
    const isOwnText = this.#typed !== "" && squeeze(prompt).endsWith(this.#typed);
    const asks = before ? !isOwnText && asksForSecret(before, prompt, this.#followsSecret) : !echo;
    // Some prompts end with no Enter. What follows stays hidden until it is echoed.
    const hasLeft = this.#prompt !== undefined && (this.#prompt === "" || !prompt.startsWith(this.#prompt));
    if (echo || (hasLeft && asks && !canonical)) this.#prompt = undefined;

    const isUnasked = !asks && this.#prompt === undefined;
    const { events, guessed } = this.#sort(event, tokens, { asks, prompt, canonical, hasLeft });
    const [text] = isUnasked ? tokens.flatMap(({ meaning }) => ("text" in meaning ? meaning.text : [])) : [guessed];
    const asMasked = (label: string) =>
      this.#sort(event, tokens, { asks: true, prompt: label, canonical, hasLeft }).events;
    if (text === undefined || !before) {
      for (const part of events) this.#emit(part);
      return;
    }
    this.#hold(event, { text, before }, context, events, isUnasked ? asMasked : undefined);
  }

  /** Holds `events` back for the program's answer. `asMasked` is given when they are in the open, and sorts them anew. */
  #hold(
    event: InputEvent,
    typing: Typing,
    context: InputContext,
    events: RecordingEvent[],
    asMasked?: (label: string) => RecordingEvent[],
  ): void {
    let enter: Meaning | undefined;
    const submit = (key: Meaning) => {
      if (!asMasked || enter || isShownAsMasks(typing, context.frame())) return false;
      enter = key;
      this.#hides(key, false);
      return true;
    };
    const decide = () => {
      const now = context.frame();
      if (asMasked) {
        if (!(enter ? wasSubmittedAsMasks : isShownAsMasks)(typing, now)) return events;
        const masked = asMasked(possiblePrompt(now).replace(/[^\p{L}\p{N}]+$/u, ""));
        if (enter) this.#hides(enter, false);
        return masked;
      }
      if (!isEchoed(typing, now) && !(event.bytes.length === 1 && isMotion(typing, now))) return events;
      this.#prompt = undefined;
      this.#hidesReleases = false;
      this.#secrets.forget(typing.text);
      this.#typed = squeeze(typing.text).slice(-TYPED_TAIL_LENGTH);
      return [event];
    };
    this.#guess = {
      sinceMs: event.timeMs,
      decide,
      submit,
      later: [],
      timer: setTimeout(() => this.settle(), ECHO_WAIT_MS),
    };
  }

  /** Splits input into secrets and the rest. `guessed` is the first text that was hidden on the screen's word alone. */
  #sort({ timeMs, source }: InputEvent, tokens: Token[], { asks, prompt, canonical, hasLeft }: Situation) {
    const events: RecordingEvent[] = [];
    let open: Buffer[] = [];
    let guessed: string | undefined;
    const endOpen = () => {
      if (open.length > 0) events.push({ timeMs, kind: "input", source, bytes: Buffer.concat(open) });
      open = [];
    };
    for (const { meaning, bytes } of tokens) {
      const begins = this.#prompt === undefined && asks && this.#canBegin(meaning, canonical);
      if (begins) {
        endOpen();
        events.push({ timeMs, kind: "secret", source });
        this.#prompt = prompt;
        this.#secrets.begin();
      }
      if (!this.#hides(meaning, canonical)) open.push(bytes);
      else if (!canonical && (begins || hasLeft) && "text" in meaning) guessed ??= meaning.text;
    }
    endOpen();
    return { events, guessed };
  }

  #canBegin(meaning: Meaning, canonical: boolean): boolean {
    if (meaning.kind !== "key") return ["text", "paste", "bytes"].includes(meaning.kind);
    return [...meaning.key].length === 1 ? !meaning.ctrl : canonical && meaning.key === "tab";
  }

  /** Whether this is part of a secret. Follows the line being typed. */
  #hides(meaning: Meaning, canonical: boolean): boolean {
    if (meaning.kind === "release") return this.#hidesReleases;
    if (meaning.kind === "reply" || "x" in meaning) return false;
    const key = meaning.kind === "key" ? formatKey(meaning) : "";
    if (ENDING_KEYS.includes(key)) {
      this.#secrets.end();
      this.#followsSecret = this.#prompt !== undefined;
      this.#prompt = undefined;
      this.#typed = "";
      return false;
    }
    this.#hidesReleases = this.#prompt !== undefined;
    if (this.#prompt !== undefined) this.#secrets.add(meaning);
    else if ("text" in meaning) this.#typed = (this.#typed + squeeze(meaning.text)).slice(-TYPED_TAIL_LENGTH);
    return this.#prompt !== undefined && (canonical || !LEAVING_KEYS.includes(key));
  }
}
