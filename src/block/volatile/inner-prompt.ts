/** The placeholder for the prompt's sign of a shell that the tested program starts, which is `#` for root. */

import { escapeRegex } from "../../base/regex.ts";
import type { Slot } from "../block.ts";
import { hostNames } from "../identity.ts";
import { patternPlaceholder } from "../placeholders.ts";
import { ANY_PROMPT_SIGN, type RunFacts } from "./rules.ts";

const PANE_START = "(?:^|[│┃║] ?)";
/** Not an e-mail address in angle brackets. */
const USER_AND_FOLDER = String.raw`\[?[\w.-]+@[^\s<]+(?: [^\s<]*)? ?`;
const SHELL_AND_VERSION = String.raw`\w*sh-[\d.]+`;

/** A sign with nothing before it counts as a prompt only if the rest of its pane's row is blank or was typed. */
export function innerPromptFinder(run: RunFacts): (line: string) => Slot[] {
  const heads = [USER_AND_FOLDER, SHELL_AND_VERSION, ...hostNames(run).map(escapeRegex)].join("|");
  const headed = `(?<=${PANE_START}(?:${heads}))[#$%]|(?<=${PANE_START}${USER_AND_FOLDER})(?<=\\S)>`;
  // A `$` at the start of a line is the tape's own prompt.
  const bare = `(?<=${PANE_START})(?!^\\$)[#$%](?=([^│┃║]*))`;
  const signs = new RegExp(`(?:${headed}|${bare})(?= |$)`, "gu");
  return (line) =>
    Array.from(line.matchAll(signs))
      .filter(({ 1: rest = "" }) => rest.trim() === "" || run.wasTyped?.(rest.trim()))
      .map(({ index }) => ({ start: index, end: index + 1, placeholder: patternPlaceholder(ANY_PROMPT_SIGN) }));
}
