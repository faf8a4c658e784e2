/** The trace page's state, and the actions that change it. Components only draw it. */

import type { ComponentChildren } from "preact";
import { escapeRegex } from "../../../base/regex.ts";
import type { FeedStatus, FeedUpdate } from "../../feed.ts";
import { isOpen, type TraceRow, wrappedCall } from "./row.ts";
import { type Filter, isHit, listRows } from "./select.ts";
import { TerminalStore } from "./terminals/terminal-store.ts";
import { Timeline } from "./timeline.ts";

/** While a long trace loads, drawing more often than this would only slow it down. */
const LOADING_DRAW_MS = 250;

export class ViewState {
  timeline = new Timeline();
  terminalStore = new TerminalStore();
  summary = this.timeline.summarizer.summary();
  feed: Omit<FeedUpdate, "events" | "removed"> & { status: FeedStatus } = { status: "loading" };
  /** Incremented when new events have arrived. */
  revision = 0;

  filter: Filter = "Everything";
  rows: TraceRow[] = [];
  /** The selected row, which keyboard shortcuts act on. */
  current: TraceRow | undefined;
  /** The first row on the screen. */
  top: TraceRow | undefined;
  isAtEnd = false;
  /** Whether `current` has been scrolled off the screen. Navigation then starts from `top`. */
  hasLeftCurrent = false;

  pattern: RegExp | undefined;
  hits: TraceRow[] = [];

  /** Set by the page. `target` is what to bring into view once it is drawn. */
  onChange: (target?: TraceRow) => void = () => {};

  /** Draws more controls in a row. The review page sets it. */
  rowActions: ((row: TraceRow) => ComponentChildren) | undefined;

  #timer: ReturnType<typeof setTimeout> | undefined;
  #hasNews = false;
  #awaitedId: string | undefined;

  receive({ events, removed = [], ...state }: FeedUpdate): void {
    if (this.feed.status === "deleted") return;
    const wasLoading = this.feed.status === "loading";
    Object.assign(this.feed, Object.fromEntries(Object.entries(state).filter(([, value]) => value !== undefined)));
    if (events?.length) this.timeline.add(this.terminalStore.add(events));
    this.terminalStore.remove(removed);
    this.timeline.remove(removed);
    this.#hasNews ||= Boolean(events?.length);
    if (state.status === "deleted") {
      this.timeline = new Timeline();
      this.terminalStore = new TerminalStore();
      this.feed = { status: "deleted" };
    }
    if (wasLoading && this.feed.status !== "loading") this.#settle(false);
    else this.#timer ??= setTimeout(() => this.#settle(), wasLoading && this.rows.length > 0 ? LOADING_DRAW_MS : 0);
  }

  /** Applies what has been received. `mayFollow` is false when loading ends, so the page does not scroll to the end. */
  #settle(mayFollow = true): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#hasNews && mayFollow) this.revision++;
    this.#hasNews = false;
    this.timeline.settle();
    this.terminalStore.settle();
    this.summary = this.timeline.summarizer.summary();
    this.#findHits();
    this.#list();
    if (this.#awaitedId) this.goToId(this.#awaitedId);
  }

  #list(target?: TraceRow): void {
    this.rows = listRows(this.timeline.roots, this.filter);
    this.onChange(target);
  }

  #everyRow(): TraceRow[] {
    return listRows(this.timeline.roots, this.filter, true);
  }

  #findHits(): void {
    const { pattern } = this;
    this.hits = pattern ? this.#everyRow().filter((row) => isHit(row, pattern)) : [];
  }

  setFilter(filter: Filter): void {
    this.filter = filter;
    // Unfolds subagents, so that no matching row is hidden.
    if (filter === "Edits" || filter === "Failures") {
      for (const row of this.#everyRow()) if (row.event.kind === "subagent") row.open = true;
    }
    this.#findHits();
    this.#list();
  }

  search(query: string): void {
    this.pattern = query.trim() ? new RegExp(escapeRegex(query), "i") : undefined;
    this.#findHits();
    this.onChange();
    this.stepToHit(0);
  }

  toggle(row: TraceRow): void {
    row.open = !isOpen(row);
    this.current = row;
    this.terminalStore.follow(row);
    this.#list();
  }

  /** Opens the player on a terminal, or closes it. */
  watch(terminal: string | undefined, timeMs = 0, play = false): void {
    this.terminalStore.playing = terminal === undefined ? undefined : { id: terminal, cue: { timeMs, play } };
    this.onChange();
  }

  toggleAll(): void {
    const rows = this.#everyRow();
    const open = !rows.every(isOpen);
    for (const row of rows) row.open = open;
    this.#list();
  }

  /** Selects and shows a row, unfolding its subagents and clearing the filter if they hide it. */
  goTo(target: TraceRow, unfold = false): void {
    const row = target.parent && wrappedCall(target.parent) ? target.parent : target;
    if (unfold) row.open = true;
    for (let above = row.parent; above; above = above.parent) if (above.event.kind === "subagent") above.open = true;
    if (this.filter !== "Everything" && !this.#everyRow().includes(row)) this.setFilter("Everything");
    this.current = row;
    this.terminalStore.follow(row);
    this.hasLeftCurrent = false;
    this.#awaitedId = undefined;
    this.#list(row);
  }

  /** Goes to an event, now or when it arrives. */
  goToId(id: string): void {
    const row = this.timeline.rowOf(id);
    this.#awaitedId = id;
    if (row) this.goTo(row, true);
  }

  /** The nearest wanted row after (1), before (-1) or starting at (0) the selected row. */
  #nearest(rows: TraceRow[], direction: -1 | 0 | 1, isWanted: (row: TraceRow) => boolean): TraceRow | undefined {
    const current = this.hasLeftCurrent ? undefined : this.current;
    const from = rows.indexOf((current ?? this.top) as TraceRow);
    if (direction < 0) return rows.findLast((row, i) => i < from && isWanted(row));
    return rows.find((row, i) => i >= from + (current ? direction : 0) && isWanted(row));
  }

  step(direction: -1 | 1, isWanted: (row: TraceRow) => boolean = () => true): void {
    const row = this.#nearest(this.rows, direction, isWanted);
    if (row) this.goTo(row);
  }

  /** Like `step`, but looks inside folded subagents, wraps round, and unfolds what it finds. */
  seek(direction: -1 | 0 | 1, isWanted: (row: TraceRow) => boolean): void {
    const rows = this.#everyRow();
    const row =
      this.#nearest(rows, direction, isWanted) ?? (direction < 0 ? rows.findLast(isWanted) : rows.find(isWanted));
    if (row) this.goTo(row, true);
  }

  stepToHit(direction: -1 | 0 | 1): void {
    const { pattern } = this;
    if (pattern) this.seek(direction, (row) => isHit(row, pattern));
  }
}
