/** The head of the page: what the session was, and what it cost and changed. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { exact, plural } from "../../../../base/plural.ts";
import { totalTokens } from "../../../../trace/summary.ts";
import { duration, harnessName, rounded, shortPath, tokenBreakdown } from "../../../wording.ts";
import { displayedRow, eventsOfKind } from "../row.ts";
import { TerminalList } from "../terminals/terminals.tsx";
import { Delta } from "../text/diff.tsx";
import { Text } from "../text/text.tsx";
import type { ViewState } from "../view-state.ts";
import { shownStatus, stuckNote } from "./toolbar.tsx";

const FILES_AT_FIRST = 6;

function Figure(props: { label: string; value: string; title?: string; children?: ComponentChildren }) {
  return (
    <div title={props.title}>
      <dt>{props.label}</dt>
      <dd class="value">{props.value}</dd>
      <dd>{props.children}</dd>
    </div>
  );
}

function Files({ view }: { view: ViewState }) {
  const { files } = view.summary;
  const [showsAll, setShowsAll] = useState(false);
  const goToEdit = (file: string) =>
    view.seek(0, (row) => eventsOfKind(displayedRow(row), "file_change").some((c) => (c.movedTo ?? c.path) === file));
  if (files.length === 0) return null;
  return (
    <ul class="files" aria-label="Files changed">
      {(showsAll ? files : files.slice(0, FILES_AT_FIRST)).map((file) => (
        <li key={file.path}>
          <button type="button" onClick={() => goToEdit(file.path)}>
            <Text tag="code" text={shortPath(String(file.path), view.feed.header?.cwd)} />
            <Delta {...file} />
          </button>
        </li>
      ))}
      {!showsAll && files.length > FILES_AT_FIRST && (
        <li>
          <button type="button" onClick={() => setShowsAll(true)}>
            and {exact(files.length - FILES_AT_FIRST)} more
          </button>
        </li>
      )}
    </ul>
  );
}

export function Summary({ view, title }: { view: ViewState; title: string }) {
  const { header, skipped } = view.feed;
  const { tokens, files, models, startedAt, durationMs, prompts, toolCalls, failedCalls, subagents } = view.summary;
  const start = startedAt && new Date(startedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const harness = header && [harnessName(header), header.harnessVersion].filter(Boolean).join(" ");
  const context = [harness, models.join(", "), start, header?.gitBranch, header?.cwd].filter(Boolean) as string[];
  const sum = (side: "added" | "removed") => files.reduce((total, file) => total + file[side], 0);
  const unread = (skipped?.malformed ?? 0) + (skipped?.unknown ?? 0);
  const total = totalTokens(tokens);
  return (
    <section class="summary" aria-label="Summary">
      <Text tag="h1" text={title} />
      <ul class="context">
        {context.map((fact, i) => (
          <Text tag="li" key={i} text={fact} />
        ))}
      </ul>
      <dl class="figures">
        <Figure label="Duration" value={startedAt ? duration(durationMs) : "–"}>
          {plural(prompts, "prompt")}
        </Figure>
        <Figure label="Tool calls" value={exact(toolCalls)}>
          {failedCalls > 0 && (
            <button type="button" class="minus" onClick={() => view.setFilter("Failures")}>
              {exact(failedCalls)} failed
            </button>
          )}
          {subagents > 0 && <span>{plural(subagents, "subagent")}</span>}
        </Figure>
        <Figure label="Tokens" value={total ? rounded(total) : "–"} title={tokenBreakdown(tokens)}>
          {total > 0 && <span>{rounded(tokens.output)} output</span>}
          {tokens.cacheRead > 0 && <span>{rounded(tokens.cacheRead)} cached</span>}
        </Figure>
        <Figure label="Files changed" value={exact(files.length)}>
          <Delta added={sum("added")} removed={sum("removed")} />
        </Figure>
      </dl>
      <Files view={view} />
      <TerminalList view={view} />
      {shownStatus(view.feed) === "stuck" && <p class="banner warn">{stuckNote(view.feed)}</p>}
      {unread > 0 && <p class="banner warn">trec could not use {plural(unread, "line")} of this session's files.</p>}
    </section>
  );
}
