/** The page's terminals: each as a clip, and which tool call saw which screen. */

import { DEFAULT_LOOK } from "../../../../render/look.ts";
import { compareIds } from "../../../../trace/order.ts";
import type { ToolCallEvent, TraceEvent } from "../../../../trace/schema.ts";
import {
  type AnyTerminalEvent,
  isTerminalEvent,
  type ScreensEvent,
  type TerminalCallEvent,
  type TerminalEvent,
} from "../../../../trace/terminal-events.ts";
import { CLIP_VERSION, type Clip } from "../../../clip.ts";
import { displayedRow, eventsOf, type TraceRow } from "../row.ts";

export interface ShownTerminal {
  head: TerminalEvent;
  screens: ScreensEvent[];
  clip: Clip;
}

export const terminalTitle = ({ name, command }: TerminalEvent) => name ?? (command || "Terminal");

const terminalIdOf = (event: AnyTerminalEvent) => (event.kind === "terminal" ? event.id : event.terminal);

function toClip(head: TerminalEvent, screens: ScreensEvent[], calls: TerminalCallEvent[]): Clip {
  const { cols, rows, durationMs, theme = DEFAULT_LOOK.theme } = head;
  const snapshots = [...new Set(calls.filter(({ snapshot }) => snapshot).map(({ atMs }) => atMs))];
  const markers = head.markers ?? snapshots.map((timeMs, i) => ({ timeMs, name: `Snapshot ${i + 1}` }));
  const look = { ...DEFAULT_LOOK, padding: 12, theme };
  return { version: CLIP_VERSION, cols, rows, durationMs, markers, look, parts: screens };
}

export class TerminalStore {
  /** Oldest first. */
  terminals = new Map<string, ShownTerminal>();
  /** The terminal in the player, and the time that the player last jumped to. */
  playing: { id: string; cue: { timeMs: number; play?: boolean } } | undefined;

  readonly #events = new Map<string, AnyTerminalEvent>();
  readonly #toolCalls = new Map<string, ToolCallEvent>();
  readonly #changed = new Set<string>();
  #byCall = new Map<string, TerminalCallEvent[]>();

  /** Stores the terminals' events, which show after `settle`, and returns the other events. */
  add(events: readonly TraceEvent[]): TraceEvent[] {
    return events.filter((event) => {
      if (event.kind === "tool_call") this.#toolCalls.set(event.callId, event);
      if (!isTerminalEvent(event)) return true;
      this.#events.set(event.id, event);
      this.#changed.add(terminalIdOf(event));
      return false;
    });
  }

  remove(ids: readonly string[]): void {
    for (const id of ids) {
      const event = this.#events.get(id);
      if (event) this.#changed.add(terminalIdOf(event));
      this.#events.delete(id);
    }
  }

  settle(): void {
    const groups = new Map<string, { head?: TerminalEvent; screens: ScreensEvent[]; calls: TerminalCallEvent[] }>();
    this.#byCall = new Map();
    for (const event of [...this.#events.values()].sort((a, b) => compareIds(a.id, b.id))) {
      const id = terminalIdOf(event);
      const group = groups.get(id) ?? { screens: [], calls: [] };
      groups.set(id, group);
      if (event.kind === "terminal") group.head = event;
      else if (event.kind === "terminal_screens") group.screens.push(event);
      else {
        group.calls.push(event);
        const callId = this.#callOf(event);
        this.#byCall.set(callId, [...(this.#byCall.get(callId) ?? []), event]);
      }
    }
    const before = this.terminals;
    this.terminals = new Map();
    for (const [id, { head, screens, calls }] of groups) {
      const kept = this.#changed.has(id) ? undefined : before.get(id);
      if (head) this.terminals.set(id, kept ?? { head, screens, clip: toClip(head, screens, calls) });
    }
    this.#changed.clear();
  }

  /** What the row's call did with terminals, in order. */
  callsOf(row: TraceRow): TerminalCallEvent[] {
    const events = [...new Set([row.event, displayedRow(row).event])];
    const calls = events.flatMap((event) => (event.kind === "tool_call" && this.#byCall.get(event.callId)) || []);
    return calls
      .filter(({ terminal }) => this.terminals.has(terminal))
      .sort((a, b) => compareIds(a.time ?? "", b.time ?? ""));
  }

  /** Moves the player, if it is open, to the screen that the row's call saw, or else to the time of the row. */
  follow(row: TraceRow): void {
    const shown = this.playing && this.terminals.get(this.playing.id);
    if (!shown) return;
    const calls = this.callsOf(row);
    const call = calls.findLast(({ terminal }) => terminal === shown.head.id) ?? calls.at(-1);
    const elapsedMs = Date.parse(eventsOf(displayedRow(row)).at(-1)?.time ?? "") - Date.parse(shown.head.time ?? "");
    if (call) this.playing = { id: call.terminal, cue: { timeMs: call.atMs } };
    else if (!Number.isNaN(elapsedMs)) {
      const part = shown.screens.findLast((part) => (part.elapsedMs[0] ?? 0) <= elapsedMs);
      const timeMs = part?.steps[part.elapsedMs.findLastIndex((ms) => ms <= elapsedMs)]?.[0] ?? 0;
      this.playing = { id: shown.head.id, cue: { timeMs } };
    }
  }

  /** A transcript may lack a call that a script made. The event then goes under the last top-level call before it. */
  #callOf({ callId = "", time = "" }: TerminalCallEvent): string {
    if (this.#toolCalls.has(callId)) return callId;
    let last: ToolCallEvent | undefined;
    for (const call of this.#toolCalls.values()) {
      if (call.time && call.time <= time && call.time >= (last?.time ?? "") && !call.parentCallId) last = call;
    }
    return last && (callId === "" || last.action === "script") ? last.callId : callId;
  }
}
