/** The bar that stays at the top: status, search and the page's switches. */

import { useRef } from "preact/hooks";
import { exact } from "../../../../base/plural.ts";
import type { FeedStatus } from "../../../feed.ts";
import { Icon, IconButton, toggleTheme } from "../../shared/icon.tsx";
import type { TraceRow } from "../row.ts";
import { Text } from "../text/text.tsx";
import type { ViewState } from "../view-state.ts";
import { showHelp } from "./keys.tsx";

const STATUSES: Partial<Record<FeedStatus | "stuck", string>> = {
  loading: "Loading",
  live: "Live",
  reconnecting: "Reconnecting",
  failed: "Incomplete",
  stuck: "Stuck",
};

/** A share is stuck if the server refuses its uploads. That is shown only while the page is up to date. */
export function shownStatus({ status, stuck }: ViewState["feed"]): FeedStatus | "stuck" {
  return stuck && (status === "live" || status === "ended") ? "stuck" : status;
}

export const stuckNote = ({ stuck }: ViewState["feed"]) =>
  `This share is stuck: ${stuck}. Its newest events are missing.`;

/** A search jumps to its first match and unfolds it, so it waits for a pause in the typing. */
const TYPING_PAUSE_MS = 200;

function Search({ view }: { view: ViewState }) {
  const typing = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  const search = (query: string) => {
    clearTimeout(typing.current);
    typing.current = undefined;
    view.search(query);
  };
  const { hits, pattern, current } = view;
  const place = hits.indexOf(current as TraceRow) + 1;
  return (
    <search class="search">
      <Icon name="search" />
      <input
        id="search"
        type="text"
        placeholder="Search"
        aria-label="Search the session"
        autocomplete="off"
        spellcheck={false}
        onInput={({ currentTarget: { value } }) => {
          clearTimeout(typing.current);
          typing.current = setTimeout(() => search(value), TYPING_PAUSE_MS);
        }}
        onKeyDown={({ key, shiftKey, currentTarget: input }) => {
          if (key === "Escape") input.blur();
          else if (key === "Enter" && typing.current !== undefined) search(input.value);
          else if (key === "Enter") view.stepToHit(shiftKey ? -1 : 1);
        }}
      />
      <output>{pattern && `${place ? `${exact(place)} of ` : ""}${exact(hits.length)}${place ? "" : " found"}`}</output>
      {pattern ? (
        <>
          <IconButton icon="up" label="Previous match" onClick={() => view.stepToHit(-1)} />
          <IconButton icon="down" label="Next match" onClick={() => view.stepToHit(1)} />
        </>
      ) : (
        <kbd>/</kbd>
      )}
    </search>
  );
}

interface ToolbarProps {
  view: ViewState;
  title: string;
  isMenuOpen: boolean;
  onMenu(): void;
}

export function Toolbar({ view, title, isMenuOpen, onMenu }: ToolbarProps) {
  const { stuck } = view.feed;
  const status = shownStatus(view.feed);
  return (
    <header class="toolbar">
      <IconButton icon="menu" label="Prompts and filters" aria-expanded={isMenuOpen} onClick={onMenu} />
      <span class="brand">trec</span>
      <Text tag="span" class="subject" text={title} />
      <span
        class={`status ${status === "live" ? "good" : "warn"}`}
        role="status"
        data-status={status}
        title={status === "stuck" ? `Stuck: ${stuck}` : undefined}
      >
        {STATUSES[status]}
      </span>
      <Search view={view} />
      <IconButton icon="unfold" label="Unfold or fold everything" onClick={() => view.toggleAll()} />
      <IconButton icon="theme" label="Light or dark" onClick={toggleTheme} />
      <IconButton icon="question" label="Keyboard shortcuts" onClick={showHelp} />
    </header>
  );
}
