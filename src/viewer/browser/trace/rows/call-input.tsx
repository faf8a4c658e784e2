/** A tool call's arguments, each kind in the form that reads best. */

import { Fragment } from "preact";
import type { Json, ToolCallEvent } from "../../../../trace/schema.ts";
import { argumentsOf } from "../../../wording.ts";
import { Aside } from "../text/clamp.tsx";
import { ClampedCode, Code } from "../text/code.tsx";
import { Markdown } from "../text/markdown.tsx";
import { Text } from "../text/text.tsx";

function Arguments({ entries }: { entries: [string, Json][] }) {
  if (entries.length === 0) return null;
  return (
    <dl class="arguments">
      {entries.map(([name, value]) => (
        <Fragment key={name}>
          <Text tag="dt" text={name} />
          <dd>
            {typeof value === "string" ? (
              <ClampedCode code={value} lines={12} />
            ) : (
              <ClampedCode code={JSON.stringify(value, null, 2)} language="json" lines={12} />
            )}
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

const isCommand = ({ action, target }: ToolCallEvent) => action === "shell" && Boolean(target);

type Question = { question?: string; options?: { label?: string; description?: string }[] } | null;

/** The questions that an agent asks the user, with their options, as Markdown. */
function questionsText({ questions }: Record<string, Json>): string {
  const asked = (Array.isArray(questions) ? (questions as Question[]) : []).map((item) => {
    const options = Array.isArray(item?.options) ? item.options : [];
    const lines = options.map((option) => `- ${[option?.label, option?.description].filter(Boolean).join(": ")}`);
    return [item?.question, ...lines].join("\n");
  });
  return asked.join("\n\n").trim();
}

export function Input({ call }: { call: ToolCallEvent }) {
  const { action, input, target = "" } = call;
  const named = argumentsOf(call);
  const questions = action === "question" && questionsText(named);
  if (questions) return <Markdown text={questions} />;
  if (isCommand(call)) {
    return (
      <>
        {typeof named.description === "string" && <Text tag="p" class="empty" text={named.description} />}
        <Code code={target} language="bash" variant="command" />
      </>
    );
  }
  if (typeof input !== "string") return <Arguments entries={Object.entries(named)} />;
  return <Code code={input} language={action === "script" ? "javascript" : action === "edit" ? "diff" : undefined} />;
}

/** What a command was given besides its command line, such as a folder or a time limit. */
export function Options({ call }: { call: ToolCallEvent }) {
  const entries = Object.entries(argumentsOf(call)).filter(
    ([name, value]) => name !== "description" && [value].flat().at(-1) !== call.target,
  );
  if (!isCommand(call) || entries.length === 0) return null;
  return (
    <Aside label="Options" content={entries}>
      <Arguments entries={entries} />
    </Aside>
  );
}
