import { isatty } from "node:tty";
import type { Context } from "./command.ts";
import { print } from "./context.ts";

function wantsColor({ NO_COLOR, FORCE_COLOR, TERM } = process.env): boolean {
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== "0" : isatty(1) && TERM !== "dumb";
}

/** `context.result`, in colour on a terminal. It escapes nothing: pass untrusted text through `printable`. */
export function coloredResult(context: Context, value: unknown, text: (color: boolean) => string): void {
  if (context.json) context.result(value, "");
  else print(1, `${text(wantsColor())}\n`);
}
