/** Writes asciicast v2 or v3, to be handed to other people. */

import { shellWord } from "../base/shell-word.ts";
import { keepMemoryFlat } from "../base/v8-tuning.ts";
import { writeChunks } from "../files/write.ts";
import { Redactor } from "../redact/redactor.ts";
import { inBatches } from "./batches.ts";
import { SECRET_EVENT } from "./cast-reader.ts";
import { withoutStart } from "./cuts.ts";
import { endsItself, type Recording, type RecordingEvent, type RecordingHeader, toMicroseconds } from "./events.ts";
import { type Retiming, retime } from "./retime.ts";

/** Output events with the same time are joined, up to this length. */
const MAX_JOINED_LENGTH = 64 * 1024;

type CastEvent = [timeUs: number, code: string, data: string];

function castHeader(header: RecordingHeader, version: 2 | 3, command: string | undefined): object {
  const { cols, rows, term, theme, title, clean, profile, startedAt = "" } = header;
  // What a new run needs, and asciicast has no field for.
  const trec = clean || profile ? { clean, profile } : undefined;
  const common = { timestamp: Math.floor(Date.parse(startedAt) / 1000) || undefined, command, title, trec };
  if (version === 3) return { version, term: { cols, rows, type: term, theme }, ...common };
  return { version, width: cols, height: rows, ...common, env: { TERM: term }, theme };
}

/** A character split over two events goes in the second. Bytes that are not UTF-8 become U+FFFD, as JSON needs. */
function* castEvents(events: Iterable<RecordingEvent>): Generator<CastEvent> {
  const newDecoder = () => new TextDecoder("utf-8", { ignoreBOM: true });
  const decoders = { output: newDecoder(), input: newDecoder() };
  let timeUs = 0;
  for (const event of events) {
    timeUs = toMicroseconds(event.timeMs);
    if (event.kind === "input" && event.source === "reply") continue;
    if ("bytes" in event) {
      const text = decoders[event.kind].decode(event.bytes, { stream: true });
      if (text !== "" || event.bytes.length === 0) yield [timeUs, event.kind === "output" ? "o" : "i", text];
    } else if (event.kind === "secret") yield [timeUs, ...SECRET_EVENT];
    else if (event.kind === "resize") yield [timeUs, "r", `${event.cols}x${event.rows}`];
    else if (event.kind === "marker") yield [timeUs, "m", event.name];
    // A cast cannot say that the program was stopped, so a status would be expected of a new run. Only the time is kept.
    else yield endsItself(event) ? [timeUs, "x", `${event.status}`] : [timeUs, "o", ""];
  }
  const rest = decoders.output.decode();
  if (rest !== "") yield [timeUs, "o", rest];
}

function* joinOutput(events: Iterable<CastEvent>): Generator<CastEvent> {
  let held: CastEvent | undefined;
  for (const event of events) {
    const joins = held?.[0] === event[0] && held[1] === "o" && event[1] === "o";
    if (held && joins && held[2].length < MAX_JOINED_LENGTH) held[2] += event[2];
    else {
      if (held) yield held;
      held = event;
    }
  }
  if (held) yield held;
}

/** The lines of the file. Nothing in the header says where or as whom the program ran. */
export function* castLines(
  header: RecordingHeader,
  events: Iterable<RecordingEvent>,
  { version, command }: { version: 2 | 3; command?: string },
): Generator<string> {
  yield `${JSON.stringify(castHeader(header, version, command))}\n`;
  let originUs = 0;
  for (const [timeUs, code, data] of joinOutput(castEvents(events))) {
    yield `[${(timeUs - originUs) / 1e6}, "${code}", ${JSON.stringify(data)}]\n`;
    if (version === 3) originUs = timeUs;
  }
}

/** The command as a shell line. Undefined when it holds a secret, or names the recorder's folder, user or host. */
function publicCommand({ command, shell, cwd, home, user, host }: RecordingHeader): string | undefined {
  if (shell || !command) return undefined;
  const [program, flag, script] = command;
  const line =
    program === "/bin/sh" && flag === "-c" && command.length === 3 ? `${script}` : command.map(shellWord).join(" ");
  const isPrivate = [cwd, home, user, host].some((name) => name && name !== "/" && command.join(" ").includes(name));
  return isPrivate || new Redactor().find(line).length > 0 ? undefined : line;
}

/** Writes the whole file or none. */
export async function exportCast(
  { recording, retiming, signal }: { recording: Recording; retiming: Retiming; signal: AbortSignal },
  path: string,
  version: 2 | 3,
): Promise<void> {
  keepMemoryFlat();
  const { header, events } = await withoutStart(recording, retiming.fromMs ?? 0, signal);
  const lines = castLines(header, retime(events(), retiming), { version, command: publicCommand(header) });
  await writeChunks(path, inBatches(lines), { mode: 0o600, signal });
}
