/** The first stage of a plan, and all that a replay needs: each thing that was done in a recording, as a step. */

import { type Arrival, type Decoded, InputDecoder } from "../input/decode.ts";
import { CURSOR_REPORT } from "../input/decode-token.ts";
import type { Step } from "../input/steps.ts";
import { type RecordedExit, type Recording, type RecordingEvent, secretVariable } from "../recording/events.ts";
import { type Pace, pacedClock } from "../recording/retime.ts";
import type { Frame } from "../screen/frame.ts";
import { profileNamed } from "../session/record/recorded-launch.ts";
import { Terminal } from "../terminal/terminal.ts";

export interface Action {
  step: Step;
  /** When it began and ended. They differ only for what was joined from several events. */
  timeMs: number;
  endMs: number;
  /** The index of its first event in `recording.events()`. */
  eventIndex: number;
  /** The screen just before it. */
  frame: Frame;
}

/** How the recording ended. */
export interface Ending {
  timeMs: number;
  frame: Frame;
  /** Absent when the recording does not say. */
  exit?: RecordedExit;
}

export interface ActionOptions {
  /** Changes the times that are given out. Input is still decoded by its own. */
  pace?: Pace;
  /** Rows that the emulator keeps above the screen, for `observe`. */
  scrollback?: number;
  /** Sees the emulator just before each event, and once more, with no event, at the end. */
  observe?(terminal: Terminal, eventIndex: number, event?: RecordingEvent): void;
}

type Place = Arrival & Pick<Action, "eventIndex" | "frame"> & { pacedMs: number };

function toAction({ step, arrival: { pacedMs, eventIndex, frame } }: Decoded<Place>): Action {
  // A drag may leave the window, and a step may not.
  const inside =
    "x" in step ? { ...step, x: Math.min(step.x, frame.cols - 1), y: Math.min(step.y, frame.rows - 1) } : step;
  return { step: inside, timeMs: pacedMs, endMs: pacedMs, eventIndex, frame };
}

/** Streams. The output runs through the emulator, because what input means depends on the modes it set. */
export function* readActions(recording: Recording, options: ActionOptions = {}): Generator<Action, Ending> {
  const { cols, rows, profile } = recording.header;
  const decoder = new InputDecoder<Place>();
  const onReply = (reply: string) => CURSOR_REPORT.test(reply) && decoder.expectCursorReport();
  const terminal = new Terminal({
    cols,
    rows,
    scrollback: options.scrollback,
    profile: profileNamed(profile),
    onReply,
  });
  let exit: Ending["exit"];
  const clock = pacedClock(options.pace ?? {});
  let pacedMs = 0;
  let eventIndex = -1;
  let secrets = 0;

  for (const event of recording.events({ borrow: true })) {
    pacedMs = clock(event.timeMs);
    eventIndex++;
    options.observe?.(terminal, eventIndex, event);
    if (event.kind === "output") terminal.write(event.bytes);
    if (event.kind === "exit") exit = { status: event.status, signal: event.signal, stopped: event.stopped };
    if (event.kind === "output" || event.kind === "exit") continue;

    const arrival = { timeMs: event.timeMs, pacedMs, eventIndex, modes: terminal.modes, frame: terminal.frame() };
    const decoded = event.kind === "input" && event.source !== "reply" ? [] : decoder.flush();
    const add = (step: Step) => decoded.push({ step, arrival });
    if (event.kind === "secret") add({ kind: "secret", name: secretVariable(++secrets) });
    else if (event.kind === "marker") add({ kind: "mark", name: event.name || "marker" });
    else if (event.kind === "resize") {
      const size = { cols: event.cols, rows: event.rows };
      if (size.cols !== terminal.size.cols || size.rows !== terminal.size.rows) add({ kind: "resize", ...size });
      terminal.resize(size);
    } else {
      // trec writes each step and each reply whole. Only a person's terminal splits them.
      const isWhole = event.source === "step" || event.source === "reply";
      const steps = decoder.push(event.bytes, arrival).concat(isWhole ? decoder.flush() : []);
      if (event.source !== "reply") for (const step of steps) decoded.push(step);
    }
    yield* decoded.map(toAction);
  }
  yield* decoder.flush().map(toAction);
  terminal.endSynchronizedUpdate();
  options.observe?.(terminal, eventIndex + 1);
  return { timeMs: pacedMs, frame: terminal.frame(), exit };
}
