/**
 * Keeps typed passwords out of a recording: each becomes one `secret` event, from its first key until Enter.
 * A classic prompt is recognised by the terminal's settings: line editing on and echo off. A prompt in raw mode is
 * guessed from the screen, and the guess is undone if the program then shows the text, as an editor does on a line that
 * says "password:". Whatever the prompt says, text that is shown as `*` is a secret, and so is an unechoed answer.
 */

import { StringDecoder } from "node:string_decoder";
import { type Meaning, readToken } from "../../input/decode-token.ts";
import { formatKey } from "../../input/keys.ts";
import { INITIAL_MODES } from "../../input/modes.ts";
import type { RecordingEvent } from "../../recording/events.ts";
import type { InputContext } from "../observer.ts";
import { SecretGuess, type TypedInput } from "./guess.ts";
import { isShownAsMasks, squeeze } from "./key-answer.ts";
import { MissedSecrets } from "./missed-secrets.ts";
import { asksForSecret, possiblePrompt } from "./secret-prompt.ts";
import { TypedSecrets } from "./typed-secrets.ts";

const ENDING_KEYS = ["enter", "ctrl-j", "ctrl-m", "ctrl-c", "ctrl-d"];
/** Keys that move out of a password field, and are not part of the password. */
const LEAVING_KEYS = ["escape", "tab", "shift-tab"];
const TYPED_TAIL_LENGTH = 3;

/** `asks`: the program seems to want a secret. `hasLeft`: the prompt at which the current secret began is gone. */
type PromptState = { asks: boolean; prompt: string; canonical: boolean; hasLeft: boolean };

const NO_PROMPT: PromptState = { asks: false, prompt: "", canonical: false, hasLeft: false };

export class SecretFilter {
  readonly #secrets: TypedSecrets;
  readonly #missed = new MissedSecrets((secret) => this.#secrets.remember(secret));
  /** Joins a character that has come in two reads. */
  readonly #parts = new StringDecoder();
  /** The prompt of the secret that is being typed, if any. It is empty for a classic prompt. */
  #prompt: string | undefined;
  #guess: SecretGuess | undefined;
  /** The last characters typed visibly on this line, so that the user's own text is not taken for a prompt. */
  #typed = "";
  /** True from a secret's first key until the next visible key, because a key-release report names its key. */
  #hidesReleases = false;
  #followsSecret = false;

  constructor(emit: (event: RecordingEvent) => void) {
    this.#secrets = new TypedSecrets(emit);
  }

  /** Takes every event but typed input. */
  pass(event: RecordingEvent): void {
    this.#missed.pass(event);
    if (this.#guess?.isOverdue(event.timeMs)) this.#decide();
    if (this.#guess) this.#guess.add(event);
    else this.#secrets.pass(event);
  }

  /** Call this before the input is written to the program. */
  input(event: TypedInput["event"], context: InputContext): void {
    const input = event.bytes.toString("latin1");
    // Under `record`, asking for the modes or the screen costs emulation.
    const tokenContext = { modes: input.includes("\x1b") ? context.modes() : INITIAL_MODES, awaitsCursorReport: false };
    const tokens: TypedInput["tokens"] = [];
    for (let at = 0; at < input.length; ) {
      const { meaning, length } = readToken(input, at, tokenContext, true);
      const bytes = event.bytes.subarray(at, at + length);
      const isPart = meaning.kind === "bytes" && (bytes[0] ?? 0) >= 0x80;
      tokens.push({ meaning: isPart ? { kind: "text", text: this.#parts.write(bytes) } : meaning, bytes });
      at += length;
    }
    if (tokens.every(({ meaning }) => meaning.kind === "reply")) this.pass({ ...event, source: "reply" });
    else this.#filter({ event, tokens }, context);
  }

  /** Emits every event that is held back. */
  settle(): void {
    this.#decide();
    this.#secrets.flush();
  }

  /** Settles, and gives every secret so far. Events that were emitted earlier may hold them: see hindsight.ts. */
  finish(): string[] {
    this.settle();
    this.#missed.finish();
    return [...this.#secrets.known];
  }

  #filter(input: TypedInput, context: InputContext): void {
    const { echo, canonical } = context.lineSettings();
    const before = echo || canonical ? undefined : context.frame();
    this.#missed.input(input, before, echo && canonical);
    if (this.#guess?.takes(input, !echo && !canonical)) {
      this.#guess.addInput({ input, events: this.#split(input, NO_PROMPT).events });
      return;
    }
    this.#decide();
    const prompt = before ? possiblePrompt(before) : (this.#prompt ?? "");
    const isOwnText = this.#typed !== "" && squeeze(prompt).endsWith(this.#typed);
    const asks = before ? !isOwnText && asksForSecret(before, prompt, this.#followsSecret) : !echo;
    // Some prompts end with no Enter. What follows stays hidden until it is echoed.
    const hasLeft = this.#prompt !== undefined && (this.#prompt === "" || !prompt.startsWith(this.#prompt));
    if (echo || (hasLeft && asks && !canonical)) this.#prompt = undefined;

    const isUnasked = !asks && this.#prompt === undefined;
    const { events, guessed } = this.#split(input, { asks, prompt, canonical, hasLeft });
    const [text] = isUnasked
      ? input.tokens.flatMap(({ meaning }) => ("text" in meaning ? meaning.text : []))
      : [guessed];
    if (text === undefined || !before) for (const event of events) this.#secrets.pass(event);
    else
      this.#guess = new SecretGuess({ input, events }, { text, before }, !isUnasked, context.frame, () =>
        this.#decide(),
      );
  }

  #decide(): void {
    const guess = this.#guess;
    if (!guess) return;
    this.#guess = undefined;
    const revise = guess.wasWrong() ? this.#undoGuess(guess) : undefined;
    for (const { input, events } of guess.held) {
      for (const event of input && revise ? revise(input) : events) this.#secrets.pass(event);
    }
  }

  /** Undoes a wrong guess. Returns a function that gives the correct events for each of its inputs. */
  #undoGuess({ hides, typing, frame }: SecretGuess): (input: TypedInput) => RecordingEvent[] {
    if (!hides) {
      const field = isShownAsMasks(typing, frame()) ? frame() : typing.before;
      const prompt = possiblePrompt(field).replace(/[^\p{L}\p{N}]+$/u, "");
      return (input) => this.#split(input, { ...NO_PROMPT, asks: true, prompt }).events;
    }
    this.#prompt = undefined;
    this.#hidesReleases = false;
    this.#secrets.forget(typing.text);
    this.#typed = squeeze(typing.text).slice(-TYPED_TAIL_LENGTH);
    return ({ event }) => [event];
  }

  /** Splits input into secrets and the rest. `guessed` is the first text that was hidden only because of the screen. */
  #split({ event: { timeMs, source }, tokens }: TypedInput, { asks, prompt, canonical, hasLeft }: PromptState) {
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

  /** Whether a token is part of a secret. It also updates the state of the line that is being typed. */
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
