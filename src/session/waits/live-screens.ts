/** A running program's screens as blocks are compared with them: each with the rows that scrolled off before it. */

import { ScreenHistory, type ScreenLines } from "../../block/screen-lines.ts";
import { ScrolledRows } from "../../block/scrolled.ts";
import { activityOf } from "../../pty/activity.ts";
import type { Line } from "../../screen/frame.ts";
import type { HostedProgram } from "../program/hosted-program.ts";
import { isWorking, POLL_MS, staysIdle } from "./patience.ts";
import type { Recheck } from "./watcher.ts";

/** Comparing may take this share of the time while output pours in. */
const MAX_COMPARING_SHARE = 0.1;

/** How long a screen that matches must stay, since the program may be about to print more. */
export interface ScreenHold {
  /** In any case. */
  leastMs: number;
  /** While the program has a timer set. */
  timedMs: number;
  /** While it works. */
  mostMs: number;
  /** The expected screen is the one from before an open synchronized update. */
  isMidUpdate?: boolean;
}

export class LiveScreens {
  readonly #program: HostedProgram;
  readonly #scrolled: ScrolledRows;
  readonly #history = new ScreenHistory();
  #last: { revision: number; screen: ScreenLines } | undefined;

  /** Make it before the program's first output. `changeRow` is applied to each row that scrolls off. */
  constructor(program: HostedProgram, changeRow?: (row: Line) => Line) {
    this.#program = program;
    this.#scrolled = ScrolledRows.watch(program.terminal, changeRow);
  }

  /** `frame` is the terminal's, perhaps with some cells changed. */
  read(frame = this.#program.terminal.frame()): ScreenLines {
    const { revision, terminal } = this.#program;
    if (this.#last?.revision === revision && this.#last.screen.frame === frame) return this.#last.screen;
    this.#last = { revision, screen: this.#history.read(frame, terminal.onAlternateScreen, this.#scrolled.take()) };
    return this.#last.screen;
  }

  /** Call once the screen that was last read has been compared. The next ones leave out what scrolled off before it. */
  accept(): void {
    if (this.#last) this.#history.accept(this.#last.screen);
    this.#last = undefined;
  }

  /** Makes a check that is true once `matches` has held for as long as `hold` asks, or has held, failed and held again. */
  matchCheck(matches: () => boolean, hold: ScreenHold): (recheckIn: Recheck) => boolean {
    const program = this.#program;
    let [revision, nextComparisonAt, hasMatchedBefore] = [-1, 0, false];
    let matchedAt: number | undefined;
    const isIdle = staysIdle(program, () => {
      const activity = activityOf(program.pty.pid);
      const awaitsTimer = activity === "timed" && performance.now() - (matchedAt ?? 0) < hold.timedMs;
      return !awaitsTimer && !isWorking(program, activity);
    });
    return (recheckIn) => {
      const now = performance.now();
      if (program.revision !== revision) {
        if (now < nextComparisonAt && !program.exit) {
          recheckIn(nextComparisonAt - now);
          return false;
        }
        revision = program.revision;
        const isMatch = matches();
        const costMs = performance.now() - now;
        if (costMs > POLL_MS && program.pty.hasUnreadOutput) nextComparisonAt = now + costMs / MAX_COMPARING_SHARE;
        hasMatchedBefore ||= !isMatch && matchedAt !== undefined;
        matchedAt = isMatch ? (matchedAt ?? performance.now()) : undefined;
      }
      if (matchedAt === undefined) return false;
      // An open synchronized update hides what the program drew last.
      if (hold.mostMs > 0 && !hold.isMidUpdate && program.terminal.synchronizedUpdate !== undefined) return false;
      const heldMs = performance.now() - matchedAt;
      // A screen that comes back is blinking, and would never stay.
      if (program.exit || hasMatchedBefore || heldMs >= hold.mostMs) return true;
      return isIdle(recheckIn) && heldMs >= hold.leastMs;
    };
  }
}
