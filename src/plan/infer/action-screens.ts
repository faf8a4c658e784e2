/** The first stage of inference: the screen before each action of a recording, and how it came to be drawn. */

import type { RecordedExit, Recording, RecordingEvent } from "../../recording/events.ts";
import type { Frame, Line } from "../../screen/frame.ts";
import { DEFAULTS } from "../../session/contract.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import { type Action, type Ending, readActions } from "../actions.ts";
import { joinGestures } from "../joins.ts";

/** Writes closer together than this are one draw. */
const DRAW_GAP_MS = 2;
/** Of the draws between two actions, the first and this many of the last are kept. */
const MAX_DRAWS = 48;

export interface Draw {
  startMs: number;
  endMs: number;
  /** The screen after it. */
  frame: Frame;
}

export interface ActionScreen {
  frame: Frame;
  /** The rows just above the screen: at least those that scrolled off since the action before. */
  above: Line[];
  /** Whether still older rows may lie above those. */
  isCut: boolean;
  isAlternate: boolean;
  /** Since the action before. */
  draws: Draw[];
  /** When the action before ended, and when the next came. */
  sinceMs: number;
  timeMs: number;
  /** What was done next. Absent in the last scene. */
  action?: Action;
  /** Only in the last scene, and only if the recording says. */
  exit?: RecordedExit;
}

export interface ActionScreenOptions {
  /** The most rows to give in `above`. Reading them is slow, so by default none. */
  rowsAbove?: number;
}

type Surroundings = Pick<ActionScreen, "above" | "isCut" | "isAlternate">;

/** Notes what happens between actions. The decoder may hold an action back, so all is filed by event index. */
class Onlooker {
  readonly #places = new Map<number, Surroundings & { draws: Draw[] }>();
  #draws: Draw[] = [];
  #open: Omit<Draw, "frame"> | undefined;
  #rows = 0;
  readonly #rowsAbove: number;

  constructor(rowsAbove: number) {
    this.#rowsAbove = rowsAbove;
  }

  readonly observe = (terminal: Terminal, eventIndex: number, event?: RecordingEvent): void => {
    const isOutput = event?.kind === "output";
    if (this.#open && !(isOutput && event.timeMs - this.#open.endMs < DRAW_GAP_MS)) {
      if (this.#draws.push({ ...this.#open, frame: terminal.frame() }) > MAX_DRAWS) this.#draws.splice(1, 1);
      this.#open = undefined;
    }
    if (isOutput) {
      const { bytes, timeMs } = event;
      this.#open = { startMs: this.#open?.startMs ?? timeMs, endMs: timeMs };
      this.#rows += bytes.length / terminal.size.cols;
      for (let at = -1; this.#rows < this.#rowsAbove; this.#rows++) {
        at = bytes.indexOf(0x0a, at + 1);
        if (at < 0) break;
      }
    } else if (event?.kind !== "exit" && !(event?.kind === "input" && event.source === "reply")) {
      const limit = Math.min(this.#rowsAbove, Math.floor(this.#rows));
      const rows = terminal.scrollback(limit + 1);
      const isCut = rows.length > limit;
      const above = rows.slice(isCut ? 1 : 0);
      this.#places.set(eventIndex, { above, isCut, isAlternate: terminal.onAlternateScreen, draws: this.#draws });
      this.#draws = [];
    }
  };

  /** All up to an event. Undefined when an earlier action came in the same event. */
  take(eventIndex: number): (Surroundings & { draws: Draw[] }) | undefined {
    const draws: Draw[] = [];
    let last: Surroundings | undefined;
    for (const [index, place] of this.#places) {
      if (index > eventIndex) break;
      draws.push(...place.draws);
      last = place;
      this.#places.delete(index);
    }
    this.#rows = 0;
    return last && { ...last, draws };
  }
}

export function* readActionScreens(
  recording: Recording,
  { rowsAbove = 0 }: ActionScreenOptions = {},
): Generator<ActionScreen> {
  const onlooker = new Onlooker(rowsAbove);
  let ending!: Ending;
  function* actions() {
    const scrollback = Math.max(DEFAULTS.scrollback, rowsAbove + 1);
    ending = yield* readActions(recording, { scrollback, observe: onlooker.observe });
  }
  let [sinceMs, isAlternate] = [0, false];
  const screenAt = ({ frame, timeMs }: Action | Ending, eventIndex: number): ActionScreen => {
    const seen = onlooker.take(eventIndex) ?? { above: [], isCut: true, isAlternate, draws: [] };
    isAlternate = seen.isAlternate;
    return { ...seen, frame, sinceMs, timeMs };
  };
  for (const action of joinGestures(actions())) {
    yield { ...screenAt(action, action.eventIndex), action };
    sinceMs = action.endMs;
  }
  yield { ...screenAt(ending, Number.POSITIVE_INFINITY), exit: ending.exit };
}
