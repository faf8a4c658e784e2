/** A recording that stays in memory until someone asks for it, so that a test that passes writes nothing. */

import { type ExitStatus, shellStatus } from "../../pty/exit-status.ts";
import type { EventBody, RecordingEvent, RecordingHeader } from "../../recording/events.ts";
import type { Size } from "../../screen/frame.ts";
import type { HeldRecording } from "../contract.ts";
import type { InputContext, InputWriter, Recorder } from "../observer.ts";
import { withoutSecrets } from "../secrets/hindsight.ts";
import { SecretFilter } from "../secrets/secret-filter.ts";
import { StepMarkers } from "./step-markers.ts";

/** Past this size, the older half of the events is dropped. */
const MAX_KEPT_BYTES = 32 * 1024 * 1024;
/** About what an event takes in memory, apart from its bytes. */
const EVENT_BYTES = 200;

const sizeOf = (event: RecordingEvent) => EVENT_BYTES + ("bytes" in event ? event.bytes.length : 0);

export class KeptRecording implements Recorder {
  readonly markers = new StepMarkers(() => this.#now());
  readonly #header: RecordingHeader;
  readonly #startedAt = performance.now();
  readonly #filter = new SecretFilter((event) => this.#keep(event));
  readonly #events: RecordingEvent[] = [];
  #keptBytes = 0;
  /** The time of the last event that was dropped, if any was. */
  #droppedUntilMs: number | undefined;

  constructor(header: RecordingHeader) {
    this.#header = { ...header, startedAt: new Date().toISOString(), replaceable: true };
  }

  output(bytes: Uint8Array): void {
    // It is copied, because the PTY reuses its buffer.
    this.#add({ kind: "output", bytes: Buffer.from(bytes) });
  }

  input(bytes: Uint8Array, from: InputWriter, context: InputContext): void {
    const source = from === "person" ? "attached" : from;
    const event = { timeMs: this.#now(), kind: "input", source, bytes: Buffer.from(bytes) } as const;
    if (source === "step") this.markers.sent(event);
    if (source === "reply") this.#filter.pass(event);
    else this.#filter.input(event, context);
  }

  secret(): void {
    this.#add({ kind: "secret", source: "step" });
  }

  resize({ cols, rows }: Size): void {
    this.#add({ kind: "resize", cols, rows });
  }

  /** A `mark:` step gets its marker as every step does. */
  marker(): void {}

  exit(status: ExitStatus, stopped: boolean): void {
    this.#filter.settle();
    const signal = status.signal ?? undefined;
    this.#add({ kind: "exit", status: shellStatus(status), signal, stopped: stopped || undefined });
  }

  /** Nothing is written, so nothing can fail. */
  reportFailure(): void {}

  /** All that has happened so far. */
  read(): HeldRecording {
    const secrets = this.#filter.finish();
    const startMs = this.#droppedUntilMs;
    const markers = this.markers.read().filter(({ timeMs }) => timeMs >= (startMs ?? 0));
    if (startMs !== undefined) markers.unshift({ timeMs: startMs, kind: "marker", name: "earlier output is left out" });
    const events = [...markers, ...this.#events].sort((a, b) => a.timeMs - b.timeMs);
    return { header: this.#header, events: [...(withoutSecrets(() => events, secrets) ?? events)] };
  }

  #now(): number {
    return performance.now() - this.#startedAt;
  }

  #add(body: EventBody): void {
    this.#filter.pass(Object.assign(body, { timeMs: this.#now() }));
  }

  #keep(event: RecordingEvent): void {
    if (event.kind === "input" && event.source === "step") this.markers.recorded(event);
    this.#events.push(event);
    this.#keptBytes += sizeOf(event);
    if (this.#keptBytes > MAX_KEPT_BYTES) this.#dropOlderHalf();
  }

  #dropOlderHalf(): void {
    let count = 0;
    for (const event of this.#events) {
      if (this.#keptBytes <= MAX_KEPT_BYTES / 2) break;
      if (event.kind === "resize") Object.assign(this.#header, { cols: event.cols, rows: event.rows });
      this.#keptBytes -= sizeOf(event);
      this.#droppedUntilMs = event.timeMs;
      count++;
    }
    this.#events.splice(0, count);
  }
}
