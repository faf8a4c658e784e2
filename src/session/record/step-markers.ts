/**
 * The markers of a kept recording: one for each step, wait and assertion. A step's marker shows what it typed only if
 * the recording has all of that input, so the recorder's rules for passwords cover markers too. Names are settled when
 * they are read, because the recorder may decide late, and an earlier marker may quote a later password.
 */

import { formatStep, type Step } from "../../input/steps.ts";
import type { RecordingEvent } from "../../recording/events.ts";
import { describeRegion } from "../../screen/region.ts";
import type { WaitRequest } from "../contract.ts";
import { describePatterns, patternsOf } from "../waits/pattern.ts";

interface StepMarker {
  timeMs: number;
  name: string;
  /** What the marker is called if its name may give a secret away. */
  kind: string;
  hasFailed?: boolean;
  /** For a step that types: its text, how many bytes it sent, and how many of those were recorded. */
  input?: { text: string; sent: number; recorded: number };
}

type InputEvent = RecordingEvent & { kind: "input" };

const MAX_NAME_LENGTH = 160;
/** Past this many, the older half is dropped. */
const MAX_MARKERS = 20_000;
const WAITS = /^(wait|see|sleep)$/;

/** Drops all but letters and digits, so that quoting or escaping a secret does not disguise it. */
const comparable = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

function shortened(name: string): string {
  return name.length > MAX_NAME_LENGTH ? `${[...name.slice(0, MAX_NAME_LENGTH)].slice(0, -1).join("")}…` : name;
}

function typedText(step: Step): string | undefined {
  if (step.kind === "text" || step.kind === "paste") return step.text;
  if (step.kind === "bytes") return Buffer.from(step.bytes).toString();
  if (step.kind === "key") return [...step.key].length === 1 && !step.ctrl ? step.key : "";
  return undefined;
}

export function describeWait(request: WaitRequest): string {
  const texts = describePatterns(patternsOf(request));
  const states = Object.entries(request).filter(([name, value]) => value === true && name !== "regex");
  return ["wait", texts, ...states.map(([name]) => name), describeRegion(request)].filter(Boolean).join(" ");
}

export class StepMarkers {
  readonly #now: () => number;
  readonly #markers: StepMarker[] = [];
  /** The values of `secret:` steps. */
  readonly #secrets = new Set<string>();
  /** The input of the step that is typing now. */
  #typing: StepMarker["input"];
  /** Which step each write came from, by its time, which the recorder leaves as it is. */
  readonly #writers = new Map<number, NonNullable<StepMarker["input"]>>();

  constructor(now: () => number) {
    this.#now = now;
  }

  /** Runs a step. Its marker stands at its start, or for a step that waits, at its end. */
  async step(step: Step, secrets: Record<string, string>, run: () => unknown, givenName?: string): Promise<unknown> {
    for (const secret of Object.values(secrets)) this.#secrets.add(secret);
    const name = givenName ?? (step.kind === "mark" ? step.name : formatStep(step));
    if (WAITS.test(step.kind))
      return this.wait(
        () => name,
        async () => run(),
      );
    const text = typedText(step);
    const input = text === undefined ? undefined : { text, sent: 0, recorded: 0 };
    const marker: StepMarker = { timeMs: this.#now(), name, kind: givenName?.split(" ")[0] ?? step.kind, input };
    this.#add(marker);
    if (input) this.#typing = input;
    try {
      return await run();
    } catch (error) {
      marker.hasFailed = true;
      throw error;
    } finally {
      if (input) this.#typing = undefined;
    }
  }

  /** Runs a wait or an assertion. Its marker stands at its end, on the screen that decided it. */
  async wait<T>(describe: () => string, run: () => Promise<T>): Promise<T> {
    const name = describe();
    let hasFailed = true;
    try {
      const result = await run();
      hasFailed = false;
      return result;
    } finally {
      this.#add({ timeMs: this.#now(), name, kind: name.split(/[ :]/, 1).join(), hasFailed });
    }
  }

  /** Takes what a step writes to the program. */
  sent({ timeMs, bytes }: InputEvent): void {
    if (!this.#typing) return;
    this.#typing.sent += bytes.length;
    this.#writers.set(timeMs, this.#typing);
  }

  /** Takes the part of that which the recorder did not hide. */
  recorded({ timeMs, bytes }: InputEvent): void {
    const input = this.#writers.get(timeMs);
    if (input) input.recorded += bytes.length;
  }

  read(): RecordingEvent[] {
    const secrets = [...this.#secrets, ...this.#passwords()].map((secret) => comparable(secret) || secret.trim());
    const quotesSecret = (name: string) => {
      const plain = comparable(name);
      return secrets.some((secret) => secret !== "" && (plain.includes(secret) || name.includes(secret)));
    };
    return this.#markers.map(({ timeMs, name, kind, hasFailed, input }) => {
      // A step that could not be sent was never judged by the recorder.
      const isHidden = input && (input.recorded < input.sent || (hasFailed && input.text !== ""));
      const isKeyName = kind === "key" && input?.text === "";
      const shown =
        isHidden || (!isKeyName && quotesSecret(`${name} ${input?.text ?? ""}`)) ? `${kind} (hidden)` : name;
      return { timeMs, kind: "marker", name: (hasFailed ? "failed: " : "") + shortened(shown) };
    });
  }

  /** The lines that were typed by steps whose input the recorder hid. One may span several steps. */
  #passwords(): string[] {
    const inputs = this.#markers.flatMap(({ input }) => input ?? []);
    const hidden = inputs.map(({ text, sent, recorded }) => (recorded < sent ? text : "\n"));
    return hidden
      .join("")
      .split(/[\r\n\t]/)
      .filter(Boolean);
  }

  #add(marker: StepMarker): void {
    if (this.#markers.push(marker) <= MAX_MARKERS) return;
    for (const password of this.#passwords()) this.#secrets.add(password);
    this.#markers.splice(0, MAX_MARKERS / 2);
    const keptFromMs = this.#markers[0]?.timeMs ?? 0;
    for (const timeMs of this.#writers.keys()) if (timeMs < keptFromMs) this.#writers.delete(timeMs);
  }
}
