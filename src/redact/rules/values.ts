/** Decides whether a value is a secret or a stand-in: a placeholder, a reference or a mask written in place of one. */

import { matchAt } from "../../base/regex.ts";
import { ANY_PLACEHOLDER } from "../placeholders.ts";
import { anyOf } from "../regex-parts.ts";
import { endOf, type RedactionRule, type Sink } from "../rule.ts";
import { looksGenerated, looksRandom, wordSet, wordsOf } from "../words.ts";
import type { NameKind } from "./names.ts";

const REFERENCE = anyOf([
  /^\\?\$(?:[({]|\d$|[A-Z_][A-Z\d_]*(?![a-z\w!#%^*])|[a-z][A-Za-z_]*\d?(?:$|[-.:[/]))/, // $VAR, $(command)
  /[$#]\{[\w.]{2,64}(?:\}|:[-?=]|[([].{0,64}[)\]]\})|\$\{\w\}|\{\{[\w .|-]{1,64}\}\}/, // templates
  /^\{\{|^\{[\w.[\]'"()]*\}$|^<.*>$|^<[\w-]+$|^<%|^\[[A-Za-z _-]+\]$/, // placeholders in brackets
  /^%(?:\w+%|\(\w+\)s|[a-z])$|^[:@][a-z_]+$|^__\w+__$/, // format strings and bound parameters
  /^(?:~|\.{1,2}|[A-Z]:)[\\/]|^\/[a-z_.]{2,}[\w.-]*(?:\/[\w.@-]*)*$|^\/Users\//, // paths
  /^(?:[a-z]+:\/\/|arn:aws|env:|file:|secretref:|vault:|npm:|workspace:)/, // places where the secret is kept
  /^[^A-Za-z\d\u00c0-\u1fff\u3040-\ud7ff]*$|^[xX]{3,}$|[xX]{6}|\*{3}|•{3}|^.{0,12}(?:\.\.\.|…)$/, // already masked
  /^[~^<>=]*v?\d+\.\d+\.[\dx]+(?:-[\w.]+)?$/, // the version of a package with a telling name
  /^0x[\dA-Fa-f]{1,16}[UL]*$|^\d+<<\d+$|^%[sd]\W|^&(?:lt|#x3C);/, // constants, formats and markup
]);

/** Whole values that say there is no secret, or name a type. */
const NON_VALUES = wordSet(`
  true false null nil none undefined yes no on off empty unset n/a string str text number int integer bool boolean any
  unknown object bytes required optional hidden masked redacted removed filtered include omit same-origin inherit
  enabled disabled missing invalid present set ok failed error read write auto never always void self this value`);
/** Any one of these makes a phrase a stand-in. */
const STAND_INS = wordSet("your here placeholder redacted insert replace enter todo");
/** A value made only of these words is a label, such as "New password". A word added here makes redaction hide less. */
const LABELS = wordSet(`
  password passwd pass pwd passphrase secret token key api apikey access auth client refresh private session bearer
  user username current new old confirm x the a id name field credentials`);
/** Values that are hidden where they are assigned, but are too common in prose to be hidden everywhere. */
const COMMON = wordSet(`
  postgres postgresql mysql mariadb mongo mongodb redis rabbitmq guest elastic minio minioadmin admin administrator root
  test testing example sample default dev development production staging local localhost docker database changeme
  changeit change me dummy fake mock foo bar baz my some not needed public server service app ubuntu vagrant grafana
  ollama wrong correct valid invalid expired`);

export function isStandIn(value: string): boolean {
  const rest = value.includes("[") ? value.replace(ANY_PLACEHOLDER, "") : value;
  if (REFERENCE.test(rest) || NON_VALUES.has(rest.toLowerCase())) return true;
  if (!/^[A-Za-z _.:-]+$/.test(rest)) return false;
  const words = wordsOf(rest);
  // A variable's name, given so that the program can look it up.
  if (/^[A-Z_]+_(?:KEY|TOKEN|SECRET|PASSWORD|PASS)$/.test(rest)) return true;
  const isLabel = words.every((word) => LABELS.has(word)) && !/^secret(?:.?pass|$)/i.test(rest);
  return isLabel || words.some((word) => STAND_INS.has(word));
}

/** Signs that a value with spaces is a message or an expression, and not a passphrase. */
const SENTENCE = anyOf(
  [/pass(?:word|phrase)|secret|\b(?:key|token|is|the|must|not|to|for|of|be)\b/, /^\s|[.:?]\s*$|\s[+|&]+\s|[^ -~]/],
  "i",
);
const MIN_LENGTHS = { password: 3, secret: 6, token: 8, hint: 20 };

/** Whether a literal value is a secret, given what its name says. */
export function isSecret(value: string, kind: NameKind): boolean {
  return value.length >= MIN_LENGTHS[kind] && looksSecret(value, kind) && !isStandIn(value);
}

function looksSecret(value: string, kind: NameKind): boolean {
  if (/\s/.test(value))
    return (kind === "password" || (kind === "secret" && /\s.+\s/.test(value))) && !SENTENCE.test(value);
  if (kind === "password" || kind === "secret") return true;
  if (/[^!-~]|[(){}[\]<>|\\]/.test(value)) return false;
  if (kind === "hint") {
    const isId =
      /^[\da-f]{8}-[\da-f-]{27}$|^[\da-f]{40}$|^(?:[a-z]+-){2,}[\da-f]{64}$|^sha\d+[-:]|[:,]|\.\w{1,4}$/i.test(value);
    const parts = /^[A-Za-z\d+/]+=*$/.test(value) && looksGenerated(value) ? [value] : value.split(/[-_./]/);
    return !isId && looksRandom(value) && parts.some((part) => part.length >= 14 && looksRandom(part));
  }
  const parts = value.split(/[-_.:]/);
  return (
    parts.some((part) => part.length >= 6 && /[a-z]/i.test(part) && /\d\d$|\d[a-z].*\d|\d{3}/i.test(part)) ||
    parts.some((part) => part.length >= 12 && looksRandom(part))
  );
}

/** Whether a trace is likely to use this value in its ordinary sense too. */
export function isCommon(value: string): boolean {
  if (/^(?:123456(?:78?9?)?|0+)$/.test(value)) return true;
  const words = /^[A-Za-z _-]+$/.test(value) ? wordsOf(value) : [""];
  return words.length <= 2 && words.every((word) => COMMON.has(word) || LABELS.has(word));
}

/** Hides a secret, and learns it unless it is common. */
export function hideValue(sink: Sink, start: number, value: string, rule: string): void {
  if (isCommon(value)) sink.hide(start, start + value.length, rule);
  else sink.hideEverywhere(start, start + value.length, rule);
}

/** A rule whose sticky `pattern` is matched at the anchor, and ends with its first group: the value to test. */
export function patternRule(
  anchors: string[],
  pattern: RegExp,
  rule: string,
  test: (value: string) => boolean,
): RedactionRule {
  return {
    anchors,
    check(text, at, sink) {
      const [whole = "", value] = matchAt(pattern, text, at) ?? [];
      if (value && test(value)) hideValue(sink, at + whole.length - value.length, value, rule);
      return at;
    },
  };
}

export interface AssignedValue {
  start: number;
  end: number;
  text: string;
  isQuoted: boolean;
}

const OPENING_QUOTE = /(?:[bru]|@|\$)?("""|'''|["'`])/y;
const QUOTED: Record<string, RegExp> = {
  '"': /(?:[^"\\\r\n\0]|\\.){0,8192}/y,
  "'": /(?:[^'\\\r\n\0]|\\.){0,8192}/y,
  "`": /[^`\r\n\0]{0,8192}/y,
};
/** An unquoted value stops at an escaped line end or quote. The scan of the unescaped text handles what follows. */
const BARE = /(?:\[REDACTED:[a-z\d#-]{1,50}\]|[^\s"'`\\\0\x1b]|\\(?![nr"']|u001b)){0,256}/y;
const BARE_REST = /[^\s"'`\\\0\x1b]*/y;

/** The quoted string or bare word at `at`. A bare word is cut at 256 characters: `extend` it if it is a secret. */
export function readValue(text: string, at: number): AssignedValue {
  const quote = matchAt(OPENING_QUOTE, text, at);
  const start = at + (quote?.[0].length ?? 0);
  const end = endOf(QUOTED[quote?.[1]?.[0] ?? ""] ?? BARE, text, start);
  return { start, end, text: text.slice(start, end), isQuoted: quote !== null };
}

/** The value with whatever of it `readValue` left unread. */
export function extend(text: string, value: AssignedValue): string {
  return value.text.length < 256 ? value.text : text.slice(value.start, endOf(BARE_REST, text, value.end));
}

/** Hides the value at `at`, such as a command's argument, unless it is a stand-in. Returns where it ends. */
export function hidePasswordAt(text: string, at: number, sink: Sink, rule = "password"): number {
  const value = readValue(text, at);
  if (!value.isQuoted) value.text = value.text.replace(/[;,)]$/, "");
  if (value.text === "" || isStandIn(value.text)) return at;
  const whole = extend(text, value);
  hideValue(sink, value.start, whole, rule);
  return value.start + whole.length;
}

const LONE_WORD = /^([ \t]*"?)(\S+?)"?[ \t\r]*$/gm;

/** Hides an output that is a single word. A word among other lines may be a file name, so it must look random. */
export function hideLoneWords(text: string, sink: Sink): void {
  const whole = text.trim();
  for (const { 0: line, 1: margin = "", 2: word = "", index } of text.matchAll(LONE_WORD)) {
    const isAll = line.trim() === whole;
    const isHidden = isAll
      ? isSecret(word, "secret")
      : isSecret(word, "token") || (word.length >= 8 && looksGenerated(word));
    if (isHidden && !isStandIn(word) && !/^[A-Z][A-Z\d_]*=[^=]/.test(word))
      hideValue(sink, index + margin.length, word, "secret");
  }
}
