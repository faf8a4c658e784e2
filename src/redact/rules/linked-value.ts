/** Reads the value that follows a name and its link, and says how plainly that syntax assigns it. */

import { matchAt } from "../../base/regex.ts";
import { endOf, isAlphanumeric, lineBefore } from "../rule.ts";
import { looksGenerated } from "../words.ts";
import { isTooWeak, Syntax, Weight, weightOf } from "./score.ts";
import { type AssignedValue, extend, isCode, MAX_BARE_LENGTH, readValue } from "./values.ts";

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
  /(?<=(?:ENV|set -g?x|setx?|SET|setenv|#define|(?:\blogin(?! and | or )|\buser(?:name)?|wifi connect) \S+) +)/y;
const GIVEN_WITH = /(?<=\b(?:with|using) (?:the )?)/y;

export interface LinkedValue {
  start: number;
  text: string;
  syntax: number;
}

/** A secret's name in a text, and what `linkAt` found after it. */
export interface LinkedName {
  text: string;
  name: string;
  nameStart: number;
  strength: number;
  link: RegExpExecArray;
}

const lineBeforeName = ({ text, nameStart }: LinkedName) => lineBefore(text, nameStart, 60);
const opensLine = (named: LinkedName) => OPENS_LINE.test(lineBeforeName(named));
const hasWordAt = (text: string, at: number) => text[at] === " " && isAlphanumeric(text.charCodeAt(at + 1));
const endsLine = (text: string, at: number) =>
  at === text.length || (!hasWordAt(text, at) && endOf(LINE_ENDS, text, at) > at);
const isVariable = (name: string) => /^[A-Z][A-Z\d_]+$/.test(name);
/** As in the shell's `${NAME:-value}`. */
const isDefault = ({ text, nameStart, link }: LinkedName) =>
  link[0] === ":" && text[link.index + 1] === "-" && text[nameStart - 1] === "{";

/** The name's value. Undefined if what follows the name is code, or too weak to matter. */
export function assignedValue(named: LinkedName): LinkedValue | undefined {
  const { text, link } = named;
  const value = readValue(text, link.index + link[0].length + Number(isDefault(named)));
  if (!value.isQuoted) return bareValue(named, value);
  const syntax = quotedSyntax(named, value);
  return syntax === undefined ? undefined : { start: value.start, text: extend(text, value), syntax };
}

function quotedSyntax(named: LinkedName, value: AssignedValue): number | undefined {
  const { text, name, link } = named;
  const { 1: field, 2: operator, 3: argument } = link;
  const isClosed = text[value.end] === text[value.start - 1];
  // In `"password=" + x + "`, the quote closes a string. In `isNew ? "password" : "text"`, nothing is assigned.
  if (/^[\s,;)\]}+.]/.test(value.text) && !(isClosed && /^\S{8,}$/.test(value.text))) return undefined;
  if (link[0].includes(" :") && /\? ?["']?[\w.]*$/.test(lineBeforeName(named))) return undefined;
  if (text[value.start - 1] === "`" && !operator && isCode(value.text)) return undefined;
  // A list of names such as `["API_KEY", "API_URL"]` sets nothing.
  if (argument && /^[A-Z][A-Z_]+$/.test(value.text)) return undefined;
  if (field || operator || isVariable(name) || name.startsWith("-")) return Syntax.assigned;
  const isListItem = argument?.includes(",") && !/\( ?["'][^"']*$|[ (]:$/.test(lineBeforeName(named));
  return isListItem ? Syntax.introduced : Syntax.stated;
}

/** A generated password that fills its line, a phrase, or one word. */
function bareValue(named: LinkedName, value: AssignedValue): LinkedValue | undefined {
  const { text, nameStart, strength, link } = named;
  const { 1: field, 2: operator, 4: sentence } = link;
  const { start, isWord } = value;
  const hasBlankAfter = text[value.end] === " ";
  const mayFillLine = operator && value.end > start && !hasWordAt(text, value.end);
  const whole = mayFillLine && matchAt(WHOLE_LINE_WORD, text, start)?.[0];
  if (whole && opensLine(named) && looksGenerated(whole) && !WHOLE_EXPRESSION.test(whole))
    return { start, text: whole, syntax: Syntax.assigned };

  const word = isWord ? value.text : trimmed(value.text, text[nameStart - 1] ?? "");
  const isLong = word.length >= MAX_BARE_LENGTH;
  // Long code is given back, so that the caller can skip it.
  if (!isWord && isCode(word) && !field?.endsWith(">"))
    return isLong ? { start, text: word, syntax: Syntax.none } : undefined;

  const phrase = (field || sentence || operator) && hasBlankAfter && matchAt(PHRASE, text, start)?.[0];
  if (phrase && weightOf(word) < Weight.chosen && isPassphrase(named, phrase, start + phrase.length))
    return { start, text: phrase, syntax: sentence ? Syntax.stated : Syntax.assigned };

  const syntax = isLong || !isTooWeak(strength, word) ? wordSyntax(named, word, start + word.length) : undefined;
  return syntax === undefined ? undefined : { start, text: isLong ? extend(text, value) : word, syntax };
}

function isPassphrase(named: LinkedName, phrase: string, end: number): boolean {
  const { text, link } = named;
  const isWhole = endsLine(text, end) || /^(?:<\/|\.(?:\s|$))/.test(text.slice(end, end + 2));
  // After `NAME=value`, a shell reads a command.
  return isWhole && weightOf(phrase) > (link[4] || !opensLine(named) ? Weight.rare : Weight.ordinary);
}

/** For a bare word that ends at `end`. */
function wordSyntax(named: LinkedName, word: string, end: number): number | undefined {
  const { text, name, nameStart, link } = named;
  const { 1: field, 2: operator, 4: sentence } = link;
  if (field || isDefault(named)) return Syntax.assigned;
  const before = lineBeforeName(named);
  // In code, a bare word is a variable or a type.
  const isIdentifier = /^[A-Za-z_$][\w$]*[?!]?$/.test(word);
  const isCompound =
    isIdentifier && /^(?:[A-Za-z][a-z]+\d{0,2}(?:[A-Z_]+[a-z]*\d{0,2})+|[A-Z]+(?:_[A-Z]+)+)$/.test(word);
  const inCode =
    isIdentifier && (/[,;)(]/.test(text[end] ?? "") || /[(,] ?$/.test(before)) && text[nameStart - 1] !== ";";
  if (link[0] === "=") return inCode || (isCompound && !isVariable(name)) ? Syntax.introduced : Syntax.assigned;
  if (inCode && !sentence) return Syntax.introduced;
  const isLast = endsLine(text, end);
  if (name.startsWith("-") && !operator && !sentence) {
    const isArgument = link[0] === " " || link[0].includes("-");
    if (!isArgument || /^[A-Z_]+$/.test(word)) return undefined;
    return isLast || text.startsWith(" -", end) ? Syntax.assigned : Syntax.stated;
  }
  if (isCompound && weightOf(word) < Weight.chosen - 1) return Syntax.introduced;
  if (sentence) return / to $/.test(sentence) && !/set|chang|updat/i.test(before) ? Syntax.introduced : Syntax.stated;
  const isLine = isLast && OPENS_LINE.test(before);
  // An indented `name = word` is code, and `Name: word` is prose.
  const isSetting =
    isLine && !/^[A-Z][a-z]+$/.test(name) && !(link[0].includes("=") && /^\s|\t\s|(?:":"|\\n)\s/.test(before));
  if (operator) return isSetting ? Syntax.assigned : link[0] === ":" ? Syntax.introduced : Syntax.stated;
  const isDirective =
    link[0].length > 2 ||
    name === "pw" ||
    name === "pwd" ||
    (isLine && /^[a-z_-]+$|^[A-Z_]+$/.test(name)) ||
    matchAt(DIRECTIVE, before, before.length);
  const isGiven = isLast && matchAt(GIVEN_WITH, before, before.length);
  return isDirective || isGiven ? Syntax.stated : Syntax.introduced;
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
  let end = (inCode ? /[,;)}|&?]/ : inList).exec(value)?.index ?? value.length;
  if (end <= 16 && value.endsWith("...", end)) return "";
  while (end > 0 && CLOSING_SIGNS.has(value.charAt(end - 1))) end--;
  return value.slice(0, end);
}
