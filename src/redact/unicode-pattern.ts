/** Rewrites a regular expression for composed (NFC) text in any script. JavaScript's `\w`, `\d` and `\b` know only ASCII. */

/** Letters, marks, digits and the underscore. */
const WORD = "\\p{ID_Continue}";
/** These scripts put no spaces between words, so a word may start or end at any character. */
const UNSPACED = `[${["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => `\\p{scx=${script}}`)
  .join("")}]`;
const BOUNDARY = `(?<=${WORD})(?!${WORD})|(?<!${WORD})(?=${WORD})`;

const CLASS_ESCAPES: Record<string, string> = {
  "\\w": WORD,
  "\\W": "\\P{ID_Continue}",
  "\\d": "\\p{Nd}",
  "\\D": "\\P{Nd}",
};
const ASSERTIONS: Record<string, string> = {
  "\\b": `(?:${BOUNDARY}|(?<=${UNSPACED})|(?=${UNSPACED}))`,
  "\\B": `(?!${BOUNDARY})`,
};

const ESCAPE = String.raw`\\[pPu]\{[^}]*\}|\\.`;
/** An escape, a class, a counted repeat, or a bracket that stands for itself. */
const TOKEN = new RegExp(String.raw`${ESCAPE}|\[(?:\\.|[^\]\\])*\]|\{\d+(?:,\d*)?\}|[{}\]]`, "gsu");
/** In a class: an escape that stands for a set, with any hyphens beside it, or another escape. */
const CLASS_TOKEN = new RegExp(String.raw`(-?)(\\[wWdDsS])(-?)|${ESCAPE}`, "gsu");

/** Unicode mode refuses a backslash before most punctuation. */
function rewriteEscape(token: string): string {
  if (/^\\[A-Za-z\d]/.test(token)) return CLASS_ESCAPES[token] ?? token;
  return `\\u{${token.codePointAt(1)?.toString(16)}}`;
}

function rewriteToken(token: string): string {
  if (token.startsWith("\\")) return ASSERTIONS[token] ?? rewriteEscape(token);
  if (token.length === 1) return `\\${token}`;
  if (token.startsWith("{")) return token;
  return token.replace(CLASS_TOKEN, (whole, before, set, after) =>
    set ? `${before && "\\-"}${rewriteEscape(set)}${after && "\\-"}` : rewriteEscape(whole),
  );
}

/** The groups keep their names and numbers. Throws for syntax that Unicode mode lacks, such as an octal escape. */
export function unicodePattern({ source, flags }: RegExp): RegExp {
  // The `v` flag has classes of its own syntax.
  if (flags.includes("v")) return new RegExp(source.normalize(), flags);
  return new RegExp(source.normalize().replace(TOKEN, rewriteToken), `${flags.replace("u", "")}u`);
}
