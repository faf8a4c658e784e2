/** The side panel: filters, the list of prompts, and downloads. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { firstLine } from "../../../wording.ts";
import { Icon } from "../../shared/icon.tsx";
import type { TraceRow } from "../row.ts";
import { Activity, clockOf, linkTo } from "../rows/event-row.tsx";
import { FILTER_NAMES } from "../select.ts";
import { Text } from "../text/text.tsx";
import type { ViewState } from "../view-state.ts";

/** Entries have a fixed height, so that only those near the viewport need to be drawn. */
const ENTRY_PX = 50;
const DRAWN_ENTRIES = 80;

/** The number of the prompt that a row comes under, or 0 before the first. */
export function turnOf(view: ViewState, row: TraceRow | undefined): number {
  const index = view.rows.indexOf(row as TraceRow);
  return index < 0 ? 0 : (view.rows.findLast(({ turn }, i) => i <= index && turn > 0)?.turn ?? 0);
}

const subjectOf = ({ event }: TraceRow) =>
  event.kind === "prompt" ? firstLine(event.text) || "(no text)" : "(left out)";

function Prompts({ view, turn }: { view: ViewState; turn: number }) {
  const { prompts, roots } = view.timeline;
  const scroller = useRef<HTMLElement>(null);
  const [scrolled, setScrolled] = useState(0);
  useLayoutEffect(() => {
    const nav = scroller.current;
    const top = (turn - 1) * ENTRY_PX;
    if (nav) nav.scrollTop = Math.min(Math.max(nav.scrollTop, top + 2 * ENTRY_PX - nav.clientHeight), top - ENTRY_PX);
  }, [turn]);
  const first = Math.max(0, scrolled - DRAWN_ENTRIES / 4);
  let from = roots.indexOf(prompts[first] as TraceRow);
  const entries = prompts.slice(first, first + DRAWN_ENTRIES).map((row) => {
    const next = prompts[row.turn];
    const end = next ? roots.indexOf(next, from) : roots.length;
    const activity = <Activity rows={roots.slice(from, end)} />;
    from = end;
    return (
      <li key={row.event.id} style={{ height: `${ENTRY_PX}px` }}>
        <a href={linkTo(row)} class={row.undone ? "undone" : ""} aria-current={row.turn === turn || undefined}>
          <span class="ordinal">{row.turn}</span>
          <Text tag="span" class="subject" text={subjectOf(row)} />
          <span class="facts">
            <time>{clockOf(row)}</time>
            {row.undone ? <span>undone</span> : activity}
          </span>
        </a>
      </li>
    );
  });
  return (
    <nav
      aria-label="Prompts"
      ref={scroller}
      onScroll={({ currentTarget }) => setScrolled(Math.floor(currentTarget.scrollTop / ENTRY_PX))}
    >
      <ol style={{ height: `${prompts.length * ENTRY_PX}px`, paddingTop: `${first * ENTRY_PX}px` }}>{entries}</ol>
    </nav>
  );
}

export function Outline({ view, turn }: { view: ViewState; turn: number }) {
  return (
    <aside class="outline">
      <fieldset class="filters">
        <legend class="caption">Show</legend>
        {FILTER_NAMES.map((name) => (
          <button key={name} type="button" aria-pressed={view.filter === name} onClick={() => view.setFilter(name)}>
            {name}
          </button>
        ))}
      </fieldset>
      <p class="caption">Prompts</p>
      <Prompts view={view} turn={turn} />
      <p class="downloads">
        {view.feed.downloads?.map(({ label, href }) => (
          <a key={href} href={href} download="">
            <Icon name="download" />
            {label}
          </a>
        ))}
      </p>
    </aside>
  );
}
