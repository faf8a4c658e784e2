/** Reads what joins a name to its value, and says how plainly that syntax assigns it. */

import { matchAt } from "../../base/regex.ts";
import { distanceTo } from "../distance.ts";
import { anyOf, regex, sticky } from "../regex-parts.ts";
import { endOf, isAlphanumeric, lineBefore } from "../rule.ts";
import { looksGenerated } from "../words.ts";
import { isTooWeak, Syntax, Weight, weightOf } from "./score.ts";
import { extend, isCode, MAX_BARE_LENGTH, readValue } from "./values.ts";

const NAME_END = /["']?(?:,|:? ?\{|:?(?=\s)|<\/\w{1,12}>|>)\s{0,40}/;
const LINE_NUMBER = /\d{1,6}[→\t]\s{0,40}/;
const OTHER_FIELD = /"?(?:[Tt]ype|[Dd]escription|sensitive|NoEcho)"? {0,16}[:=][^\n{}]{1,200}\n\s{0,40}/;
const VALUE_KEY = /["']?(?:(?:Parameter|android:)?[Vv]alue|[Dd]efault)["']? {0,16}[:=] ?|<(?:value|string)>/;
/** A few fields about the name, and then `value:`, as in Kubernetes, AWS, Terraform and XML. */
const VALUE_FIELD = regex`${NAME_END}(?:${LINE_NUMBER}?${OTHER_FIELD}){0,3}${LINE_NUMBER}?${VALUE_KEY}`;

/** A quote, a bracket or Markdown's `**` that closes around the name, or a default that a prompt shows. */
const NAME_CLOSER = /["'`][\])]?|\](?= ?=)|\[\d{0,4}\]|\*\*| \[[\w*]{1,40}\](?=:)| \([^()\n]{1,40}\)(?=:)/;
/** As in `password: str = "x"` and `var password string = "x"`. */
const TYPE = /(?:\??: ?&?| (?:As )?)[A-Za-z'][\w[\]|?' ]{0,24}(?= :?= ["'`\w])/;
const OPERATOR = /[ \t]{0,40}(?::=|=>|\?=|<-|->(?= )|[:=：](?![=:]))(?:\*\*(?= ))?[ \t]{0,40}/;
const VALUE_LEAD = anyOf([
  /(?:(?<=: )(?:&[\w-]{1,40}|!unsafe|!!str) |[|>]-?\r?\n +)(?=\S{1,512}(?:$|[\r\n]))/, // a YAML anchor, tag or block scalar
  /\r?\n[ \t]{1,40}(?=["'][^"'\n]{1,512}["'](?!\s?[:=]))/, // a quoted value on the next line
  /(?:Some|String::from|\[\]byte|Secret(?:Str|::new)?|Buffer\.from|new String)\((?=["'`])/, // a wrapper
  /\s{1,40}string\(\d{1,4}\) /, // PHP's `var_dump`
]);
/** `set("password", "x")`, `setPassword("x")`, `env.PASSWORD || "x"`, `password === "x"` */
const ARGUMENT = /["']?\]?["']?,\s{0,40}|\(|["']?[\])]? (?:\|\||\?\?|\?:|or|[!=]==?) /;
/** A browser test types into the field that the name selects. */
const TYPED_INTO = /[^\n(]{0,24}?\)\.(?:fill|type|send_?[kK]eys|setValue)\(/;
/** "is" in several languages. */
const VERB = /is now|is|are|was|ist|lautet|est|es|é|è|är|er|to|=|—|это/;
const SENTENCE = regex`(?: (?:for|of|on|to|für|pour|para|de|do|du|для)(?: [^\s:=,]{1,40}){1,4}?)?(?: ${VERB}:? |: )| ?[是为は] ?|[는은] `;
/** Blanks, the border between a table's cells, or a flag and its value as two items of a YAML list. */
const BLANKS = /\r?\n {0,40}- (?<=- --[\w-]{1,64}\s{1,42}- )|[ \t]{1,40}(?:[│|][ \t]{1,40})?/;

/** The groups are a field, an operator, an argument and a sentence. */
const LINK = sticky(
  anyOf([
    regex`(${VALUE_FIELD}|>(?:<!\[CDATA\[)?(?=[^<\n]{1,256}<\/))`,
    regex`(${NAME_CLOSER}?${TYPE}?${OPERATOR}${VALUE_LEAD}?)`,
    regex`((?:${ARGUMENT}|${TYPED_INTO})(?=["']))`,
    regex`(${SENTENCE})`,
    BLANKS,
  ]),
);
/** The same, for where no sign of code is near. */
const PROSE_LINK = sticky(anyOf([/(?!)()()()/, regex`(${SENTENCE})`, BLANKS]));
/** Each field, operator and argument has one of these signs within `SIGN_REACH` of the name. */
const toSign = distanceTo(/[:=："'<>]/g);
const SIGN_REACH = 160;

/** What stands between the name that ends at `at` and its value. */
export const linkAt = (text: string, at: number) =>
  matchAt(toSign(text, at) > SIGN_REACH ? PROSE_LINK : LINK, text, at);

const LINE_ENDS = /[ \t]*(?:$|[\r\n\0]|(?<=\s)(?:#|\/\/)|\\[nr]|"[,}])/y;
/** A line number, a diff's sign, a list's dash, a comment mark, `export`, and the start of a dotted name. */
const OPENS_LINE = /(?:^|":"|\\n)(?:\s*\d+[→\t:])?[\s+#-]*(?:export |ENV |set )?(?!self\.|this\.)[\w.]*$/;
const PHRASE = /[\p{L}\d'!-]{1,24}(?: [\p{L}\d'!][\p{L}\d'!-]{0,23}){1,23}/uy;
/** A generated password may hold any punctuation, and so look like code or like two values. */
const WHOLE_LINE_WORD = /(?!["'`]|\\*\$[({A-Z])(?=([!-~]{8,128}))\1(?<![,;({["'`])(?=[ \t]*(?:$|[\r\n]| #))/y;
const WHOLE_EXPRESSION =
  /^[\w.:]+[!?]?\(.*\)$|^[\w.]+\[["'\w:-]+\]$|(?:\.\.\.|…)$|\\n\w+[=:]|"\}+(?:"\])?$|REDACTED|\$\{\w+\}|^[\w.<>[\]]+$/;
/** Words before a name that make the next word its value. */
const DIRECTIVE =
  /(?<=(?:ENV|set -g?x|setx?|SET|setenv|#define|(?:\blogin (?!and |or )|\buser(?:name)? |wifi connect )\S+) +)/y;
const GIVEN_WITH = /(?<=\b(?:with|using) (?:the )?)/y;

export interface LinkedValue {
  start: number;
  text: string;
  syntax: number;
}

/** The value after `link`, which follows the name at `nameStart`. Undefined if what follows is code, or too weak to matter. */
export function assignedValue(text: string, nameStart: number, name: string, strength: number, link: RegExpExecArray) {
  const { 1: field, 2: operator, 3: argument, 4: sentence } = link;
  const isDefault = link[0] === ":" && text[link.index + 1] === "-" && text[nameStart - 1] === "{";
  const value = readValue(text, link.index + link[0].length + Number(isDefault));
  const phrase = (field || sentence || operator) && text[value.end] === " " && matchAt(PHRASE, text, value.start)?.[0];
  if (value.isWord && !phrase && isTooWeak(strength, value.text)) return undefined;
  const before = lineBefore(text, nameStart, 60);
  const found = (syntax: number, word = extend(text, value)): LinkedValue => ({
    start: value.start,
    text: word,
    syntax,
  });
  const isVariable = name < "a" && /^[A-Z][A-Z\d_]+$/.test(name);
  const isFlag = name.startsWith("-");

  if (value.isQuoted) {
    const isClosed = text[value.end] === text[value.start - 1];
    // In `"password=" + x + "`, the quote closes a string. In `isNew ? "password" : "text"`, nothing is assigned.
    if (/^[\s,;)\]}+.]/.test(value.text) && !(isClosed && /^\S{8,}$/.test(value.text))) return undefined;
    if (link[0].includes(" :") && /\? ?["']?[\w.]*$/.test(before)) return undefined;
    if (text[value.start - 1] === "`" && !operator && isCode(value.text)) return undefined;
    // A list of names such as `["API_KEY", "API_URL"]` sets nothing.
    if (argument && /^[A-Z][A-Z_]+$/.test(value.text)) return undefined;
    const isListItem = argument?.includes(",") && !/\( ?["'][^"']*$|[ (]:$/.test(before);
    if (argument && !isVariable && !isFlag) return found(isListItem ? Syntax.introduced : Syntax.stated);
    return found(field || operator || isVariable || isFlag ? Syntax.assigned : Syntax.stated);
  }

  const hasWordAfter = text[value.end] === " " && isAlphanumeric(text.charCodeAt(value.end + 1));
  const opensLine = () => OPENS_LINE.test(before);
  const whole = operator && !hasWordAfter && matchAt(WHOLE_LINE_WORD, text, value.start)?.[0];
  if (whole && opensLine() && looksGenerated(whole) && !WHOLE_EXPRESSION.test(whole))
    return found(Syntax.assigned, whole);
  if (!value.isWord) value.text = trimmed(value.text, text[nameStart - 1] ?? "");
  const end = value.start + value.text.length;
  // Long code is given back, so that the caller can skip it.
  if (!value.isWord && isCode(value.text) && !field?.endsWith(">"))
    return value.text.length < MAX_BARE_LENGTH ? undefined : found(Syntax.none, value.text);
  const endsLine = (at: number) => at === text.length || endOf(LINE_ENDS, text, at) > at;

  if (phrase && weightOf(value.text) < Weight.chosen) {
    const phraseEnd = value.start + phrase.length;
    const isWhole = endsLine(phraseEnd) || /^(?:<\/|\.(?:\s|$))/.test(text.slice(phraseEnd, phraseEnd + 2));
    // After `NAME=value`, a shell reads a command.
    const isPhrase = isWhole && weightOf(phrase) > (sentence || !opensLine() ? Weight.rare : Weight.ordinary);
    if (isPhrase) return found(sentence ? Syntax.stated : Syntax.assigned, phrase);
  }

  if (value.text.length < MAX_BARE_LENGTH && isTooWeak(strength, value.text)) return undefined;

  // In code, a bare word is a variable or a type.
  const isIdentifier = /^[A-Za-z_$][\w$]*[?!]?$/.test(value.text);
  const isCompound =
    isIdentifier && /^(?:[A-Za-z][a-z]+\d{0,2}(?:[A-Z_]+[a-z]*\d{0,2})+|[A-Z]+(?:_[A-Z]+)+)$/.test(value.text);
  const inCode =
    isIdentifier && (/[,;)(]/.test(text[end] ?? "") || /[(,] ?$/.test(before)) && text[nameStart - 1] !== ";";
  if (field || isDefault) return found(Syntax.assigned);
  if (link[0] === "=") return found(inCode || (isCompound && !isVariable) ? Syntax.introduced : Syntax.assigned);
  if (inCode && !sentence) return found(Syntax.introduced);
  if (isFlag && !operator && !sentence) {
    const isArgument = link[0] === " " || link[0].includes("-");
    if (!isArgument || /^[A-Z_]+$/.test(value.text)) return undefined;
    return found(endsLine(end) || text.startsWith(" -", end) ? Syntax.assigned : Syntax.stated);
  }
  if (isCompound && weightOf(value.text) < Weight.chosen - 1) return found(Syntax.introduced);
  if (sentence)
    return found(/ to $/.test(sentence) && !/set|chang|updat/i.test(before) ? Syntax.introduced : Syntax.stated);
  const isLine = endsLine(end) && opensLine();
  // An indented `name = word` is code, and `Name: word` is prose.
  const isSetting =
    isLine && !/^[A-Z][a-z]+$/.test(name) && !(link[0].includes("=") && /^\s|\t\s|(?:":"|\\n)\s/.test(before));
  if (operator) return found(isSetting ? Syntax.assigned : link[0] === ":" ? Syntax.introduced : Syntax.stated);
  const isDirective =
    link[0].length > 2 ||
    name === "pw" ||
    name === "pwd" ||
    (isLine && /^[a-z_-]+$|^[A-Z_]+$/.test(name)) ||
    matchAt(DIRECTIVE, before, before.length);
  const isGiven = matchAt(GIVEN_WITH, before, before.length) && endsLine(end);
  return found(isDirective || isGiven ? Syntax.stated : Syntax.introduced);
}

const CLOSING_SIGNS = new Set(",;.)}]:");
const ENDS_IN_QUERY = /[&#<>]/;
const ENDS_IN_LIST = /[&;,][\w .-]{1,32}[=:]|&&|<\/|\]\]>|[\u3000-\uffff]/;

/** Takes off what follows a bare value: the rest of a query or connection string, a closing tag, punctuation. */
function trimmed(value: string, beforeName: string): string {
  const inList = beforeName === "?" || beforeName === "&" ? ENDS_IN_QUERY : ENDS_IN_LIST;
  // Minified code: `a.password=b,c()`.
  const followsSign = beforeName === "." || beforeName === "," || beforeName === "{";
  const inCode = followsSign && /^(?:null|void|!\d|[\w$]{1,2}(?:\.\w+)*)[,;)}|&?]/.test(value);
  const stop = value.search(inCode ? /[,;)}|&?]/ : inList);
  let end = stop < 0 ? value.length : stop;
  if (end <= 16 && value.endsWith("...", end)) return "";
  while (end > 0 && CLOSING_SIGNS.has(value.charAt(end - 1))) end--;
  return value.slice(0, end);
}
