/**
 * A list that scrolls with the page and draws only the rows near the viewport. When rows change, the first visible row
 * keeps its position on the screen.
 */

import { Component, type ComponentChildren, createRef, type RefObject } from "preact";

interface ListRow {
  /** A guess until the row has been drawn. The list keeps it up to date. */
  height: number;
}

interface ListProps<Item extends ListRow> {
  /** Is set to the list itself, so that the parent can call `show` and `elementOf`. */
  handle: RefObject<WindowedList<Item> | null>;
  /** Give a new array for each change. A row keeps its identity from one array to the next. */
  rows: readonly Item[];
  /** Returns one keyed element, without margins. */
  draw(row: Item): ComponentChildren;
  /** Changes when data arrives. If `follows` is set, a list that is scrolled to its end then stays at the end. */
  revision: number;
  follows: boolean;
  onDrawn(): void;
  onScrolled(row: Item | undefined, isAtEnd: boolean): void;
}

/** A row, and where its top is in the viewport. */
interface ScrollAnchor {
  index: number;
  top: number;
}

/** A list this short is drawn whole, so printing and the browser's own search see all of it. */
const DRAW_ALL_ROWS = 300;
const OVERSCAN_PX = 1000;
/** The window moves by this many rows at once, so that most scroll events draw nothing. */
const STEP_ROWS = 4;
/** The height of the toolbar, plus a margin. */
export const TOP_INSET_PX = 64;

const isAtEnd = () => scrollY + innerHeight >= document.documentElement.scrollHeight - 4;

export class WindowedList<Item extends ListRow> extends Component<ListProps<Item>> {
  readonly #list = createRef<HTMLDivElement>();
  readonly #resizes = new ResizeObserver(() => this.#checkScroll());
  #drawn = { rows: [] as readonly Item[], start: 0, end: 0, revision: 0 };
  #target: Item | "end" | undefined;
  #anchor: ScrollAnchor | "end" | undefined;

  /** Brings a row to the top of the viewport. It may be one that only the next `rows` will hold. */
  show(target: Item | "end"): void {
    this.#target = target;
    this.forceUpdate();
  }

  elementOf(row: Item): HTMLElement | undefined {
    const { rows, start } = this.#drawn;
    return this.#list.current?.children[rows.indexOf(row) - start] as HTMLElement | undefined;
  }

  override componentDidMount(): void {
    this.props.handle.current = this;
    addEventListener("scroll", this.#checkScroll, { passive: true });
    addEventListener("resize", this.#checkScroll);
    if (this.#list.current) this.#resizes.observe(this.#list.current);
    this.componentDidUpdate();
  }

  override componentWillUnmount(): void {
    removeEventListener("scroll", this.#checkScroll);
    removeEventListener("resize", this.#checkScroll);
    this.#resizes.disconnect();
  }

  override componentDidUpdate(): void {
    const anchor = this.#anchor;
    this.#measure();
    if (anchor === "end") scrollTo(scrollX, document.documentElement.scrollHeight);
    else if (anchor) {
      const top =
        this.#list.current?.children[anchor.index - this.#drawn.start]?.getBoundingClientRect().top ?? anchor.top;
      if (Math.abs(top - anchor.top) >= 1) scrollBy(0, top - anchor.top);
    }
    this.props.onDrawn();
    requestAnimationFrame(this.#checkScroll);
  }

  #measure(): void {
    const { rows, start } = this.#drawn;
    for (const [i, element] of [...(this.#list.current?.children ?? [])].entries()) {
      const row = rows[start + i];
      if (row) row.height = element.getBoundingClientRect().height;
    }
  }

  /** The first row that is visible below the toolbar. */
  #place(): ScrollAnchor {
    this.#measure();
    const { rows } = this.#drawn;
    let top = this.#list.current?.getBoundingClientRect().top ?? 0;
    let index = 0;
    for (; index < rows.length - 1; index++) {
      const bottom = top + (rows[index] as Item).height;
      if (bottom > TOP_INSET_PX + 2) break;
      top = bottom;
    }
    return { index, top };
  }

  /** Finds the anchor in a new array of rows: the same row, or else the next row that still exists. */
  #carryOver({ index, top }: ScrollAnchor, rows: readonly Item[]): ScrollAnchor {
    const old = this.#drawn.rows;
    if (old[index] === rows[index]) return { index, top };
    const remaining = new Set(rows);
    const next = old.find((row, i) => i >= index && remaining.has(row));
    if (!next) return { index: Math.max(0, rows.length - 1), top: TOP_INSET_PX };
    return { index: rows.indexOf(next), top: next === old[index] ? top : TOP_INSET_PX };
  }

  #window(rows: readonly Item[], { index, top }: ScrollAnchor): [start: number, end: number] {
    if (rows.length <= DRAW_ALL_ROWS) return [0, rows.length];
    let [start, end] = [index, index];
    for (let y = top; start > 0 && y > -OVERSCAN_PX; ) y -= (rows[--start] as Item).height;
    for (let y = top; end < rows.length && y < innerHeight + OVERSCAN_PX; ) y += (rows[end++] as Item).height;
    return [start - (start % STEP_ROWS), Math.min(rows.length, Math.ceil((end + 1) / STEP_ROWS) * STEP_ROWS)];
  }

  readonly #checkScroll = (): void => {
    const { rows, start, end } = this.#drawn;
    const place = this.#place();
    const [wantedStart, wantedEnd] = this.#window(rows, place);
    // A jump to the end uses estimated heights, so it is repeated until the last row has been drawn.
    if (end < rows.length && isAtEnd()) this.show("end");
    else if (wantedStart !== start || wantedEnd !== end) this.forceUpdate();
    this.props.onScrolled(rows[place.index], isAtEnd());
  };

  override render() {
    const { rows, draw, revision, follows } = this.props;
    const target = this.#target ?? (follows && revision !== this.#drawn.revision && isAtEnd() ? "end" : undefined);
    const targetIndex = target === "end" ? rows.length - 1 : target ? rows.indexOf(target) : -1;
    const now = this.#place();
    // While the summary above the list is in view, the scroll position is left alone.
    const isAbove = targetIndex < 0 && now.index === 0 && now.top > TOP_INSET_PX;
    let place = { index: targetIndex, top: target === "end" ? innerHeight : TOP_INSET_PX };
    if (targetIndex < 0) place = isAbove ? now : this.#carryOver(now, rows);
    const [start, end] = this.#window(rows, place);
    this.#anchor = target === "end" ? "end" : isAbove ? undefined : place;
    this.#target = undefined;
    this.#drawn = { rows, start, end, revision };

    let [above, below] = [0, 0];
    for (let i = 0; i < start; i++) above += (rows[i] as Item).height;
    for (let i = end; i < rows.length; i++) below += (rows[i] as Item).height;
    return (
      <div ref={this.#list} class="rows" style={{ paddingTop: `${above}px`, paddingBottom: `${below}px` }}>
        {rows.slice(start, end).map(draw)}
      </div>
    );
  }
}
