/** Terminals on the trace page: snapshots under their calls, the list in the summary, and the player. */

import type { ComponentChildren } from "preact";
import { useErrorBoundary, useMemo, useState } from "preact/hooks";
import { plural } from "../../../../base/plural.ts";
import { CUT_NOTES, describeLeftOut } from "../../../../publish/terminals/report.ts";
import { hexColor } from "../../../../screen/color.ts";
import type { TerminalEvent } from "../../../../trace/terminal-events.ts";
import { ClipStill, Player } from "../../player/player.tsx";
import { sizeStyle } from "../../player/screen.tsx";
import type { RowProps } from "../rows/fold.tsx";
import { Text } from "../text/text.tsx";
import type { ViewState } from "../view-state.ts";
import { type ShownTerminal, terminalTitle } from "./terminal-store.ts";
import "./terminals.css";

/** A call that loops may take hundreds of snapshots. The player has them all. */
const SNAPSHOTS_PER_CALL = 4;
const TERMINALS_AT_FIRST = 6;

function sizeOf({ clip }: ShownTerminal) {
  return { ...sizeStyle(clip, clip.look), "--paper": hexColor(clip.look.theme.background) };
}

/** A share is other people's data, and one bad screen must not break the page. */
function ErrorBoundary({ children }: { children: ComponentChildren }) {
  const [error] = useErrorBoundary();
  return error ? <p class="terminal-notes">This terminal cannot be drawn.</p> : children;
}

function Name({ head }: { head: TerminalEvent }) {
  return (
    <span class="subject">
      {head.name && <Text tag="b" text={head.name} />} <Text tag="code" text={head.command} />
    </span>
  );
}

function notesOn({ leftOut, cut, lastRecorded }: TerminalEvent): string {
  const later = lastRecorded && "The session had no room to record the terminals after this one.";
  return [describeLeftOut(leftOut ?? {}), cut && CUT_NOTES[cut], later].filter(Boolean).join(" ");
}

export function Snapshots({ row, view }: RowProps) {
  const { terminalStore } = view;
  const snapshots = terminalStore.callsOf(row).filter(({ snapshot }) => snapshot);
  if (snapshots.length === 0) return null;
  const earlier = snapshots.length - SNAPSHOTS_PER_CALL;
  return (
    <div class="snapshots">
      {earlier > 0 && <p class="terminal-notes">The player has {plural(earlier, "earlier snapshot")} of this call.</p>}
      {snapshots.slice(-SNAPSHOTS_PER_CALL).map(({ id, terminal, atMs }) => {
        const shown = terminalStore.terminals.get(terminal) as ShownTerminal;
        return (
          <figure key={id} class="snapshot" style={sizeOf(shown)}>
            <figcaption>
              <Name head={shown.head} />
              <button type="button" onClick={() => view.watch(terminal, atMs)}>
                Open in player
              </button>
            </figcaption>
            <ErrorBoundary>
              <ClipStill clip={shown.clip} timeMs={atMs} />
            </ErrorBoundary>
          </figure>
        );
      })}
    </div>
  );
}

export function TerminalList({ view }: { view: ViewState }) {
  const [showsAll, setShowsAll] = useState(false);
  const heads = [...view.terminalStore.terminals.values()].map(({ head }) => head);
  if (heads.length === 0) return null;
  return (
    <ul class="terminal-list" aria-label="Terminals">
      {(showsAll ? heads : heads.slice(0, TERMINALS_AT_FIRST)).map((head) => (
        <li key={head.id}>
          <button type="button" class="pill" onClick={() => view.watch(head.id, 0, true)}>
            <svg class="icon" viewBox="0 0 16 16" role="img" aria-label="Play">
              <path d="M5 3.5v9l7.5-4.5z" />
            </svg>
            <Name head={head} />
            {(head.cut || head.lastRecorded || head.leftOut?.thinned) && (
              <span class="badge warn">{head.cut || head.lastRecorded ? "cut" : "thinned"}</span>
            )}
          </button>
        </li>
      ))}
      {!showsAll && heads.length > TERMINALS_AT_FIRST && (
        <li>
          <button type="button" class="pill" onClick={() => setShowsAll(true)}>
            and {heads.length - TERMINALS_AT_FIRST} more
          </button>
        </li>
      )}
    </ul>
  );
}

/** The player, over a corner of the page. It follows the selected tool call. */
export function Dock({ view }: { view: ViewState }) {
  const { playing, terminals } = view.terminalStore;
  const shown = playing && terminals.get(playing.id);
  if (!playing || !shown) return null;
  const { head, clip } = shown;
  return (
    <aside class="dock" aria-label="Terminal player" style={sizeOf(shown)}>
      <header>
        {terminals.size === 1 ? (
          <Name head={head} />
        ) : (
          <select
            aria-label="Terminal"
            value={head.id}
            onChange={({ currentTarget }) => view.watch(currentTarget.value, 0)}
          >
            {[...terminals.values()].map(({ head }, i) => (
              <option key={head.id} value={head.id}>
                {i + 1}. {terminalTitle(head).slice(0, 80)}
              </option>
            ))}
          </select>
        )}
        {head.exitCode !== undefined && <span class={`badge ${head.exitCode ? "bad" : ""}`}>exit {head.exitCode}</span>}
        {head.running && view.feed.status === "live" && <span class="badge">running</span>}
        <button type="button" aria-label="Close the player" onClick={() => view.watch(undefined)}>
          ×
        </button>
      </header>
      <ErrorBoundary key={head.id}>
        <Player clip={clip} cue={playing.cue} />
        <p class="terminal-notes">Choose any tool call to see its moment. {notesOn(head)}</p>
      </ErrorBoundary>
    </aside>
  );
}

/** The whole page of a recording that is shared alone. */
export function LoneRecording({ view }: { view: ViewState }) {
  const [shown] = view.terminalStore.terminals.values();
  const cue = useMemo(() => ({ timeMs: 0, play: !matchMedia("(prefers-reduced-motion: reduce)").matches }), []);
  const isLoading = view.feed.status === "loading";
  if (!shown || isLoading)
    return <main class="gone">{isLoading ? "Loading…" : "This recording could not be loaded."}</main>;
  document.title = terminalTitle(shown.head);
  return (
    <main class="lone" style={sizeOf(shown)}>
      <Text tag="h1" text={terminalTitle(shown.head)} />
      <ErrorBoundary>
        <Player clip={shown.clip} cue={cue} ownsKeyboard />
        <p class="terminal-notes">{notesOn(shown.head)}</p>
      </ErrorBoundary>
    </main>
  );
}
