/** Lays the page out, and connects `ViewState` to scrolling, focus and the URL's fragment. */

import { Component, createRef } from "preact";
import { LONE_RECORDING } from "../../../trace/terminal-events.ts";
import { stripEscapes } from "../../escapes.ts";
import { sessionName } from "../../wording.ts";
import { Icon } from "../shared/icon.tsx";
import { Help, handleKey } from "./chrome/keys.tsx";
import { Outline, turnOf } from "./chrome/outline.tsx";
import { Summary } from "./chrome/summary.tsx";
import { shownStatus, stuckNote, Toolbar } from "./chrome/toolbar.tsx";
import { findRanges, paintMatches } from "./highlight.ts";
import type { TraceRow } from "./row.ts";
import { EventRow } from "./rows/event-row.tsx";
import { Dock, LoneRecording } from "./terminals/terminals.tsx";
import type { ViewState } from "./view-state.ts";
import { TOP_INSET_PX, WindowedList } from "./windowed-list.tsx";

const isInView = (box: DOMRect | undefined) => !!box && box.bottom > TOP_INSET_PX && box.top < innerHeight;

export class App extends Component<{ view: ViewState }, { isMenuOpen: boolean; turn: number }> {
  override state = { isMenuOpen: false, turn: 0 };
  readonly #list = createRef<WindowedList<TraceRow>>();
  /** The row that was navigated to. It gets the focus after the next render. */
  #rowToFocus: TraceRow | undefined;

  override componentDidMount(): void {
    const { view } = this.props;
    view.onChange = (target) => {
      if (target) this.#reveal(target);
      this.forceUpdate();
    };
    const followAddress = () => location.hash && view.goToId(location.hash.slice(1));
    addEventListener("hashchange", followAddress);
    addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.setState({ isMenuOpen: false });
      if (view.feed.header?.harness !== LONE_RECORDING) handleKey(event, view);
    });
    addEventListener("click", ({ target }) => {
      // A second click on the same link fires no `hashchange`, but must still go to the event.
      if ((target as Element).closest("a")?.href === location.href) followAddress();
      if ((target as Element).closest(".outline a, .outline button, main")) this.setState({ isMenuOpen: false });
    });
    // The browser would restore an offset into rows whose heights are not known yet.
    history.scrollRestoration = "manual";
    followAddress();
  }

  /** Scrolls only when it must, so that stepping through the rows on the screen leaves them still. */
  #reveal(row: TraceRow): void {
    const box = this.#list.current?.elementOf(row)?.getBoundingClientRect();
    const isFullyVisible = box && box.top >= TOP_INSET_PX && box.top + Math.max(box.height, 120) < innerHeight;
    if (!isFullyVisible || row.turn) this.#list.current?.show(row);
    this.#rowToFocus = row;
  }

  readonly #onDrawn = (): void => {
    const { pattern } = this.props.view;
    const element = this.#rowToFocus && this.#list.current?.elementOf(this.#rowToFocus);
    this.#rowToFocus = undefined;
    paintMatches(pattern);
    if (!element) return;
    if (document.activeElement?.closest("search") == null) element.focus({ preventScroll: true });
    const match = pattern && findRanges(element, pattern)[0]?.getBoundingClientRect();
    if (match && match.bottom > innerHeight) scrollBy(0, match.top - innerHeight / 2);
  };

  readonly #onScrolled = (top: TraceRow | undefined, isAtEnd: boolean): void => {
    const { view } = this.props;
    const { current } = view;
    const box = current && this.#list.current?.elementOf(current)?.getBoundingClientRect();
    view.top = top;
    view.hasLeftCurrent = !isInView(box);
    const turn = turnOf(view, isInView(box) ? current : top);
    if (turn !== this.state.turn || isAtEnd !== view.isAtEnd) this.setState({ turn });
    view.isAtEnd = isAtEnd;
  };

  override render() {
    const { view } = this.props;
    const { status, header } = view.feed;
    const title = view.summary.title ?? (header ? sessionName(header) : "Agent session");
    // Until something arrives, the share may be an agent's session or a recording.
    const isBlank = status === "loading" && !header && view.rows.length === 0;
    if (!isBlank) document.title = stripEscapes(title);
    if (status === "deleted") {
      return (
        <main class="gone">
          <h1>This session is private, or no longer shared</h1>
          <p role="alert">
            It may have been deleted, or have expired. If it is private, <a href="../">sign in</a> and open the link
            again.
          </p>
        </main>
      );
    }
    if (header?.harness === LONE_RECORDING) return <LoneRecording view={view} />;
    return (
      <div class={`app ${this.state.isMenuOpen ? "menu-open" : ""} ${isBlank ? "blank" : ""}`}>
        <Toolbar
          view={view}
          title={title}
          isMenuOpen={this.state.isMenuOpen}
          onMenu={() => this.setState({ isMenuOpen: !this.state.isMenuOpen })}
        />
        <Outline view={view} turn={this.state.turn} />
        <main aria-busy={status === "loading"}>
          <Summary view={view} title={title} />
          <WindowedList
            handle={this.#list}
            rows={view.rows}
            draw={(row) => <EventRow key={row.event.id} row={row} view={view} />}
            revision={view.revision}
            follows={status !== "loading"}
            onDrawn={this.#onDrawn}
            onScrolled={this.#onScrolled}
          />
          <p class="milestone last">{lastLine(view)}</p>
          <div class="floating">
            {view.filter !== "Everything" && (
              <button type="button" class="pill" onClick={() => view.setFilter("Everything")}>
                Only {view.filter.toLowerCase()} · <b>Show everything</b>
              </button>
            )}
            {status === "live" && !view.isAtEnd && (
              <button type="button" class="pill" onClick={() => this.#list.current?.show("end")}>
                <Icon name="down" /> Follow
              </button>
            )}
          </div>
        </main>
        <Dock view={view} />
        <Help />
      </div>
    );
  }
}

function lastLine({ feed, rows, filter }: ViewState): string {
  const status = shownStatus(feed);
  if (status === "stuck") return stuckNote(feed);
  if (status === "loading") return "Loading…";
  if (status === "failed") return "The rest of this session could not be loaded";
  if (rows.length === 0 && filter !== "Everything") return `No ${filter.toLowerCase()} in this session`;
  return status === "ended" ? "End of the trace" : "Waiting for the agent…";
}
