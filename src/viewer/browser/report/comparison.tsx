/** One comparison: its verdict and, when open, its screens with the differing cells marked. */

import { useState } from "preact/hooks";
import { DEFAULT_LOOK } from "../../../render/look.ts";
import type { PaneMark, ReportAbout, ReportItem, StillPanel } from "../../stills-data.ts";
import { naturalSize } from "../player/screen.tsx";
import { Icon } from "../shared/icon.tsx";
import { StillView } from "../stills/still.tsx";

const { cellWidth, cellHeight, padding } = DEFAULT_LOOK;

const kindsIn = (marks: PaneMark[]) => [...new Set(marks.map(({ kind }) => kind))];

/** One SVG path for each kind, since a screen may have thousands of marks. Changed rows get a tick in the margin. */
function Marks({ pane }: { pane: StillPanel }) {
  const { width, height } = naturalSize(pane, DEFAULT_LOOK);
  const box = (left: number, y: number, length: number) =>
    `M${left} ${padding + y * cellHeight}h${length}v${cellHeight}h${-length}z`;
  const rows = new Set(pane.marks.flatMap(({ kind, y }) => (kind === "masked" ? [] : y)));
  return (
    <svg class="marks" viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
      <path class="ticks" d={Array.from(rows, (y) => box(0, y, 4)).join("")} />
      {kindsIn(pane.marks).map((kind) => {
        const own = pane.marks.filter((mark) => mark.kind === kind);
        return (
          <path class={kind} d={own.map((m) => box(padding + m.x * cellWidth, m.y, m.width * cellWidth)).join("")} />
        );
      })}
    </svg>
  );
}

interface ComparisonProps {
  item: ReportItem;
  labels: ReportAbout["labels"];
  /** Swaps the two screens. Toggling it makes a small difference easy to spot. */
  swapped: boolean;
  isAlone: boolean;
}

function Evidence({ item: { message, notes, panes }, labels, swapped }: ComparisonProps) {
  const widths = panes.map((pane) => naturalSize(pane, DEFAULT_LOOK).width);
  const widest = Math.max(...widths);
  const kinds = kindsIn(panes.flatMap(({ marks }) => marks));
  return (
    <div class="evidence">
      {message?.includes("\n") && <pre>{message}</pre>}
      <div class="panes" style={{ "--widest": `${widest}px` }}>
        {(swapped ? panes.toReversed() : panes).map((pane) => (
          <figure key={pane.frame} class={pane.side}>
            <figcaption>
              {pane.side && <b>{labels[pane.side]}</b>} {pane.cols}×{pane.rows}
            </figcaption>
            <div style={{ width: `${(100 * (widths[panes.indexOf(pane)] ?? 0)) / widest}%` }}>
              <StillView still={pane}>
                <Marks pane={pane} />
              </StillView>
            </div>
          </figure>
        ))}
      </div>
      {kinds.length > 0 && (
        <p class="legend">
          {kinds.map((kind) => (
            <span class={kind}>{kind}</span>
          ))}
        </p>
      )}
      {notes.length > 0 && <pre>{notes.join("\n")}</pre>}
    </div>
  );
}

export function Comparison(props: ComparisonProps) {
  const { name, passed, summary, message } = props.item;
  const [isOpen, setOpen] = useState(!passed || props.isAlone);
  return (
    <details
      class={passed ? "comparison" : "comparison failed"}
      open={isOpen}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>
        <Icon name={passed ? "completed" : "error"} />
        <span class="spoken">{passed ? "Passed:" : "Failed:"}</span>
        <b>{name}</b>
        <span class="verdict">{[...new Set([message?.split("\n")[0], summary])].filter(Boolean).join(" · ")}</span>
        <Icon name={isOpen ? "up" : "down"} />
      </summary>
      {isOpen && <Evidence {...props} />}
    </details>
  );
}
