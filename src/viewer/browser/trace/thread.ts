import type { PlanEvent } from "../../../trace/schema.ts";
import type { TraceRow } from "./row.ts";

/** The rows of the main thread or of one subagent, and what placing the next event needs. */
export class Thread {
  readonly rows: TraceRow[] = [];
  readonly calls = new Map<string, TraceRow>();
  /** The row that opens a subagent's thread. */
  head: TraceRow | undefined;
  hasModel = false;
  #lastPlan: { row: TraceRow; steps: string } | undefined;

  /** Agents restate the whole list at each tick, and build it a step at a time. Only each finished list is news. */
  notePlan({ steps: list, text }: PlanEvent, row: TraceRow): void {
    if (!Array.isArray(list) || text) return;
    const steps = list.map((step) => `${step?.text}\n`).join("");
    const last = this.#lastPlan;
    if (steps === last?.steps) row.repeatsPlan = true;
    else if (last && steps.startsWith(last.steps)) last.row.repeatsPlan = true;
    this.#lastPlan = { row, steps };
  }
}
