import { createContext, Script } from "node:vm";
import { badInput, errnoOf } from "../../base/errors.ts";
import { type Match, searchFor } from "../../screen/find.ts";
import type { Frame } from "../../screen/frame.ts";
import type { Pattern } from "../contract.ts";

type Search = (frame: Frame) => Iterable<Match>;

/** A normal expression searches the largest screen in milliseconds. One that backtracks badly may never finish. */
const MAX_SEARCH_MS = 2000;

let guard: { script: Script; context: { run?: () => unknown } } | undefined;

/** Runs the search inside a vm script, because only its timeout can interrupt a regular expression. */
function withTimeout(search: Search, text: string): Search {
  return (frame) => {
    guard ??= { script: new Script("run()"), context: createContext() };
    guard.context.run = () => [...search(frame)];
    try {
      return guard.script.runInContext(guard.context, { timeout: MAX_SEARCH_MS });
    } catch (error) {
      if (errnoOf(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      const message = `Searching the screen for /${text}/ took more than ${MAX_SEARCH_MS} ms.`;
      throw badInput("bad_regex", message, "Take out nested repeats such as (a+)+.");
    }
  };
}

export function compilePattern({ text, regex, flags }: Pattern): Search {
  if (text === "") throw badInput("usage", "The text to look for is empty.", "Give some text.");
  if (!regex) return searchFor(text);
  // Unicode mode refuses harmless escapes such as `\-`, so it is used only where it matters.
  const needed = /\\[pPu]\{|[\u{10000}-\u{10ffff}]/u.test(text) ? "u" : "";
  try {
    return withTimeout(searchFor(new RegExp(text, flags ?? needed)), text);
  } catch (error) {
    throw badInput("bad_regex", `${(error as Error).message}.`, "Correct it, or look for literal text.");
  }
}

export function describePattern({ text, regex }: Pattern): string {
  return regex ? `/${text}/` : JSON.stringify(text);
}
