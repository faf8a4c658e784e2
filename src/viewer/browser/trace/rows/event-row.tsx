/** Draws one row, whatever its kind. */

import { useErrorBoundary } from "preact/hooks";
import { plural } from "../../../../base/plural.ts";
import type { PromptEvent } from "../../../../trace/schema.ts";
import { firstLine, milestone, noticeName, plainLine } from "../../../wording.ts";
import { Icon } from "../../shared/icon.tsx";
import { depthOf, isUndone, type TraceRow, tally } from "../row.ts";
import { ActiveSearch, Clamp } from "../text/clamp.tsx";
import { Code, Output } from "../text/code.tsx";
import { Delta } from "../text/diff.tsx";
import { Markdown } from "../text/markdown.tsx";
import { Text } from "../text/text.tsx";
import { CallRow } from "./call.tsx";
import { Attachments, Fold, type RowProps } from "./fold.tsx";

const CLOCK = new Intl.DateTimeFormat(undefined, { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

export function clockOf({ event }: TraceRow): string | undefined {
  const time = Date.parse(event.time ?? "");
  return Number.isNaN(time) ? undefined : CLOCK.format(time);
}

export const linkTo = ({ event }: TraceRow) => `#${event.id}`;

function Prompt({ row, prompt }: { row: TraceRow; prompt: PromptEvent }) {
  const Label = row.turn ? "h2" : "p";
  return (
    <div class="prompt">
      <Label class="prompt-label">
        {row.turn ? `Prompt ${row.turn}` : "Task"}
        {prompt.midTurn && <span class="badge">sent while the agent worked</span>}
        {row.undone && <span class="badge warn">undone</span>}
      </Label>
      <Clamp text={prompt.text} lines={row.turn ? 20 : 6}>
        {(shown) => <Markdown text={shown} typed />}
      </Clamp>
      <Attachments attachments={prompt.attachments} />
    </div>
  );
}

export function Activity({ rows }: { rows: readonly TraceRow[] }) {
  const { calls, failures, ...delta } = tally(rows);
  return (
    <>
      {calls > 0 && <span>{plural(calls, "call")}</span>}
      {failures > 0 && <span class="minus">{failures} failed</span>}
      <Delta {...delta} />
    </>
  );
}

/** Shows, as JSON, an event of an unknown kind or one that could not be drawn. */
function Unknown(props: RowProps) {
  const { event } = props.row;
  return (
    <Fold {...props} icon="other" verb={String(event.kind)} subject="This page does not know how to draw this event">
      <Code code={JSON.stringify(event, null, 2)} language="json" />
    </Fold>
  );
}

function Content(props: RowProps) {
  const { row } = props;
  const { event } = row;
  const line = milestone(event);
  if (line) {
    return (
      <p class="milestone">
        <Icon name={event.kind} />
        <Text tag="span" text={line} />
      </p>
    );
  }
  switch (event.kind) {
    case "prompt":
      return <Prompt row={row} prompt={event} />;
    case "reply":
      return <Markdown text={event.text} />;
    case "thinking":
      return (
        <Fold {...props} icon="thinking" verb="Thinking" subject={plainLine(event.text)}>
          <Markdown text={event.text} />
        </Fold>
      );
    case "tool_call":
    case "tool_result":
    case "file_change":
    case "plan":
      return <CallRow {...props} />;
    case "subagent": {
      // Under its call, the description would only repeat the line above.
      const subject = [event.name, !(row.parent && event.name) && event.description].filter(Boolean).join(": ");
      return (
        <Fold {...props} icon="agent" verb="Subagent" subject={subject} facts={<Activity rows={row.children} />} />
      );
    }
    case "notice": {
      const { topic, text } = event;
      return (
        <Fold {...props} icon={topic === "error" ? topic : "info"} verb={noticeName(topic)} subject={plainLine(text)}>
          {topic === "summary" || topic === "task" ? <Markdown text={text} /> : <Output text={text} />}
        </Fold>
      );
    }
    case "hook":
      return (
        <Fold {...props} icon="info" verb={event.name} subject={firstLine(event.text ?? "")}>
          {event.text && <Output text={event.text} />}
        </Fold>
      );
    default:
      return <Unknown {...props} />;
  }
}

export function EventRow({ row, view }: RowProps) {
  const [error] = useErrorBoundary();
  const isCurrent = row === view.current;
  return (
    <article
      class={`row ${isUndone(row) ? "undone" : ""} ${row.parent ? "nested" : ""}`}
      style={{ "--depth": Math.min(depthOf(row), 6) }}
      data-id={row.event.id}
      data-kind={row.event.kind}
      aria-current={isCurrent || undefined}
      aria-label={isUndone(row) ? "Undone" : undefined}
      tabIndex={-1}
    >
      <ActiveSearch.Provider value={isCurrent ? view.pattern : undefined}>
        {error ? <Unknown row={row} view={view} /> : <Content row={row} view={view} />}
      </ActiveSearch.Provider>
      {view.rowActions?.(row)}
      <a class="permalink" href={linkTo(row)} title={row.event.time} aria-label="Link to this event">
        {clockOf(row) ?? "#"}
      </a>
    </article>
  );
}
