/** Tells a setting from the code and prose that look like one: `password: hunter2` from `password: string`. */

import { anyOf, regex } from "../regex-parts.ts";
import { endOf, hasEscapedLineEnd, textBefore } from "../rule.ts";
import { looksRandom, wordSet, wordsOf } from "../words.ts";
import type { NameKind } from "./names.ts";
import type { AssignedValue } from "./values.ts";

interface Assignment {
  text: string;
  /** The offset of the name in `text`. */
  start: number;
  name: string;
  kind: NameKind;
  form: "field" | "operator" | "call" | "element" | "spaced";
  /** What stands between the name and the value. */
  link: string;
  value: AssignedValue;
  /** The value is the default in a shell's `${NAME:-value}`. */
  isDefault: boolean;
}

const LINE_ENDS = /[ \t]*(?:$|[\r\n#\0]|\\[nr]|"[,}])/y;
const CODE_NAME = /[A-Za-z_$][\w$]*/;
const MEMBER_NAME = /[A-Za-z_$#][\w$]*/;
const CALL_OR_INDEX = /\(|\[[\w.]*(?:$|[\]:])|<[A-Za-z]|\?\./;
/** A call, an index, a generic type, a member or an operator: code that gets a secret, and is not one itself. */
const EXPRESSION = anyOf([
  regex`^[!&*(@-]*${CODE_NAME}(?:(?:\??\.|->|::)${MEMBER_NAME})*!?${CALL_OR_INDEX}`,
  regex`^[!&*]*${CODE_NAME}(?:(?:\.|->|::)${MEMBER_NAME})+!?$`,
  /^(?:[[({/|>?]|![a-zA-Z!(]+(?:\.|$))/,
]);
const NAME_WITH_NUMBER = /[A-Za-z_$]+\d{1,3}[A-Z_][A-Za-z_]+|[a-z]+(?:[A-Z_][A-Za-z]+)+\$?\d{1,3}/;
const IDENTIFIER = regex`^[!&*]*(?:[A-Za-z_$]+|${NAME_WITH_NUMBER})[!?]?$`;

/** What follows a flag in a sentence about it. */
const PROSE = wordSet(`
  and or to is are was flag flags option options argument arguments parameter switch with without for if in on but
  when that which instead will can should must may from as at so then prompt only also does takes requires specifies`);

/** The endings of words that describe a password, as in "the password is incorrect". */
const DESCRIPTION = /(?:ed|ing|ble|[ae]nt|ly|ive|[ao]ry|al|ct|ure|less|ous|ic|en|wn|text|id|ate)$/;

const isVariable = (name: string) => /^[A-Z][A-Z\d_]+$/.test(name);
/** A flag or an environment variable named "token" holds a credential, never a parser's token. */
const asSetting = (name: string, kind: NameKind) =>
  /(?:^--|[A-Z]_)token$/i.test(name) && (isVariable(name) || name[0] === "-") ? "secret" : kind;
const atLeastToken = (kind: NameKind) => (kind === "hint" ? kind : "token");

/** The `NameKind` to judge the value by, given how the assignment is written. Undefined when it is code or prose. */
export function neededKind(assignment: Assignment): NameKind | undefined {
  const { text, start, name, kind, form, link, value } = assignment;
  const before = textBefore(text, start, 48);
  if (!value.isQuoted && form !== "element" && isCode(value.text)) return undefined;
  // In `public key = "…"`, the first word says who may read a class's field.
  if (kind === "hint" && /public $/i.test(before) && !(value.isQuoted && link.includes("="))) return undefined;
  // `resetPassword: "reset-password"` is a route or a label, and `PASS: test_x` a test's result.
  if (repeatsName(assignment) || (name === "PASS" && /^: +test/i.test(link + value.text))) return undefined;
  if (form === "spaced") return afterSpace(assignment, before);
  if (form === "call") return asArgument(assignment, before);
  // The branches of `isNew ? "password" : "text"`.
  if (link.includes(" :") && /\? ?["']?[\w.]*$/.test(before)) return undefined;
  if (!value.isQuoted && form === "operator") return asBareValue(assignment, before);
  // A parser's tokens are short words, or have capitals or dots in them.
  return kind === "token" && /^(?:[a-z]{15,}|[a-z\d]*secret[a-z\d]+)$/.test(value.text) ? "secret" : kind;
}

function repeatsName({ name, value }: Assignment): boolean {
  if (Math.abs(name.length - value.text.length) > 4 || /[^A-Za-z_-]/.test(value.text)) return false;
  return !isVariable(name) && wordsOf(name).length > 1 && wordsOf(name).join() === wordsOf(value.text).join();
}

/** A flag's value, a directive, a table's cell or a sentence. */
function afterSpace({ text, name, kind, link, value }: Assignment, before: string): NameKind | undefined {
  if (value.text.startsWith("-") || (name === "pass" && !before.endsWith("."))) return undefined;
  if (name.startsWith("-")) {
    const isHelp =
      !value.isQuoted &&
      (/^[A-Z_]+$/.test(value.text) || PROSE.has(value.text) || /^\s\s+$/.test(link) || /[│|a-z]/.test(link));
    return isHelp ? undefined : asSetting(name, kind);
  }
  if (before.endsWith("#define ")) return value.isQuoted ? kind : undefined;
  const isClause = name === "PASSWORD" || (name === "password" && /\b(?:role|user) \S+ (?:\w+ ){0,3}$/i.test(before));
  const isSql = isClause && text[value.start - 1] === "'";
  const login = name === "password" && /\blogin (?!and |or )\S+\s+$/.exec(before)?.[0];
  const isNetrc = login && !hasEscapedLineEnd(text, login);
  if (isSql || isNetrc || name === "requirepass" || /(?:ENV|set -g?x|setx|setenv) $/.test(before)) return kind;
  // One name after another, as in a declaration.
  const isSaid = / (?:is|was)/.test(link);
  const isName = wordsOf(value.text).some((word) => /^(?:keys?|token|secret|password)$/.test(word));
  if (isName && !value.isQuoted && !isSaid) return undefined;
  if (kind === "hint") return link.length > 2 ? kind : undefined;
  if (kind !== "password") return "token";
  if (value.isQuoted && isSaid) return text[value.start - 1] === "`" && isCode(value.text) ? undefined : kind;
  if (isSaid && /^[a-z]{8,}$/.test(value.text) && !DESCRIPTION.test(value.text)) {
    return /^\.?(?:$|[\n"])/.test(text.slice(value.end, value.end + 2)) ? kind : "token";
  }
  const isChosen =
    value.text.length >= 6 && /[a-z][\d!@#$%^&*]|\d[A-Za-z]{3}/.test(value.text) && !/[-/]/.test(value.text);
  return isChosen && !/^[a-z]\d[a-z]+$/.test(value.text) ? kind : "token";
}

/** A quoted value after a comma, a bracket or a comparison. */
function asArgument({ name, kind, link, value }: Assignment, before: string): NameKind | undefined {
  // A path such as "/etc/passwd", or a list of names such as ["API_KEY", "API_URL"], sets nothing.
  if (before.endsWith("/") || /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$|^[A-Z]+$|^-/.test(value.text)) return undefined;
  const isSetter = link === "(" ? /^(?:set|with)/i.test(name) : isVariable(name) || name.startsWith("--");
  return isSetter || (kind === "password" && /\d/.test(value.text)) ? kind : atLeastToken(kind);
}

function asBareValue({ text, name, kind, link, value, isDefault }: Assignment, before: string): NameKind | undefined {
  const isTight = link === "=";
  const isIdentifier = IDENTIFIER.test(value.text);
  // A shell's variable, a flag, a query or a connection string. Only a keyword argument looks the same.
  if (isDefault || (isTight && (isVariable(name) || !/[.(,]$|, $/.test(before)))) {
    const isArgument =
      isIdentifier &&
      (/[,)]/.test(text[value.end] ?? "") || (!isVariable(name) && /^[a-z]+_[a-z_]+$/.test(value.text)));
    return isArgument || (/^\d{1,5}$/.test(value.text) && !isVariable(name))
      ? atLeastToken(kind)
      : asSetting(name, kind);
  }
  if (link === ":" && !/\d\d|[a-z]\d/i.test(value.text)) return undefined;
  const endsLine = endOf(LINE_ENDS, text, value.end) > value.end || value.end === text.length;
  if (!isIdentifier) {
    const isSetting = endsLine || isTight || /\d/.test(value.text);
    return isSetting && !/^[\d.]{1,5}$|^[a-z]{1,3}\d$|^[a-z]:\w/.test(value.text) ? kind : atLeastToken(kind);
  }
  // What is left could be a variable. It is a setting when it has a line to itself, as in YAML or INI.
  const isYaml = /^: +$/.test(link);
  const opensLine = (isYaml ? /(?:^|[\n→\t]|":"|\\n)[ +-]*$/ : /(?:^|[\n→]|\d\t)(?:[\w.]+\.)?$/).test(before);
  const isWord = /^[a-z]+$/.test(value.text) || (isVariable(name) && !value.text.includes("_"));
  return endsLine && opensLine && isWord && (kind === "password" || isVariable(name) || isYaml)
    ? kind
    : atLeastToken(kind);
}

function isCode(value: string): boolean {
  if (!EXPRESSION.test(value)) return false;
  // A key may have dots or start with a slash, and a generated password may hold a bracket.
  return !value.split(/[^A-Za-z\d+]/).some(isRandomPart);
}

function isRandomPart(part: string): boolean {
  const isMixed = /[a-z]/.test(part) && /\d[A-Za-z]+\d|[a-z][A-Z].*[a-z][A-Z]/.test(part);
  return part.length >= 10 && isMixed && looksRandom(part);
}
