/** Reads a recording's actions: each key, text, mouse event, resize and marker, as a step that can be sent again. */

import { type Arrival, type Decoded, InputDecoder } from "../input/decode.ts";
import { CURSOR_REPORT } from "../input/decode-token.ts";
import type { Step } from "../input/steps.ts";
import { type EventSource, type RecordedExit, secretVariable } from "../recording/events.ts";
import { Playback, type PlaybackEvent } from "../recording/playback.ts";
import { pacedClock, type Retiming, trim } from "../recording/retime.ts";
import type { Frame } from "../screen/frame.ts";

export interface Action {
  step: Step;
  /** The start and the end. They differ only for an action that was joined from several. */
  timeMs: number;
  endMs: number;
  /** The index of the first event in `recording.events()`. */
  eventIndex: number;
  /** The screen just before the action. */
  frame: Frame;
}

export interface Ending {
  timeMs: number;
  frame: Frame;
  /** Absent when the recording does not say. */
  exit?: RecordedExit;
}

export interface ActionOptions {
  /** Changes the times of the actions. Input is still decoded by its recorded times. */
  retiming?: Retiming;
  /** Rows that the emulator keeps above the screen, for `observe`. */
  scrollback?: number;
  /** Called just before each event is applied, and once more, with no event, at the end. */
  observe?(playback: Playback, eventIndex: number, event?: PlaybackEvent): void;
}

type InputArrival = Arrival & Pick<Action, "eventIndex" | "frame"> & { pacedMs: number };

function toAction({ step, arrival: { pacedMs, eventIndex, frame } }: Decoded<InputArrival>): Action {
  // A drag may leave the window, but a step's position must be on the screen.
  const inside =
    "x" in step ? { ...step, x: Math.min(step.x, frame.cols - 1), y: Math.min(step.y, frame.rows - 1) } : step;
  return { step: inside, timeMs: pacedMs, endMs: pacedMs, eventIndex, frame };
}

/** Streams the actions. The output is played too, because what input means depends on the modes that it set. */
export function* readActions(recording: EventSource, options: ActionOptions = {}): Generator<Action, Ending> {
  const { retiming = {}, scrollback, observe } = options;
  const decoder = new InputDecoder<InputArrival>();
  const onReply = (reply: string) => CURSOR_REPORT.test(reply) && decoder.expectCursorReport();
  const playback = new Playback(recording.header, { scrollback, onReply });
  const { terminal } = playback;
  const clock = pacedClock(retiming);
  let exit: Ending["exit"];
  let pacedMs = 0;
  let eventCount = 0;
  let secrets = 0;

  for (const event of playback.play(trim(recording.events({ borrow: true }), retiming))) {
    observe?.(playback, eventCount, event);
    if (event.kind === "update-end") continue;
    const eventIndex = eventCount++;
    pacedMs = clock(event.timeMs);
    if (event.kind === "exit") exit = { status: event.status, signal: event.signal, stopped: event.stopped };
    if (event.kind === "output" || event.kind === "exit") continue;

    const arrival = { timeMs: event.timeMs, pacedMs, eventIndex, modes: terminal.modes, frame: terminal.frame() };
    const decoded = event.kind === "input" && event.source !== "reply" ? [] : decoder.flush();
    const add = (step: Step) => decoded.push({ step, arrival });
    if (event.kind === "secret") add({ kind: "secret", name: secretVariable(++secrets) });
    else if (event.kind === "marker") add({ kind: "mark", name: event.name || "marker" });
    else if (event.kind === "resize") {
      const { cols, rows } = event;
      if (cols !== terminal.size.cols || rows !== terminal.size.rows) add({ kind: "resize", cols, rows });
    } else {
      // trec writes each step and each reply whole. Only a person's terminal splits them.
      const isWhole = event.source === "step" || event.source === "reply";
      const steps = decoder.push(event.bytes, arrival).concat(isWhole ? decoder.flush() : []);
      if (event.source !== "reply") for (const step of steps) decoded.push(step);
    }
    yield* decoded.map(toAction);
  }
  yield* decoder.flush().map(toAction);
  observe?.(playback, eventCount);
  return { timeMs: pacedMs, frame: terminal.frame(), exit };
}
