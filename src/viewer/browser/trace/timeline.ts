/**
 * Builds the tree of rows from events as they arrive. Appending an event takes constant time. A late, replaced or
 * removed event rebuilds the tree from the same row objects, so that folds and heights survive.
 */

import { compareIds, undoneIds } from "../../../trace/order.ts";
import { isNumberedPrompt } from "../../../trace/prompts.ts";
import type { PlanEvent, TraceEvent } from "../../../trace/schema.ts";
import { Summarizer } from "../../../trace/summary.ts";
import { isCallPart, MAX_NESTING } from "../../calls.ts";
import { makeRow, type TraceRow } from "./row.ts";

/** The rows of the main agent or of one subagent. */
class Thread {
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

export class Timeline {
  roots: TraceRow[] = [];
  /** The main thread's prompts. */
  prompts: TraceRow[] = [];
  summarizer = new Summarizer();

  readonly #events = new Map<string, TraceEvent>();
  readonly #lastIds = new Map<string | undefined, string>();
  readonly #rows = new Map<string, TraceRow>();
  readonly #rowShowing = new Map<string, TraceRow>();
  readonly #threads = new Map<string | undefined, Thread>();
  readonly #calls = new Map<string, TraceRow>();
  /** The calls that have subagents under them. */
  readonly #callers: TraceRow[] = [];
  #hooks: TraceRow[] = [];
  #hasNewRewind = false;
  #mustRebuild = false;

  /** The events appear in `roots` after `settle`. */
  add(events: readonly TraceEvent[]): void {
    for (const event of events) {
      const source = event.kind === "hook" ? "\0hooks" : event.agent;
      if (this.#events.has(event.id) || event.id < (this.#lastIds.get(source) ?? "")) this.#mustRebuild = true;
      else this.#lastIds.set(source, event.id);
      this.#events.set(event.id, event);
      if (!this.#mustRebuild) this.#addEvent(event);
    }
  }

  remove(ids: readonly string[]): void {
    for (const id of ids) {
      this.#mustRebuild = this.#events.delete(id) || this.#mustRebuild;
      this.#rows.delete(id);
      this.#rowShowing.delete(id);
    }
  }

  settle(): void {
    if (this.#mustRebuild) this.#rebuild();
    if (this.#hasNewRewind)
      for (const id of undoneIds(this.#inOrder())) {
        const row = this.#rows.get(id);
        if (row) row.undone = true;
      }
    this.#hasNewRewind = false;
    this.roots = mergeByTime(this.#thread(undefined).rows, [...this.#hooks, ...this.#nestSubagents()]);
  }

  rowOf(id: string): TraceRow | undefined {
    return this.#rowShowing.get(id);
  }

  #inOrder(): TraceEvent[] {
    return [...this.#events.values()].sort((a, b) => compareIds(a.id, b.id));
  }

  #rebuild(): void {
    this.#mustRebuild = false;
    this.summarizer = new Summarizer();
    this.prompts = [];
    this.#hooks = [];
    this.#threads.clear();
    this.#calls.clear();
    for (const event of this.#inOrder()) this.#addEvent(event);
  }

  #thread(agent: string | undefined): Thread {
    const thread = this.#threads.get(agent) ?? new Thread();
    this.#threads.set(agent, thread);
    return thread;
  }

  #row(event: TraceEvent): TraceRow {
    const row = makeRow(event, this.#rows.get(event.id));
    this.#rows.set(event.id, row);
    this.#rowShowing.set(event.id, row);
    return row;
  }

  #addEvent(event: TraceEvent): void {
    try {
      this.summarizer.add(event);
      this.#place(event);
    } catch {
      // An event that lacks a field of its kind is shown like one of an unknown kind.
      this.#place({ ...event, kind: `damaged ${event.kind}` } as unknown as TraceEvent);
    }
  }

  #place(event: TraceEvent): void {
    const thread = this.#thread(event.agent);
    const isFirstModel = event.kind === "model" && !thread.hasModel;
    if (event.kind === "usage" || event.kind === "title" || isFirstModel) {
      thread.hasModel ||= isFirstModel;
      const previous = thread.rows.at(-1);
      if (previous) this.#rowShowing.set(event.id, previous);
      return;
    }
    const call = isCallPart(event) && thread.calls.get(event.callId ?? "");
    if (call) {
      call.parts.push(event);
      call.searched = undefined;
      this.#rowShowing.set(event.id, call);
      if (event.kind === "plan") thread.notePlan(event, call);
      return;
    }
    const row = this.#row(event);
    if (event.kind === "subagent") thread.head = row;
    else if (event.kind === "hook") this.#hooks.push(row);
    else if (event.kind === "tool_call") {
      const script = thread.calls.get(event.parentCallId ?? "");
      row.parent = script?.parent?.event.kind === "tool_call" ? script.parent : script;
      (row.parent?.children ?? thread.rows).push(row);
      thread.calls.set(event.callId, row);
      // A forked subagent repeats its parent's calls, so the first row with this call id is kept.
      if (!this.#calls.has(event.callId)) this.#calls.set(event.callId, row);
    } else thread.rows.push(row);
    if (isNumberedPrompt(event)) row.turn = this.prompts.push(row);
    if (event.kind === "plan") thread.notePlan(event, row);
    if (event.kind === "rewind") this.#hasNewRewind = true;
  }

  /** Nests each subagent under the call that started it. Returns the subagents that have no such call. */
  #nestSubagents(): TraceRow[] {
    for (const call of this.#callers.splice(0)) call.subagents = [];
    const heads: TraceRow[] = [];
    for (const [agent, thread] of this.#threads) {
      if (agent === undefined || (thread.rows.length === 0 && !thread.head)) continue;
      const { time } = thread.rows[0]?.event ?? {};
      const head = thread.head ?? this.#row({ kind: "subagent", id: `agent.${agent}`, agent, time });
      head.parent = undefined;
      head.children = thread.rows;
      for (const row of thread.rows) row.parent = head;
      heads.push(head);
    }
    for (const head of heads) {
      const call = this.#calls.get((head.event.kind === "subagent" && head.event.callId) || "");
      let [above, depth] = [call, 0];
      for (; above && above !== head && depth < MAX_NESTING; depth++) above = above.parent;
      if (above || !call) continue;
      head.parent = call;
      call.subagents.push(head);
      this.#callers.push(call);
    }
    return heads.filter((head) => !head.parent);
  }
}

/** Puts each of `loose` before the first of `rows` that happened after it. */
function mergeByTime(rows: TraceRow[], loose: TraceRow[]): TraceRow[] {
  const timeOf = (row: TraceRow) => row.event.time ?? "~";
  const waiting = loose.sort((a, b) => compareIds(timeOf(b), timeOf(a)) || compareIds(b.event.id, a.event.id));
  const merged: TraceRow[] = [];
  for (const row of rows) {
    while (waiting.length > 0 && timeOf(waiting.at(-1) as TraceRow) < (row.event.time ?? "")) {
      merged.push(waiting.pop() as TraceRow);
    }
    merged.push(row);
  }
  return merged.concat(waiting.reverse());
}
