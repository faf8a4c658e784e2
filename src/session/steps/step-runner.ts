/** Performs steps on a program, each encoded for the modes in force at the moment it is sent. */

import { encodeKey, encodePaste, encodeText } from "../../input/encode-key.ts";
import { encodeMouse, type MouseButton } from "../../input/encode-mouse.ts";
import type { InputModes } from "../../input/modes.ts";
import { mouseEvents } from "../../input/mouse-steps.ts";
import { formatStep, type MouseStep, type Step } from "../../input/steps.ts";
import type { RegionQuery } from "../../screen/region.ts";
import type { HostedProgram } from "../program/hosted-program.ts";
import { failure } from "../waits/failures.ts";
import { findNow } from "../waits/look.ts";
import { sleep, waitFor } from "../waits/waits.ts";
import { InputSpacing } from "./input-spacing.ts";

/** A program often draws first and turns the mouse on just after. */
const MOUSE_WAIT_MS = 1000;

const MAX_LINE_BYTES = process.platform === "darwin" ? 1023 : 4095;

interface StepOptions {
  secrets: Record<string, string>;
  paceMs: number;
  timeoutMs: number;
  /** Where the steps that look for text look. */
  region: RegionQuery;
  /** Which match `click-text` takes. Without it there must be only one. */
  nth?: number;
  signal?: AbortSignal;
}

type Encoder = (modes: InputModes) => string | Uint8Array;

export const graphemes = (text: string) => Array.from(new Intl.Segmenter().segment(text), (s) => s.segment);

/** Undefined for a step that types no text. A secret is masked on the screen, so there is no text to look for. */
function textTypedBy(step: Step): string | undefined {
  if (step.kind === "text" || step.kind === "paste") return step.text;
  if (step.kind === "secret") return "";
  if (step.kind !== "key" || step.key.length > 1 || step.ctrl || step.alt) return undefined;
  return step.shift ? step.key.toUpperCase() : step.key;
}

export class StepRunner {
  readonly #program: HostedProgram;
  readonly #spacing: InputSpacing;
  #heldButton: MouseButton | undefined;
  #lineLength = 0;

  constructor(program: HostedProgram) {
    this.#program = program;
    this.#spacing = new InputSpacing(program);
  }

  /** Await the result: it may be a promise that settles when the step is done. */
  perform(step: Step, how: StepOptions): unknown {
    const program = this.#program;
    switch (step.kind) {
      case "wait":
      case "see": {
        const request = { text: step.text, visible: step.kind === "see", ...how.region, timeoutMs: how.timeoutMs };
        return waitFor(program, request, how.signal);
      }
      case "sleep":
        return sleep(program, step.ms, how.signal);
      case "mark":
        return program.exit ?? program.recorder?.marker(step.name);
      case "resize":
        this.#requireRunning(step);
        return program.resize({ cols: step.cols, rows: step.rows });
      case "key":
        return this.#send(step, [(modes) => encodeKey(step, modes)], how);
      case "text": {
        const pieces = how.paceMs > 0 ? graphemes(step.text) : this.#spacing.pieces(step.text);
        const parts = pieces.map((piece) => (modes: InputModes) => encodeText(piece, modes));
        return this.#send(step, parts, how);
      }
      case "secret":
        return this.#send(step, [(modes) => encodeText(how.secrets[step.name] ?? "", modes)], how);
      case "paste":
        return this.#send(step, [(modes) => encodePaste(step.text, modes)], how);
      case "bytes":
        return this.#send(step, [() => step.bytes], how);
      case "click-text":
        return this.#clickText(step.text, how);
      default:
        return this.#mouse(step, how);
    }
  }

