/** `codegen` for a tape. */

import { dirname, parse, relative } from "node:path";
import { shellPath } from "../base/shell-word.ts";
import { writeFile } from "../files/write.ts";
import type { Recording } from "../recording/events.ts";
import { realPath } from "../recording/folder.ts";
import { factsOfFolder } from "../session/program/folder-facts.ts";
import { tapeOf } from "../tape/from-recording.ts";
import { fixtureOf } from "../tape/run/fixture.ts";
import { ownFolder } from "../verify/run-folder.ts";
import type { Context } from "./command.ts";

export function writeTape(recording: Recording, output: string, context: Context): void {
  const { path, header } = recording;
  const fixture = fixtureOf(output);
  const own = fixture ? undefined : ownFolder(recording);
  const folder = own && (relative(realPath(dirname(output)), realPath(own)) || ".");
  const { text, items } = tapeOf(recording, { folder, facts: factsOfFolder(own ?? ".", fixture) });
  const steps = items.flatMap((item) => (item.kind === "step" ? [item.step] : []));
  const secrets = steps.flatMap((step) => (step.kind === "secret" ? [step.name] : []));
  const needs = [...header.envNames, ...secrets];
  const notices = [
    header.shell &&
      !header.clean &&
      `${path} is not a clean recording, so the tape depends on your prompt and start-up files.`,
    fixtureOf(path) &&
      !fixture &&
      `To give the tape the recording's fixture, name that ${parse(output).name}.fixture, beside the tape.`,
    needs.length > 0 && `The tape needs these environment variables: ${needs.join(", ")}.`,
    output !== "-" && fixture && `To find what varies between runs: trec verify --update ${shellPath(output)}`,
  ];
  for (const notice of notices) if (notice) context.notice(notice);
  const summary = { output, language: "tape", timingMode: "screen", steps: steps.length, secrets };
  if (output !== "-") writeFile(output, text);
  context.result(output === "-" ? { ...summary, script: text } : summary, output === "-" ? text.trimEnd() : output);
}
