/** Takes secrets out of events that were recorded before they were known to be secrets. */

import { PASTE_START, readToken } from "../../input/decode-token.ts";
import { formatKey } from "../../input/keys.ts";
import { INITIAL_MODES } from "../../input/modes.ts";
import type { RecordingEvent } from "../../recording/events.ts";
import { cellWidth } from "../../terminal/widths.ts";
import { EchoMask } from "./echo-mask.ts";

/** Bytes to take out, counted from the start of all input or of all output. In output, `stars` take their place. */
interface Erasure {
  from: number;
  to: number;
  stars?: number;
}

type Events = () => Iterable<RecordingEvent>;

const isTyped = (event: RecordingEvent) => event.kind === "input" && event.source !== "reply";

function echoCuts(events: Events, secrets: readonly string[]): Erasure[] {
  const codes = new Map<number, number>();
  const mask = new EchoMask(() => {});
  mask.onMask = (offset, code) => codes.set(offset, code);
  for (const secret of secrets) mask.addWhole(secret);
  for (const event of events()) if (event.kind === "output") mask.write(event.bytes);
  mask.flush();
  return [...codes]
    .sort(([a], [b]) => a - b)
    .map(([from, code]) => ({
      from,
      to: from + Buffer.byteLength(String.fromCodePoint(code)),
      stars: cellWidth(code),
    }));
}

/** Each cut reaches from a secret's first key to its last, with any corrections between them. */
function typedCuts(events: Events, secrets: readonly string[]): Erasure[] {
  const cuts: Erasure[] = [];
  /** The line being typed, and the bytes that each of its UTF-16 units came from. */
  let line = "";
  let places: Erasure[] = [];
  const endLine = () => {
    for (const secret of secrets)
      for (let at = line.indexOf(secret); at >= 0; at = line.indexOf(secret, at + secret.length))
        cuts.push({ from: (places[at] as Erasure).from, to: (places[at + secret.length - 1] as Erasure).to });
    [line, places] = ["", []];
  };
  let offset = 0;
  for (const event of events()) {
    if (event.kind !== "input" || !isTyped(event)) continue;
    const input = event.bytes.toString("latin1");
    for (let at = 0; at < input.length; ) {
      const { meaning, length } = readToken(input, at, { modes: INITIAL_MODES, awaitsCursorReport: false }, true);
      const token = { from: offset + at, to: offset + at + length };
      const key = meaning.kind === "key" ? formatKey(meaning) : "";
      if ("text" in meaning && meaning.text !== undefined) {
        const isPaste = meaning.kind === "paste";
        const isWhole = isPaste ? secrets.includes(meaning.text) : input[at] === "\x1b";
        let from = token.from + (isPaste ? PASTE_START.length : 0);
        for (const character of meaning.text) {
          const place = isWhole ? token : { from, to: from + Buffer.byteLength(character) };
          places.push(...Array<Erasure>(character.length).fill(place));
          from = place.to;
        }
        line += meaning.text;
      } else if (key === "backspace") {
        line = line.replace(/.$/su, "");
        places.length = line.length;
      } else if (key === "enter" || key === "ctrl-j") endLine();
      // The report of a key's release names that key.
      else if (meaning.kind === "release" && line !== "") (places.at(-1) as Erasure).to = token.to;
      at += length;
    }
    offset += input.length;
  }
  endLine();
  return cuts.sort((a, b) => a.from - b.from || b.to - a.to);
}

/** Returns a function that takes a stream's chunks in order, and gives the bytes that stay and the cuts that begin. */
function cutter(cuts: readonly Erasure[]) {
  let [offset, next, cutUntil] = [0, 0, 0];
  return (bytes: Buffer): (Buffer | Erasure)[] => {
    const [start, end] = [offset, offset + bytes.length];
    const parts: (Buffer | Erasure)[] = [];
    const keepUntil = (to: number) => {
      const from = Math.max(start, cutUntil);
      if (to > from) parts.push(bytes.subarray(from - start, to - start));
    };
    for (let cut = cuts[next]; cut && cut.from < end; cut = cuts[++next]) {
      keepUntil(cut.from);
      if (cut.from >= cutUntil) parts.push(cut);
      cutUntil = Math.max(cutUntil, cut.to);
    }
    keepUntil(end);
    offset = end;
    return parts;
  };
}

/**
 * The events with a `secret` event wherever one of `secrets` was typed, and `*` wherever it was shown. Undefined if they
 * hold none. `events` is called once for each pass.
 */
export function withoutSecrets(events: Events, secrets: readonly string[]): Iterable<RecordingEvent> | undefined {
  if (secrets.length === 0) return undefined;
  const [typed, echoed] = [typedCuts(events, secrets), echoCuts(events, secrets)];
  if (typed.length + echoed.length === 0) return undefined;
  const [cutInput, cutOutput] = [cutter(typed), cutter(echoed)];
  function* cleaned(): Generator<RecordingEvent> {
    for (const event of events()) {
      if (event.kind === "output") {
        const parts = cutOutput(event.bytes).map((part) =>
          "from" in part ? Buffer.alloc(part.stars ?? 0, "*") : part,
        );
        yield { ...event, bytes: Buffer.concat(parts) };
      } else if (event.kind === "input" && isTyped(event)) {
        const { timeMs, source } = event;
        for (const part of cutInput(event.bytes))
          yield "from" in part ? { timeMs, kind: "secret", source } : { ...event, bytes: part };
      } else if (event.kind === "marker") {
        yield { ...event, name: secrets.reduce((name, secret) => name.replaceAll(secret, "***"), event.name) };
      } else yield event;
    }
  }
  return cleaned();
}