  async #send(step: Step, parts: Encoder[], how: StepOptions): Promise<void> {
    const program = this.#program;
    const isEnter = step.kind === "key" && step.key === "enter";
    const text = textTypedBy(step);
    const isText = text !== undefined;
    for (const [index, encode] of parts.entries()) {
      const isMoreText = isText && index > 0;
      await this.#spacing.before(isEnter ? "enter" : isMoreText ? "more-text" : "other", how.timeoutMs, how.signal);
      // A program may exit on a mouse press, and then needs no release.
      if (index > 0 && program.exit && !isText) return;
      this.#requireRunning(step);
      const encoded = encode(program.terminal.modes);
      const bytes = typeof encoded === "string" ? Buffer.from(encoded) : encoded;
      this.#checkLineLength(bytes);
      if (index === 0) program.beginInput();
      if (bytes.length === 0) continue;
      if (step.kind === "secret") program.writeSecret(how.secrets[step.name] ?? "", bytes);
      else program.write(bytes, "step");
      this.#spacing.sent(bytes, text, index === 0);
      if (program.pty.pendingInput > 0) await this.#deliver(how);
      if (how.paceMs > 0 && (isText || index === parts.length - 1)) await sleep(program, how.paceMs, how.signal);
    }
  }

  /** In canonical mode the kernel silently drops the end of a long line, so such a line is refused. */
  #checkLineLength(bytes: Uint8Array): void {
    let [length, longest] = [this.#lineLength, 0];
    for (const byte of bytes) {
      length = byte < 0x20 && byte !== 0x09 ? 0 : length + 1;
      longest = Math.max(longest, length);
    }
    const isTooLong = longest > MAX_LINE_BYTES;
    if (isTooLong && this.#program.pty.lineSettings.canonical) {
      const message = `The program reads whole lines, and a terminal holds at most ${MAX_LINE_BYTES} bytes of one.`;
      throw failure(this.#program, "line_too_long", message, "Send shorter lines, or pass the text in a file.");
    }
    this.#lineLength = isTooLong ? 0 : length;
  }

  /** Waits until all pending input is written. Fails if the program stops reading. */
  async #deliver({ timeoutMs, signal }: StepOptions): Promise<void> {
    const program = this.#program;
    for (let pending = program.pty.pendingInput; pending > 0; pending = program.pty.pendingInput) {
      if (program.exit) {
        throw failure(program, "program_exited", `The program ended with ${pending} bytes of input unsent.`, "");
      }
      const progressed = () => program.pty.pendingInput < pending || program.exit !== null || undefined;
      if (await program.until(progressed, timeoutMs, signal)) continue;
      const message = `The program read no input for ${timeoutMs} ms, and ${pending} bytes are still waiting.`;
      throw failure(program, "input_stalled", message, "They will be delivered if it reads again.");
    }
  }

  async #clickText(text: string, how: StepOptions): Promise<void> {
    const program = this.#program;
    const target = { text, ...how.region, nth: how.nth };
    await waitFor(program, { ...target, visible: true, timeoutMs: how.timeoutMs }, how.signal);
    await this.#requireMouse({ kind: "click-text", text }, how);
    const { match } = await waitFor(program, { ...target, visible: true, timeoutMs: how.timeoutMs }, how.signal);
    const matches = findNow(program, target);
    if (match && matches.length <= 1) {
      return this.#mouse({ kind: "click", x: match.x + ((match.width - 1) >> 1), y: match.y, button: "left" }, how);
    }
    const places = matches.slice(0, 20).map(({ x, y }) => `${x},${y}`);
    const message = `${JSON.stringify(text)} shows ${matches.length} times, at ${places.join(" ")}.`;
    throw failure(program, "ambiguous_text", message, "Choose one with --nth or --pane, or give longer text.");
  }

  async #mouse(step: MouseStep, how: StepOptions): Promise<void> {
    await this.#requireMouse(step, how);
    const parts = mouseEvents(step, this.#heldButton).map((event) => (modes: InputModes) => encodeMouse(event, modes));
    await this.#send(step, parts, how);
    if ("button" in step) this.#heldButton = step.kind === "mouse-down" ? step.button : undefined;
  }

  async #requireMouse(step: Step, { timeoutMs, signal }: StepOptions): Promise<void> {
    const program = this.#program;
    const isOn = () => {
      this.#requireRunning(step);
      return program.terminal.modes.mouseTracking !== "none" || undefined;
    };
    if (await program.until(isOn, Math.min(MOUSE_WAIT_MS, timeoutMs), signal)) return;
    const message = `Cannot send ${formatStep(step)}: the program has not turned the mouse on.`;
    throw failure(program, "mouse_off", message, "Turn it on in the program (in vim, :set mouse=a), or use keys.");
  }

  #requireRunning(step: Step): void {
    if (!this.#program.exit) return;
    // Typed text may be a password.
    const label = step.kind === "text" || step.kind === "paste" ? `${step.kind}:…` : formatStep(step).slice(0, 60);
    throw failure(this.#program, "program_exited", `The program ended before the step ${label} could be sent.`, "");
  }
}
