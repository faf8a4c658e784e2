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
  /** The terminal in the player, and where the player was last sent. */
  playing: { id: string; cue: { timeMs: number; play?: boolean } } | undefined;

  readonly #events = new Map<string, AnyTerminalEvent>();
  readonly #toolCalls = new Map<string, ToolCallEvent>();
  readonly #changed = new Set<string>();
  #byCall = new Map<string, TerminalCallEvent[]>();

  /** Takes the terminals' events, and gives back the rest. They show after `settle`. */
  add(events: readonly TraceEvent[]): TraceEvent[] {
    return events.filter((event) => {
      if (event.kind === "tool_call") this.#toolCalls.set(event.callId, event);
      if (!isTerminalEvent(event)) return true;
      this.#events.set(event.id, event);
      this.#touch(event);
      return false;
    });
  }

  remove(ids: readonly string[]): void {
    for (const id of ids) {
      const event = this.#events.get(id);
      if (event) this.#touch(event);
      this.#events.delete(id);
    }
  }

  settle(): void {
    const groups = new Map<string, { head?: TerminalEvent; screens: ScreensEvent[]; calls: TerminalCallEvent[] }>();
    this.#byCall = new Map();
    for (const event of [...this.#events.values()].sort((a, b) => compareIds(a.id, b.id))) {
      const id = event.kind === "terminal" ? event.id : event.terminal;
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
  visitsOf(row: TraceRow): TerminalCallEvent[] {
    const events = [...new Set([row.event, displayedRow(row).event])];
    const visits = events.flatMap((event) => (event.kind === "tool_call" && this.#byCall.get(event.callId)) || []);
    return visits
      .filter(({ terminal }) => this.terminals.has(terminal))
      .sort((a, b) => compareIds(a.time ?? "", b.time ?? ""));
  }

  /** Moves the player, if it is open, to the screen that the row's call saw, or else to the time of the row. */
  follow(row: TraceRow): void {
    const shown = this.playing && this.terminals.get(this.playing.id);
    if (!shown) return;
    const visits = this.visitsOf(row);
    const visit = visits.findLast(({ terminal }) => terminal === shown.head.id) ?? visits.at(-1);
    const elapsedMs = Date.parse(eventsOf(displayedRow(row)).at(-1)?.time ?? "") - Date.parse(shown.head.time ?? "");
    if (visit) this.playing = { id: visit.terminal, cue: { timeMs: visit.atMs } };
    else if (!Number.isNaN(elapsedMs)) {
      const part = shown.screens.findLast((part) => (part.elapsedMs[0] ?? 0) <= elapsedMs);
      const timeMs = part?.steps[part.elapsedMs.findLastIndex((ms) => ms <= elapsedMs)]?.[0] ?? 0;
      this.playing = { id: shown.head.id, cue: { timeMs } };
    }
  }

  #touch(event: AnyTerminalEvent): void {
    this.#changed.add(event.kind === "terminal" ? event.id : event.terminal);
  }

  /** A harness may leave a call out of its own file. The one that began last before then is the script that made it. */
  #callOf({ callId = "", time = "" }: TerminalCallEvent): string {
    if (this.#toolCalls.has(callId)) return callId;
    let last: ToolCallEvent | undefined;
    for (const call of this.#toolCalls.values()) {
      if (call.time && call.time <= time && call.time >= (last?.time ?? "") && !call.parentCallId) last = call;
    }
    const isCandidate = last && (callId === "" || last.action === "script");
    return isCandidate ? (last?.callId ?? "") : callId;
  }
}
