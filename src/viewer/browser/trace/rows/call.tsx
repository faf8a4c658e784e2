/** The row of a tool call, or of a result, change or plan whose call is missing. */

import { plural } from "../../../../base/plural.ts";
import type { PlanEvent, ToolAction, ToolCallEvent } from "../../../../trace/schema.ts";
import { stripEscapes } from "../../../escapes.ts";
import { CHANGE_VERBS, callTitle, duration, failureNote, firstLine, plainLine, shortPath } from "../../../wording.ts";
import { displayedRow, eventsOfKind, type TraceRow, tally } from "../row.ts";
import { Snapshots } from "../terminals/terminals.tsx";
import { Delta } from "../text/diff.tsx";
import { CallBody } from "./call-body.tsx";
import { Fold, type Heading, type RowProps } from "./fold.tsx";

const SLOW_MS = 2000;

const VARIANTS: Partial<Record<ToolAction, Heading["variant"]>> = {
  ...{ read: "path", edit: "path" },
  ...{ shell: "code", search: "code", web: "code", script: "code", other: "code" },
};

function planLine({ text = "", steps }: PlanEvent): string {
  if (!steps) return plainLine(text);
  const done = steps.filter(({ status }) => status === "completed").length;
  const active = steps.find(({ status }) => status === "in_progress");
  return `${done} of ${steps.length} done${active ? ` · ${firstLine(active.text)}` : ""}`;
}

function titleOf(row: TraceRow, call: ToolCallEvent | undefined, cwd: string | undefined): Heading {
  const changes = eventsOfKind(row, "file_change");
  const [plan] = eventsOfKind(row, "plan");
  if (changes[0] && (!call || call.action === "edit")) {
    const subject = changes.map(({ path, movedTo }) => shortPath(movedTo ?? path, cwd)).join(", ");
    return { icon: "edit", verb: changes[1] ? "Edit" : CHANGE_VERBS[changes[0].change], subject, variant: "path" };
  }
  if (plan) return { icon: "plan", verb: "Plan", subject: planLine(plan) };
  if (!call) return { icon: "other", verb: "Result", subject: "of a call that is not in the trace" };
  const title = { icon: call.action, ...callTitle(call, cwd) };
  if (row.children.length > 0) return { ...title, subject: plural(row.children.length, "call") };
  return { ...title, variant: VARIANTS[call.action] };
}

/** The line of a failure's output that most likely says what went wrong. */
function errorLine(output: string): string {
  const lines = stripEscapes(output)
    .replace(/<\/?tool_use_error>/g, "")
    .split(/[\r\n]+/)
    .filter((line) => line.trim() && !/^(Exit code|Script (failed|error:$)|Wall time|Output:$)/.test(line));
  return firstLine(lines.find((line) => /error\b|fail|fatal|not found|denied/i.test(line)) ?? lines.at(-1) ?? "");
}

export function CallRow({ row, view }: RowProps) {
  const shown = displayedRow(row);
  const cwd = view.feed.header?.cwd;
  const [call] = eventsOfKind(shown, "tool_call");
  const results = [...eventsOfKind(shown, "tool_result"), ...(shown === row ? [] : eventsOfKind(row, "tool_result"))];
  const failure = results.find(({ failed }) => failed);
  const elapsedMs = results[0]?.durationMs ?? Date.parse(results[0]?.time ?? "") - Date.parse(call?.time ?? "");
  const isWaiting = call && shown.parts.length === 0 && results.length === 0;
  const isRunning = view.feed.status === "live" && row.event.id > (view.timeline.prompts.at(-1)?.event.id ?? "");
  const facts = (
    <>
      <Delta {...tally([{ ...shown, children: [], subagents: [] }])} />
      {elapsedMs >= SLOW_MS && <span>{duration(elapsedMs)}</span>}
      {isWaiting && view.feed.status !== "loading" && <span>{isRunning ? "running…" : "no result"}</span>}
      {failure && <span class="badge bad">{failureNote(failure)}</span>}
    </>
  );
  return (
    <>
      <Fold {...{ row, view, facts }} {...titleOf(shown, call, cwd)} preview={failure && errorLine(failure.output)}>
        <CallBody row={shown} script={shown === row ? undefined : row} cwd={cwd} />
      </Fold>
      <Snapshots row={row} view={view} />
    </>
  );
}
