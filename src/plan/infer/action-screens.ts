/** The first stage of inference: the screen before each action of a recording, and how it came to be drawn. */

import { joinScrolled, type Scrolled, ScrolledRows } from "../../block/scrolled.ts";
import type { RecordedExit, Recording } from "../../recording/events.ts";
import type { Playback, PlaybackEvent } from "../../recording/playback.ts";
import type { Frame, Line } from "../../screen/frame.ts";
import { type Action, type Ending, readActions } from "../actions.ts";
import { joinGestures } from "../joins.ts";

/** Of the draws between two actions, the first and this many of the last are kept. */
const MAX_DRAWS = 48;

export interface Draw {
  startMs: number;
  endMs: number;
  /** The screen after the draw. */
  frame: Frame;
}

export interface ActionScreen {
  frame: Frame;
  /** The rows just above the screen: at least those that scrolled off since the action before. */
  above: Line[];
  /** All that scrolled off since the action before. Only if `isCompared` was asked for. */
  scrolled?: Scrolled;
  isAlternate: boolean;
  /** A synchronized update is open, so `frame` is the screen from before it. */
  isMidUpdate: boolean;
  /** The draws since the previous action. */
  draws: Draw[];
  /** When the previous action ended, and when the next began. */
  sinceMs: number;
  timeMs: number;
  /** What was done next. Absent for the last screen. */
  action?: Action;
  /** Only for the last screen, and only if the recording says. */
  exit?: RecordedExit;
}

export interface ActionScreenOptions {
  /** The most rows to give in `above`. Reading them is slow, so by default none. */
  rowsAbove?: number;
  /** The screens will be compared as blocks. */
  isCompared?: boolean;
  /** Is applied to each row of `scrolled`. */
  changeRow?(row: Line): Line;
}

type TerminalState = Pick<ActionScreen, "above" | "scrolled" | "isAlternate" | "isMidUpdate" | "draws">;

export function* readActionScreens(
  recording: Recording,
  { rowsAbove = 0, isCompared, changeRow }: ActionScreenOptions = {},
): Generator<ActionScreen> {
  /** By event index, because the decoder may give an action late. */
  const states = new Map<number, TerminalState>();
  let draws: Draw[] = [];
  let open: Omit<Draw, "frame"> | undefined;
  /** An upper bound on the rows printed since the last action. */
  let printedRows = 0;
  let lastEventMs = 0;
  let scrolledRows: ScrolledRows | undefined;

  function observe(playback: Playback, eventIndex: number, event?: PlaybackEvent): void {
    const { terminal } = playback;
    if (isCompared) scrolledRows ??= ScrolledRows.watch(terminal, changeRow);
    const isOutput = event?.kind === "output";
    if (open && !(isOutput && playback.continuesDraw(event.timeMs, "compared"))) {
      if (draws.push({ ...open, frame: terminal.frame() }) > MAX_DRAWS) draws.splice(1, 1);
      open = undefined;
    }
    if (isOutput) {
      const { bytes, timeMs } = event;
      open = { startMs: open?.startMs ?? timeMs, endMs: timeMs };
      printedRows += bytes.length / terminal.size.cols;
      for (let at = -1; printedRows < rowsAbove; printedRows++) {
        at = bytes.indexOf(0x0a, at + 1);
        if (at < 0) break;
      }
    } else if (event?.kind === "update-end") {
      // The program drew this earlier, and its silence since then counts toward the screen being settled.
      open = { startMs: lastEventMs, endMs: lastEventMs };
    } else if (event?.kind !== "exit" && !(event?.kind === "input" && event.source === "reply")) {
      const above = terminal.scrollback(Math.min(rowsAbove, Math.floor(printedRows)));
      const modes = { isAlternate: terminal.onAlternateScreen, isMidUpdate: terminal.synchronizedUpdate !== undefined };
      states.set(eventIndex, { above, scrolled: scrolledRows?.take(), ...modes, draws });
      draws = [];
    }
    if (event) lastEventMs = event.timeMs;
  }

  let sinceMs = 0;
  let state!: TerminalState;
  function screenAt({ frame, timeMs }: Action | Ending, action?: Action, exit?: RecordedExit): ActionScreen {
    const draws: Draw[] = [];
    // Stays undefined if an earlier action had the same event.
    let taken: TerminalState | undefined;
    let scrolled: Scrolled | undefined;
    for (const [index, stored] of states) {
      if (index > (action?.eventIndex ?? Infinity)) break;
      draws.push(...stored.draws);
      scrolled = joinScrolled(scrolled, stored.scrolled);
      state = taken = stored;
      states.delete(index);
    }
    printedRows = 0;
    const above = taken?.above ?? [];
    // Pasted input makes an action for each line, and object spread would take most of the time.
    const { isAlternate, isMidUpdate } = state;
    return { frame, above, scrolled, isAlternate, isMidUpdate, draws, sinceMs, timeMs, action, exit };
  }

  let ending!: Ending;
  function* actions() {
    ending = yield* readActions(recording, { scrollback: rowsAbove + 1, observe });
  }
  for (const action of joinGestures(actions())) {
    yield screenAt(action, action);
    sinceMs = action.endMs;
  }
  yield screenAt(ending, undefined, ending.exit);
}
