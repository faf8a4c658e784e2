import type { PlanEvent } from "../../../trace/schema.ts";
import type { TraceRow } from "./row.ts";

/** The rows of the main agent or of one subagent. */
export class Thread {
  readonly rows: TraceRow[] = [];
  readonly calls = new Map<string, TraceRow>();
  /** The row that opens a subagent's thread. */
  head: TraceRow | undefined;
  hasModel = false;
  #lastPlan: { row: TraceRow; steps: string } | undefined;

  /** Sets `repeatsPlan`. Agents resend the whole to-do list each time they add a step or complete one. */
  notePlan({ steps: list, text }: PlanEvent, row: TraceRow): void {
    if (!Array.isArray(list) || text) return;
    const steps = list.map((step) => `${step?.text}\n`).join("");
    const last = this.#lastPlan;
    if (steps === last?.steps) row.repeatsPlan = true;
    else if (last && steps.startsWith(last.steps)) last.row.repeatsPlan = true;
    this.#lastPlan = { row, steps };
  }
}
