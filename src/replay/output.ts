/** Prints a recording's output at its recorded times. It starts no program. */

import type { Recording } from "../recording/events.ts";
import { type Pace, retime } from "../recording/retime.ts";
import { ReplayClock } from "./clock.ts";

export async function replayOutput(
  recording: Recording,
  pace: Pace,
  show: (output: Buffer) => void,
  signal: AbortSignal,
) {
  const clock = new ReplayClock(signal);
  const idleLimitMs = pace.idleLimitMs ?? recording.header.idleLimitMs;
  for (const event of retime(recording.events({ borrow: true }), { ...pace, idleLimitMs })) {
    const wait = clock.until(event.timeMs);
    if (wait) await wait;
    if (event.kind === "output") show(event.bytes);
  }
}
