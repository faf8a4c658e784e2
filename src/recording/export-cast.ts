/** Exports a recording as an asciicast file. */

import { setImmediate } from "node:timers/promises";
import { shellWord } from "../base/shell-word.ts";
import { keepMemoryFlat } from "../base/v8-tuning.ts";
import { writeChunks } from "../files/write.ts";
import { Redactor } from "../redact/redactor.ts";
import { inBatches } from "./batches.ts";
import { castLines } from "./cast-writer.ts";
import type { Recording, RecordingEvent, RecordingHeader } from "./events.ts";
import { OpeningScreen } from "./opening-screen.ts";
import { type Retiming, retime } from "./retime.ts";

const EVENTS_A_BREATH = 100;

/** As a shell would read it. Undefined when it holds a secret, or names the recorder's folder, user or host. */
function publicCommand({ command, shell, cwd, home, user, host }: RecordingHeader): string | undefined {
  if (shell || !command) return undefined;
  const [program, flag, script] = command;
  const line =
    program === "/bin/sh" && flag === "-c" && command.length === 3 ? `${script}` : command.map(shellWord).join(" ");
  const isPrivate = [cwd, home, user, host].some((name) => name && name !== "/" && command.join(" ").includes(name));
  return isPrivate || new Redactor().find(line).length > 0 ? undefined : line;
}

export async function withoutStart(recording: Recording, fromMs: number, signal: AbortSignal) {
  const opening = new OpeningScreen(recording.header);
  let count = 0;
  let lastMs = 0;
  for (const event of recording.events({ borrow: true })) {
    lastMs = event.timeMs;
    if (lastMs >= fromMs) break;
    opening.add(event);
    if (++count % EVENTS_A_BREATH === 0) await setImmediate(undefined, { signal });
  }
  const { size, bytes } = opening.finish();
  function* events(): Generator<RecordingEvent> {
    // A recording that ends before the cut still does, so that it is refused.
    yield { timeMs: Math.min(fromMs, lastMs), kind: "output", bytes };
    for (const event of recording.events()) if (event.timeMs >= fromMs) yield event;
  }
  return { header: { ...recording.header, ...size }, events: events() };
}

/** Leaves the whole file or none. Nothing from before `fromMs` is in it but the screen of that moment. */
export async function exportCast(
  { recording, retiming, signal }: { recording: Recording; retiming: Retiming; signal: AbortSignal },
  path: string,
  version: 2 | 3,
): Promise<void> {
  keepMemoryFlat();
  const { fromMs } = retiming;
  const { header, events } = fromMs
    ? await withoutStart(recording, fromMs, signal)
    : { header: recording.header, events: recording.events() };
  const lines = castLines(header, retime(events, retiming), { version, command: publicCommand(header) });
  await writeChunks(path, inBatches(lines), { mode: 0o600, signal });
}
