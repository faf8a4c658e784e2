/** Lists what redaction hid or doubted, with a button that reverses each decision. */

import { useState } from "preact/hooks";
import { plural } from "../../../base/plural.ts";
import type { Finding } from "../../../publish/redact/finding.ts";
import type { ReviewState } from "./review-state.ts";

const PAGE_FINDINGS = 50;

function FindingRow({ finding, review }: { finding: Finding; review: ReviewState }) {
  const { value, digest, kind, mark, isDoubtful, events } = finding;
  const [visits, setVisits] = useState(0);
  function goToNext(): void {
    const id = events[visits % events.length] ?? "";
    if (id === "session") scrollTo(0, 0);
    else review.view.goToId(id);
    setVisits(visits + 1);
  }
  function restore(): void {
    review.change({ restored: [...review.choices.restored, digest], labels: { [digest]: value } });
  }
  return (
    <li>
      <button type="button" class="finding" title="Go to it" onClick={goToNext}>
        <code>{value}</code>
        <small>
          {mark ? <span class="badge good">hidden</span> : <span class="badge warn">shown</span>} {kind} ·{" "}
          {plural(events.length, "event")}
        </small>
      </button>
      {/* A doubtful value that is hidden in one place may still show in another. */}
      {isDoubtful && (
        <button
          type="button"
          class="pill"
          title="Hide it everywhere"
          onClick={() => review.change({ hidden: [...review.choices.hidden, value] })}
        >
          Hide
        </button>
      )}
      {mark && (
        <button type="button" class="pill" onClick={restore}>
          Restore
        </button>
      )}
    </li>
  );
}

export function FindingList({ title, findings, review }: { title: string; findings: Finding[]; review: ReviewState }) {
  const [count, setCount] = useState(PAGE_FINDINGS);
  return (
    <section aria-label={title}>
      <h2>
        {title} · {findings.length}
      </h2>
      <ul>
        {findings.slice(0, count).map((finding) => (
          <FindingRow key={finding.digest} finding={finding} review={review} />
        ))}
      </ul>
      {findings.length > count && (
        <button type="button" class="pill" onClick={() => setCount(count + PAGE_FINDINGS)}>
          Show more
        </button>
      )}
    </section>
  );
}
