/** Lists a recording's header and events, as pieces of text that stream. */

import { type Recording, secretVariable } from "./events.ts";

export const DUMP_FORMATS = ["text", "json", "yaml"] as const;

interface DumpOptions {
  format: (typeof DUMP_FORMATS)[number];
  /** The most bytes shown of one event. */
  payloadLimit?: number;
  hex: boolean;
}

/** JSON that is also YAML. The control characters that JSON allows are escaped too, so that none acts on a terminal. */
function quote(value: unknown): string {
  const unicodeEscape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/g, unicodeEscape);
}

type DumpedEvent = { timeMs: number; kind: string; [field: string]: unknown };

function* descriptions(recording: Recording, { payloadLimit, hex }: DumpOptions): Generator<DumpedEvent> {
  let secrets = 0;
  for (const event of recording.events({ borrow: true })) {
    if (event.kind === "secret") yield { ...event, variable: secretVariable(++secrets) };
    else if ("bytes" in event) {
      const { bytes, ...rest } = event;
      const shown = bytes.subarray(0, payloadLimit);
      const description: DumpedEvent = Object.assign(rest, { length: bytes.length, text: shown.toString() });
      if (hex) description.hex = shown.toString("hex");
      if (shown.length < bytes.length) description.truncated = true;
      yield description;
    } else yield { ...event };
  }
}

function details(event: DumpedEvent): string {
  if (event.kind === "resize") return `${event.cols}x${event.rows}`;
  if (event.kind === "marker") return quote(event.name);
  if (event.kind === "exit")
    return `${event.status}${event.signal ? ` ${quote(event.signal)}` : ""}${event.stopped ? " stopped by trec" : ""}`;
  const source = event.source ? `${event.source} ` : "";
  if (event.kind === "secret") return `${source}${event.variable}`;
  const more = event.truncated ? "…" : "";
  return `${source}${event.length} B ${quote(event.text)}${more}${event.hex ? ` ${event.hex}${more}` : ""}`;
}

function fieldLines(fields: object): string[] {
  return Object.entries(fields).map(([name, value]) => `${name}: ${quote(value)}`);
}

export function* dumpRecording(recording: Recording, options: DumpOptions): Generator<string> {
  const { format, header } = recording;
  const events = descriptions(recording, options);
  if (options.format === "text") {
    yield `${fieldLines({ format, ...header }).join("\n")}\n\n`;
    for (const event of events) {
      yield `${(event.timeMs / 1000).toFixed(6).padStart(12)} ${event.kind.padEnd(6)} ${details(event)}\n`;
    }
  } else if (options.format === "yaml") {
    yield `format: ${format}\nheader:\n  ${fieldLines(header).join("\n  ")}\nevents:`;
    let isEmpty = true;
    for (const event of events) {
      yield `\n  - ${fieldLines(event).join("\n    ")}`;
      isEmpty = false;
    }
    yield isEmpty ? " []\n" : "\n";
  } else {
    yield `{"format":"${format}","header":${quote(header)},"events":[`;
    let separator = "\n";
    for (const event of events) {
      yield separator + quote(event);
      separator = ",\n";
    }
    yield "\n]}\n";
  }
}
