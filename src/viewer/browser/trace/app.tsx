/** Lays the page out, and joins the reader's state to scrolling, focus and the address. */

import { Component, createRef } from "preact";
import { LONE_RECORDING } from "../../../trace/terminal-events.ts";
import { stripEscapes } from "../../escapes.ts";
import { sessionName } from "../../wording.ts";
import { Help, handleKey } from "./chrome/keys.tsx";
import { Outline, turnOf } from "./chrome/outline.tsx";
import { Summary } from "./chrome/summary.tsx";
import { shownStatus, stuckNote, Toolbar } from "./chrome/toolbar.tsx";
import { findRanges, paintMatches } from "./highlight.ts";
import { Icon } from "./icon.tsx";
import type { Reader } from "./reader.ts";
import type { Row } from "./row.ts";
import { EventRow } from "./rows/event-row.tsx";
import { Dock, LoneRecording } from "./terminals/terminals.tsx";
import { TOP_INSET_PX, WindowedList } from "./windowed-list.tsx";

const isInView = (box: DOMRect | undefined) => !!box && box.bottom > TOP_INSET_PX && box.top < innerHeight;

export class App extends Component<{ reader: Reader }, { isMenuOpen: boolean; turn: number }> {
  override state = { isMenuOpen: false, turn: 0 };
  readonly #list = createRef<WindowedList<Row>>();
  /** The row that the reader was sent to, until it is drawn. */
  #arrival: Row | undefined;

  override componentDidMount(): void {
    const { reader } = this.props;
    reader.onChange = (target) => {
      if (target) this.#bring(target);
      this.forceUpdate();
    };
    const followAddress = () => location.hash && reader.goToId(location.hash.slice(1));
    addEventListener("hashchange", followAddress);
    addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.setState({ isMenuOpen: false });
      if (reader.feed.header?.harness !== LONE_RECORDING) handleKey(event, reader);
    });
    addEventListener("click", ({ target }) => {
      // A second click on the same link changes no address, but must still go there.
      if ((target as Element).closest("a")?.href === location.href) followAddress();
      if ((target as Element).closest(".outline a, .outline button, main")) this.setState({ isMenuOpen: false });
    });
    // The browser would restore an offset into rows whose heights are not known yet.
    history.scrollRestoration = "manual";
    followAddress();
  }

  /** Scrolls only when it must, so that stepping through the rows on the screen leaves them still. */
  #bring(row: Row): void {
    const box = this.#list.current?.elementOf(row)?.getBoundingClientRect();
    const isPlain = box && box.top >= TOP_INSET_PX && box.top + Math.max(box.height, 120) < innerHeight;
    if (!isPlain || row.turn) this.#list.current?.show(row);
    this.#arrival = row;
  }

  readonly #onDrawn = (): void => {
    const { pattern } = this.props.reader;
    const element = this.#arrival && this.#list.current?.elementOf(this.#arrival);
    this.#arrival = undefined;
    paintMatches(pattern);
    if (!element) return;
    if (document.activeElement?.closest("search") == null) element.focus({ preventScroll: true });
    const match = pattern && findRanges(element, pattern)[0]?.getBoundingClientRect();
    if (match && match.bottom > innerHeight) scrollBy(0, match.top - innerHeight / 2);
  };

  readonly #onPlace = (top: Row | undefined, isAtEnd: boolean): void => {
    const { reader } = this.props;
    const { current } = reader;
    const box = current && this.#list.current?.elementOf(current)?.getBoundingClientRect();
    reader.top = top;
    // Keys go on from where the reader has scrolled to.
    reader.hasLeftCurrent = !isInView(box);
    const turn = turnOf(reader, isInView(box) ? current : top);
    if (turn !== this.state.turn || isAtEnd !== reader.isAtEnd) this.setState({ turn });
    reader.isAtEnd = isAtEnd;
  };

  override render() {
    const { reader } = this.props;
    const { status, header } = reader.feed;
    const title = reader.summary.title ?? (header ? sessionName(header) : "Agent session");
    document.title = stripEscapes(title);
    if (status === "deleted") {
      return (
        <main class="gone">
          <h1>This session is no longer shared</h1>
          <p role="alert">It was deleted, or its link has expired.</p>
        </main>
      );
    }
    if (header?.harness === LONE_RECORDING) return <LoneRecording reader={reader} />;
    return (
      <div class={`app ${this.state.isMenuOpen ? "menu-open" : ""}`}>
        <Toolbar
          reader={reader}
          title={title}
          isMenuOpen={this.state.isMenuOpen}
          onMenu={() => this.setState({ isMenuOpen: !this.state.isMenuOpen })}
        />
        <Outline reader={reader} turn={this.state.turn} />
        <main aria-busy={status === "loading"}>
          <Summary reader={reader} title={title} />
          <WindowedList
            handle={this.#list}
            rows={reader.rows}
            draw={(row) => <EventRow key={row.event.id} row={row} reader={reader} />}
            revision={reader.revision}
            follows={status !== "loading"}
            onDrawn={this.#onDrawn}
            onPlace={this.#onPlace}
          />
          <p class="milestone last">{lastLine(reader)}</p>
          <div class="floating">
            {reader.filter !== "Everything" && (
              <button type="button" class="pill" onClick={() => reader.setFilter("Everything")}>
                Only {reader.filter.toLowerCase()} · <b>Show everything</b>
              </button>
            )}
            {status === "live" && !reader.isAtEnd && (
              <button type="button" class="pill" onClick={() => this.#list.current?.show("end")}>
                <Icon name="down" /> Follow
              </button>
            )}
          </div>
        </main>
        <Dock reader={reader} />
        <Help />
      </div>
    );
  }
}

function lastLine({ feed, rows, filter }: Reader): string {
  const status = shownStatus(feed);
  if (status === "stuck") return stuckNote(feed);
  if (status === "loading") return "Loading…";
  if (status === "failed") return "The rest of this session could not be loaded";
  if (rows.length === 0 && filter !== "Everything") return `No ${filter.toLowerCase()} in this session`;
  return status === "ended" ? "End of the trace" : "Waiting for the agent…";
}
