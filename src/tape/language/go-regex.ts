/** VHS's tapes hold regular expressions in Go's syntax. This translates the parts that JavaScript writes otherwise. */

const POSIX_CLASSES: Record<string, string> = {
  alnum: "a-zA-Z0-9",
  alpha: "a-zA-Z",
  blank: String.raw` \t`,
  digit: "0-9",
  lower: "a-z",
  print: " -~",
  punct: String.raw`!-\/:-@\[-\x60{-~`,
  space: String.raw`\s`,
  upper: "A-Z",
  word: String.raw`\w`,
  xdigit: "0-9a-fA-F",
};

const GO_SYNTAX = /\\Q(.*?)(?:\\E|$)|\\x\{(\w+)\}|\\([pP])([A-Z])|\\.|\[:(\w+):\]|\(\?P</gs;
const SAME_MEANING: Record<string, string> = { "\\A": "(?<![^])", "\\z": "(?![^])", "(?P<": "(?<" };

/** Throws a SyntaxError if the expression is not valid. */
export function compileGoRegex(written: string, ownFlags = ""): RegExp {
  const [prefix = "", inlineFlags = ""] = /^\(\?([ims]+)\)/.exec(written) ?? [];
  const source = written.slice(prefix.length).replace(GO_SYNTAX, (whole, quoted, hex, property, category, name) => {
    if (quoted !== undefined) return quoted.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    if (hex) return `\\u{${hex}}`;
    if (property) return `\\${property}{${category}}`;
    return (name && Object.hasOwn(POSIX_CLASSES, name) ? POSIX_CLASSES[name] : SAME_MEANING[whole]) ?? whole;
  });
  // Unicode mode refuses harmless escapes such as `\-`, so it is used only where it matters.
  const needsUnicode = /\\[pPu]\{|[\u{10000}-\u{10ffff}]/u.test(source);
  return new RegExp(source, [...new Set(inlineFlags + ownFlags + (needsUnicode ? "u" : ""))].join(""));
}
