/** Turns the text of a redaction pattern, as `config.toml` holds it, into a regular expression. */

import { unicodePattern } from "../redact/unicode-pattern.ts";

/** `/body/flags`, as JavaScript writes a regular expression. */
const SLASHED = /^\/(?![*+?{])((?:[^\\]|\\.)+)\/([dgimsuy]*)$/;
/** The usual flags. Other runs of those letters are more likely the end of a path, as in `/home/gus`. */
const USUAL_FLAGS = /^(?:g?i?m?u?|ig|mi|gmi)$/;
const REGEX_SYNTAX = /\\[bdws]|(?<!\\)[[({*+?|^$]/i;
/** The escapes of letters that JavaScript knows. It reads any other as the bare letter. */
const KNOWN_ESCAPE = /\\(?:[^A-Za-z]|[bBdDfnrsStvwW]|c[A-Za-z]|k<|[pPu]\{|x[\dA-Fa-f]{2}|u[\dA-Fa-f]{4})/g;

/**
 * Throws an `Error` for a pattern that JavaScript would misread, and so never match. The message gives the cause, and
 * does not quote the pattern, which may be private.
 */
export function compileRedactionPattern(text: string): RegExp {
  if (text.includes("\b")) throw new Error('it holds a backspace, which is how TOML reads \\b in "double quotes"');
  if (/\[:(?:\^?[a-z]+|[<>]):\]/i.test(text)) throw new Error("POSIX classes such as [:digit:] are not supported");
  const unknown = /\\[A-Za-z]/.exec(text.replace(KNOWN_ESCAPE, ""))?.[0];
  if (unknown) throw new Error(`${unknown} is not supported. A backslash itself is written \\\\`);

  const unprefixed = text.replace(/^\(\?i\)/, "");
  const { source, flags } = readSlashes(unprefixed);
  // Unicode mode refuses `\-` and the like, so it is on only where it is needed.
  const all = `m${flags}${unprefixed === text ? "" : "i"}${/\\[pu]\{/i.test(source) ? "u" : ""}`;
  try {
    const pattern = new RegExp(source, [...new Set(all)].join(""));
    // The redactor needs this form too, so a pattern that has none is refused here.
    unicodePattern(pattern);
    return pattern;
  } catch (error) {
    throw new Error((error as Error).message.split(": ").at(-1));
  }
}

/** Slashes may enclose an expression or belong to a path. Where they may do either, the result matches both. */
function readSlashes(text: string): { source: string; flags: string } {
  const [, body = "", flags = ""] = SLASHED.exec(text) ?? [];
  const hasFlags = flags !== "" && USUAL_FLAGS.test(flags);
  const isExpression = REGEX_SYNTAX.test(body) && !/(?<!\\)\//.test(body);
  if (!hasFlags && !isExpression) return { source: text, flags: "" };
  return { source: `/?(?:${body})(?:/${flags})?`, flags: flags.replace(/[^is]/g, "") };
}
