/** What an unfolded call shows: its input, then its diffs, plan and output. */

import type { FileChangeEvent, PlanEvent, ToolCallEvent, ToolResultEvent } from "../../../../trace/schema.ts";
import { shortPath } from "../../../wording.ts";
import { Icon } from "../../shared/icon.tsx";
import { eventsOf, eventsOfKind, type TraceRow } from "../row.ts";
import { Aside } from "../text/clamp.tsx";
import { Listing, Output } from "../text/code.tsx";
import { Delta, Diff } from "../text/diff.tsx";
import { Markdown } from "../text/markdown.tsx";
import { languageOf } from "../text/syntax.ts";
import { Text } from "../text/text.tsx";
import { Input, Options } from "./call-input.tsx";
import { Attachments } from "./fold.tsx";

function Result({ result, call }: { result: ToolResultEvent; call: ToolCallEvent | undefined }) {
  const { output, failed, attachments } = result;
  const action = failed && call?.action !== "shell" ? undefined : call?.action;
  if (!output.trim()) return attachments ? <Attachments attachments={attachments} /> : <p class="empty">No output</p>;
  return (
    <>
      {action === "read" ? (
        <Listing text={output} language={languageOf(call?.target)} />
      ) : action === "agent" && !output.startsWith("{") ? (
        <Markdown text={output} />
      ) : (
        <Output text={output} isTerminal={action === "shell"} />
      )}
      <Attachments attachments={attachments} />
    </>
  );
}

function Change({ change, cwd, isNamed }: { change: FileChangeEvent; cwd: string | undefined; isNamed: boolean }) {
  const paths = [change.path, ...(change.movedTo ? [change.movedTo] : [])].map((path) => shortPath(path, cwd));
  return (
    <>
      {(isNamed || change.movedTo || !change.diff) && (
        <p class="file-name">
          <Text tag="code" text={paths.join(" → ")} />
          {change.change !== "update" && <span class="badge">{change.change === "add" ? "new" : "deleted"}</span>}
          <Delta {...change} />
        </p>
      )}
      {change.diff && <Diff diff={change.diff} path={change.movedTo ?? change.path} />}
    </>
  );
}

function Plan({ plan: { text, steps } }: { plan: PlanEvent }) {
  return (
    <>
      {text && <Markdown text={text} />}
      {steps && (
        <ul class="steps">
          {steps.map((step, i) => (
            <li key={i} data-status={step.status}>
              <Icon name={step.status} />
              <span class="spoken">{step.status.replace("_", " ")}: </span>
              <Text tag="span" text={step.text} />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

/** `script` is the row of the script that wraps this call. */
export function CallBody({ row, script, cwd }: { row: TraceRow; script?: TraceRow; cwd: string | undefined }) {
  const [call] = eventsOfKind(row, "tool_call");
  const results = eventsOfKind(row, "tool_result");
  const changes = eventsOfKind(row, "file_change");
  const plans = eventsOfKind(row, "plan");
  const exchange = (
    <>
      {call && <Input call={call} />}
      {results.map((result) => (
        <Result key={result.id} result={result} call={call} />
      ))}
      {call && <Options call={call} />}
      {script && (
        <Aside label="The script that made this call" content={eventsOf(script)}>
          <CallBody row={script} cwd={cwd} />
        </Aside>
      )}
    </>
  );
  const isEdit = !call || call.action === "edit";
  // A diff or a plan makes the call's input and result redundant, unless the call failed.
  const isRedundant = (plans.length > 0 || (isEdit && changes.length > 0)) && !results.some(({ failed }) => failed);
  return (
    <>
      {!isRedundant && exchange}
      {changes.map((change) => (
        <Change key={change.id} change={change} cwd={cwd} isNamed={changes.length > 1 || !isEdit} />
      ))}
      {plans.map((plan) => (
        <Plan key={plan.id} plan={plan} />
      ))}
      {isRedundant && call && (
        <Aside label="Input and result" content={[call, results, script && eventsOf(script)]}>
          {exchange}
        </Aside>
      )}
    </>
  );
}
