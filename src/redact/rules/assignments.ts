/** A value that is given to a name such as `password` or `API_KEY`: in code, configuration, a URL, a flag or prose. */

import { matchAt } from "../../base/regex.ts";
import { anyOf, regex, sticky } from "../regex-parts.ts";
import { endOf, isAlphanumeric, lineBefore, type RedactionRule, type Sink } from "../rule.ts";
import { KEY_KINDS } from "../secret-words.ts";
import { looksGenerated } from "../words.ts";
import { neededKind } from "./assignment-forms.ts";
import { NAME_ANCHORS, nameKind } from "./names.ts";
import { type AssignedValue, extend, hideValue, isSecret, readValue } from "./values.ts";

const MAX_NAME = 64;
/** In the order of the groups of `LINK`. */
const FORMS = ["field", "field", "operator", "call", "element", "spaced"] as const;

const NAME_END = /["']?(?:,|:? ?\{|:?(?=\s))\s{0,40}/;
const LINE_NUMBER = /\d{1,6}[→\t]\s{0,40}/;
const OTHER_FIELD = /"?(?:[Tt]ype|[Dd]escription|sensitive|NoEcho)"? {0,16}[:=][^\n{}]{1,200}\n\s{0,40}/;
const VALUE_KEY = /["']?(?:(?:Parameter|android:)?[Vv]alue|[Dd]efault)["']? {0,16}[:=] ?/;
/** A few fields about the name, and then `value:`, as in Kubernetes, AWS, Terraform and .NET. */
const VALUE_FIELD = regex`${NAME_END}(?:${LINE_NUMBER}?${OTHER_FIELD}){0,3}${LINE_NUMBER}?${VALUE_KEY}`;

const TYPE_BEFORE_LITERAL = anyOf([
  /\??: ?&?[A-Za-z][\w[\]| ]{0,24} = /, // `password: str = "x"`
  / ?(?::=?|=) ?(?:Some|String::from|\[\]byte|Secret(?:Str|::new)?|Buffer\.from|new String)\(/,
  /"\]=>\s{1,40}string\(\d{1,4}\) /, // PHP's `var_dump`
]);

/** A quote, a bracket or Markdown's `**` that closes around the name, or a default that a prompt shows. */
const NAME_CLOSER = /["'`]\]?|\](?= =>)|\*\*| \[[\w*]{1,40}\](?=:)/;
const OPERATOR = /[ \t]{0,40}(:=|=>|\?=|[:=](?![=:]))(?:\*\*(?= ))?[ \t]{0,40}/;
const VALUE_LEAD = anyOf([
  /(?:(?<=: )&[\w-]{1,40} |[|>]-?\r?\n +)(?=\S{1,512}(?:$|[\r\n]))/, // a YAML anchor or block scalar
  /\r?\n[ \t]{1,40}(?=["'][^"'\n]{1,512}["'](?!\s?[:=]))/, // a quoted value on the next line
]);

const SPACING = anyOf([
  / (?:is generated for \S{1,40}|provided|\d): /,
  / (?:is|was|to|for [\w@.-]{1,40}(?: [\w@.-]{1,40}){0,3} is):? /,
  /\r?\n {0,40}- (?<=- --[\w-]{1,64}\s{1,42}- )/, // a flag and its value as two items of a YAML list
  /[ \t]{1,40}(?:[│|][ \t]{1,40})?/, // blanks, or the border between a table's cells
]);

/** What may stand between a name and its value. The group that matches says which form it is. */
const LINK = sticky(
  anyOf([
    regex`(${VALUE_FIELD})`,
    regex`(${TYPE_BEFORE_LITERAL})(?=["'\x60])`,
    regex`${NAME_CLOSER}?${OPERATOR}${VALUE_LEAD}?`,
    // `set("password", "x")`, `setPassword("x")`, `env.PASSWORD || "x"`, `password === "x"`
    /(["'],\s{0,40}|\(|["']?[\])]? (?:\|\||\?\?|or|[!=]==?) )(?=["'])/,
    /(>)(?=[^<\s]{1,256}<\/)/,
    regex`(${SPACING})`,
  ]),
);

/** As in `"input_tokens": 412`, which fills transcripts and logs. */
const COUNT = /"?: ?\d{1,9}[,}\r\n]/y;

/** In prose, a name may be two words, as in "API key". This matches after the first. */
const KIND_OF_KEY = new RegExp(String.raw`(?<=\b(?:${KEY_KINDS.join("|")}|secret|my|signing) )`, "iy");

export const assignments: RedactionRule = {
  anchors: NAME_ANCHORS,
  anyCase: true,
  check(text, at, sink) {
    let end = at + 1;
    while (end < at + MAX_NAME && isInName(text.charCodeAt(end))) end++;
    // Most anchors are in prose or code that assigns nothing, so look at what follows before reading the name.
    if (!" \t:=\"'`>(*?]\r\n".includes(text[end] ?? "$")) return end;
    let start = at;
    while (start > at - MAX_NAME && isInName(text.charCodeAt(start - 1))) start--;
    if (text[start] === "n" && text[start - 1] === "\\") start++;
    const name = text.slice(start, end);
    const ownKind = nameKind(name);
    const kind = ownKind === "hint" && text[start - 1] === " " && matchAt(KIND_OF_KEY, text, start) ? "token" : ownKind;
    if (!kind || (kind === "hint" && endOf(COUNT, text, end) > end)) return end;
    const link = matchAt(LINK, text, end);
    if (!link) return end;
    const form = FORMS[link.findIndex((group, i) => i > 0 && group !== undefined) - 1] ?? "field";
    const rule = kind === "password" ? "password" : "secret";
    const generated = form === "operator" && kind !== "hint" && generatedValue(text, start, end + link[0].length);
    if (generated) {
      hideValue(sink, end + link[0].length, generated, rule);
      return end + link[0].length + generated.length;
    }
    const isDefault = text.startsWith(":-", end) && text[start - 1] === "{";
    const value = readValue(text, end + link[0].length + (isDefault ? 1 : 0));
    if (!value.isQuoted) trimBare(value, text[start - 1] ?? "", form === "element");
    // In `"password=" + x + "`, the quote closes a string.
    if (value.isQuoted && /^[\s,;)\]}+.]/.test(value.text) && !/^\S{8,}$/.test(value.text)) return end;

    const needed = neededKind({ text, start, name, kind, form, link: link[0], value, isDefault });
    // A Terraform plan shows a change as `"old" -> "new"`.
    const next = value.isQuoted && text.startsWith('" -> "', value.end) && readValue(text, value.end + 5);
    if (needed && next && isSecret(next.text, needed)) hideValue(sink, next.start, next.text, rule);
    if (!needed || !isSecret(value.text, needed)) return end;
    const secret = extend(text, value);
    // What looks like a bare word in YAML may be a variable in another language, so it is hidden here but not learnt.
    const isDoubtful = !value.isQuoted && link[0] !== "=" && /^[A-Z]?[a-z]+$/.test(secret) && !/^[A-Z_-]{2}/.test(name);
    if (isDoubtful) sink.hide(value.start, value.start + secret.length, rule);
    else hideValue(sink, value.start, secret, rule);
    return value.start + secret.length;
  },
};

/** Hides all of `text` if it is a secret. `name` is the key under which a structure holds it. */
export function checkNamedValue(name: string, text: string, sink: Sink): void {
  const kind = nameKind(name);
  const value = kind && text.trimEnd();
  if (value && isSecret(value, kind)) hideValue(sink, 0, value, kind === "password" ? "password" : "secret");
}

const WHOLE_LINE_VALUE = /(?!["'`]|\\*\$[({A-Z])(?=([!-~]{8,128}))\1(?<![,;({["'`])(?=[ \t]*(?:$|[\r\n]| #))/y;

/** A generated password on a line of its own. It may hold any punctuation, and so look like code or like two values. */
function generatedValue(text: string, nameStart: number, at: number): string | undefined {
  const value = matchAt(WHOLE_LINE_VALUE, text, at)?.[0];
  if (!value || !/[A-Z]|[`~^<@]/.test(value) || !looksGenerated(value)) return undefined;
  const opensLine = /^(?:\s*\d+[→\t])?[\s+-]*(?:export )?[\w.]*$/.test(lineBefore(text, nameStart, 80));
  return opensLine && !/^[\w.]+\(.*\)$|^[\w.]+\[["'\w]+\]$|\\n\w+[=:]|"\}+$|REDACTED|\$\{\w+\}/.test(value)
    ? value
    : undefined;
}

const isInName = (code: number) => isAlphanumeric(code) || code === 95 || code === 45;

/** Takes off what follows a bare value: the rest of a query or connection string, a closing tag, punctuation. */
function trimBare(value: AssignedValue, beforeName: string, isElement: boolean): void {
  const inList = beforeName === "?" || beforeName === "&" ? /[&#<>]/ : /[&;,][\w .-]{1,32}[=:]|&&|<\/\w/;
  // Minified code: `a.password=b,c()`.
  const inCode =
    /^(?:null|void|!\d|[\w$]{1,2}(?:\.\w+)*)[,;)}|&?]/.test(value.text) && ".,{".includes(beforeName || " ");
  const stop = value.text.search(isElement ? /</ : inCode ? /[,;)}|&?]/ : inList);
  let end = stop < 0 ? value.text.length : stop;
  if (end <= 16 && value.text.endsWith("...", end)) end = 0;
  while (end > 0 && ",;.)}]:".includes(value.text.charAt(end - 1))) end--;
  value.text = value.text.slice(0, end);
  value.end = value.start + end;
}
