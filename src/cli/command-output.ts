/** Prints what `exec` or `read` returns: the output on stdout, and what the output does not say on stderr. */

import { describeOutput } from "../control/describe.ts";
import type { CommandOutput } from "../session/contract.ts";
import type { Context } from "./command.ts";
import { print } from "./context.ts";

export function printOutput(result: CommandOutput, context: Context, notes = describeOutput(result)): void {
  context.result(result, "");
  if (context.json) return;
  // The text comes from a screen's cells, so it holds no control characters.
  print(1, result.output);
  const lineBreak = /[^\n]$/.test(result.output) ? "\n" : "";
  if (notes.length > 0) context.notice(`${lineBreak}trec: ${notes.join(" ")}`);
}
