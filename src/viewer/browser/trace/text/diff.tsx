import { ClampedCode } from "./code.tsx";
import { diffLines } from "./diff-lines.ts";
import { languageOf } from "./syntax.ts";
import { Spans } from "./text.tsx";

const TAGS = { added: "ins", removed: "del", same: "code", note: "code" } as const;

function drawDiff(diff: string, language?: string) {
  const drawn = diffLines(diff, language).map(({ kind, oldNumber, newNumber, spans }, i) => {
    const Tag = TAGS[kind];
    return (
      <div class={`line ${kind}`} key={i}>
        <span class="number" data-number={oldNumber} />
        <span class="number" data-number={newNumber} />
        <Tag>
          <Spans spans={spans} />
        </Tag>
      </div>
    );
  });
  // Drops the first hunk's header if it holds only line numbers, which the gutter shows.
  return <div class="lines">{/^@@( [-+\d, ]+@@)?\n/.test(diff) ? drawn.slice(1) : drawn}</div>;
}

export function Diff({ diff, path }: { diff: string; path: string }) {
  return (
    <div class="code diff">
      <ClampedCode code={diff.replace(/\n$/, "")} language={languageOf(path)} lines={18} draw={drawDiff} />
    </div>
  );
}

export function Delta({ added, removed }: { added: number; removed: number }) {
  return (
    <span class="delta">
      {added > 0 && <span class="plus">+{added}</span>} {removed > 0 && <span class="minus">−{removed}</span>}
    </span>
  );
}
