/** The review page's controls. */

import { useEffect, useState } from "preact/hooks";
import type { ReviewChoices, ReviewOutcome } from "../../review.ts";
import { callTitle, firstLine } from "../../wording.ts";
import { displayedRow, type TraceRow } from "../trace/row.ts";
import { FindingList } from "./findings.tsx";
import type { ReviewState } from "./review-state.ts";

function labelOf(row: TraceRow): string {
  const { event } = displayedRow(row);
  const text = event.kind === "tool_call" ? callTitle(event, undefined).subject : "text" in event && event.text;
  return `${row.turn ? `Prompt ${row.turn}: ` : ""}${firstLine(text || event.kind)}`;
}

export function OmitButton({ row, review }: { row: TraceRow; review: ReviewState }) {
  const { id, kind } = row.event;
  if (kind === "omitted") return null;
  function omit(): void {
    const scope = row.turn ? "turn" : "event";
    review.change({ omit: [...review.choices.omit, { id, scope }], labels: { [id]: labelOf(row) } });
  }
  return (
    <button type="button" class="pill omit" onClick={omit}>
      {row.turn ? "Leave out this turn" : "Leave out"}
    </button>
  );
}

/** Text that is selected in the session fills the field. */
function HideField({ review }: { review: ReviewState }) {
  const [text, setText] = useState("");
  useEffect(() => {
    const take = () => {
      const selection = getSelection();
      const selected = selection?.toString().trim();
      if (selected && selection?.anchorNode?.parentElement?.closest("#app")) setText(selected.replace(/\s+/g, " "));
    };
    document.addEventListener("selectionchange", take);
    return () => document.removeEventListener("selectionchange", take);
  }, []);
  function submit(event: Event): void {
    event.preventDefault();
    review.change({ hidden: [...review.choices.hidden, text.trim()] });
    setText("");
  }
  return (
    <form onSubmit={submit}>
      <label class="search">
        <input
          aria-label="Text to hide"
          placeholder="Type or select text"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      <button type="submit" class="pill" disabled={text.trim() === ""}>
        Hide everywhere
      </button>
    </form>
  );
}

function ChangeList({ review }: { review: ReviewState }) {
  const { omit, hidden, restored, noTerminals } = review.choices;
  const label = (key: string) => review.choices.labels?.[key] ?? key;
  const without = <T,>(list: T[], item: T) => list.filter((other) => other !== item);
  type Change = [verb: string, subject: string, undo: Partial<ReviewChoices>];
  const changes = [
    ...omit.map((item): Change => ["Left out", label(item.id), { omit: without(omit, item) }]),
    ...hidden.map((text): Change => ["Hid", text, { hidden: without(hidden, text) }]),
    ...restored.map((digest): Change => ["Restored", label(digest), { restored: without(restored, digest) }]),
  ];
  if (noTerminals) changes.push(["Left out", "all terminals", { noTerminals: false }]);
  if (changes.length === 0) return null;
  return (
    <section aria-label="Your changes">
      <h2>Your changes</h2>
      <ul>
        {changes.map(([verb, subject, undo]) => (
          <li key={verb + subject}>
            <span class="subject">
              <b>{verb}</b> {subject}
            </span>
            <button type="button" class="pill" onClick={() => review.change(undo)}>
              Undo
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

const HEADINGS = { published: "Published", saved: "Saved", cancelled: "Cancelled", failed: "The share failed" };

function Ending({ status, detail }: ReviewOutcome) {
  return (
    <aside class="review ended" aria-label="Review">
      <header aria-live="polite">
        <h1>{HEADINGS[status]}</h1>
        <p>{status === "published" ? <a href={detail}>{detail}</a> : detail}</p>
      </header>
    </aside>
  );
}

export function ReviewPanel({ review }: { review: ReviewState }) {
  const { preview, outcome, isBusy, problem } = review;
  if (outcome) return <Ending {...outcome} />;
  const findings = preview?.findings ?? [];
  // Strings that readers would see come first.
  const doubtful = findings.filter(({ isDoubtful }) => isDoubtful).sort((a, b) => Number(!!a.mark) - Number(!!b.mark));
  const hasTerminals = preview?.events.some(({ kind }) => kind === "terminal");
  return (
    <aside class="review" aria-label="Review" aria-busy={isBusy}>
      <header>
        <h1>Review before sharing</h1>
        <p>This panel is not shared. Point at a prompt or an event to leave it out.</p>
        <HideField review={review} />
        {hasTerminals && (
          <button type="button" class="pill" onClick={() => review.change({ noTerminals: true })}>
            Leave out all terminals
          </button>
        )}
      </header>
      <div class="lists">
        <ChangeList review={review} />
        <FindingList title="Doubtful" findings={doubtful} review={review} />
        <FindingList title="Findings" findings={findings.filter(({ isDoubtful }) => !isDoubtful)} review={review} />
      </div>
      <footer>
        {problem && (
          <p class="bad" role="alert">
            {problem}
          </p>
        )}
        <p>{isBusy ? "Working…" : preview?.notes.join(" ")}</p>
        <button type="button" class="pill primary" disabled={isBusy} onClick={() => review.decide("publish")}>
          {preview?.isLocal ? "Save" : "Publish"}
        </button>
        <button type="button" class="pill" disabled={isBusy} onClick={() => review.decide("cancel")}>
          Cancel
        </button>
      </footer>
    </aside>
  );
}
