/** What to try after a failure of `verify`. */

import { join, parse } from "node:path";
import { shellPath } from "../base/shell-word.ts";
import { isTapePath } from "../tape/language/tape.ts";
import type { Outcome, VerifyFailure } from "./outcome.ts";

function fixtureAdvice({ file, fixture }: Outcome): string {
  if (fixture) return `The run was in a copy of ${fixture}. Check that it holds the files that the program needs.`;
  const kind = isTapePath(file) ? "tape" : "recording";
  return `If an earlier run changed files, put the starting files in a folder ${parse(file).name}.fixture beside the ${kind}.`;
}

const hasOnlyStyles = ({ diff }: VerifyFailure) => diff.counts.text === 0 && diff.counts.style > 0;

function tapeAdvice({ file, fixture }: Outcome, failure: VerifyFailure): string {
  const update = `trec verify --update ${shellPath(file)}`;
  const accept = `If the change is intended: ${update}`;
  if (failure.code === "screen_missing") return `To fill it in: ${update}`;
  if (failure.code === "status_differs") return accept;
  if (failure.code === "cue_missing")
    return `The tape is unchanged. If the same input still fits, update at a terminal, where trec asks, or add --keep-going.`;
  if (failure.code !== "screen_differs") return "If the change is intended, edit the tape.";
  if (hasOnlyStyles(failure)) return `${accept}\nIf only the text matters, write "no styles" after Screen.`;
  return `${accept}\nIf that text differs on every run, ${fixture ? "the update finds a placeholder for it" : "write a placeholder such as {{any}}"}.`;
}

function recordingAdvice({ file }: Outcome, failure: VerifyFailure): string {
  const { code } = failure;
  const path = shellPath(file);
  const accept = `If the change is intended: ${!/\.trec$/i.test(file) ? "record the session again" : `trec verify --update ${path}`}`;
  if (code === "status_differs") return accept;
  if (code === "cue_missing")
    return `The recording is unchanged. If the program now needs other input, record the session again.
If the same input still fits, update at a terminal, where trec asks, or run: trec verify --update --keep-going ${path}`;
  if (code === "no_exit")
    return "If it is only slow, raise --timeout-ms. If it now needs other input, record the session again.";
  if (code !== "screen_differs")
    return "The recorded input no longer fits the program. If that is intended, record the session again.";
  if (hasOnlyStyles(failure)) return `${accept}\nIf only the text matters, add --ignore-style.`;
  const tape = shellPath(join(parse(file).dir, `${parse(file).name}.tape`));
  return `${accept}
If that text differs on every run, make a tape, which can hold placeholders: trec codegen ${path} -o ${tape}
If the program is only slow, raise --timeout-ms.`;
}

export function advice(outcome: Outcome, failure: VerifyFailure): string {
  if (!isTapePath(outcome.file)) return `${fixtureAdvice(outcome)}\n${recordingAdvice(outcome, failure)}`;
  // A tape is recorded in its fixture's copy, so that holds what the program needs.
  return [!outcome.fixture && fixtureAdvice(outcome), tapeAdvice(outcome, failure)].filter(Boolean).join("\n");
}
