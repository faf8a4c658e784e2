/** Reads a value from text, and tells a real one from a stand-in: a placeholder, a reference, a mask or a label. */

import { matchAt } from "../../base/regex.ts";
import { ANY_PLACEHOLDER } from "../placeholders.ts";
import { anyOf, regex } from "../regex-parts.ts";
import { endOf, isAlphanumeric } from "../rule.ts";
import { PASSWORD_WORD } from "../secret-words.ts";
import { randomness, wordSet, wordsOf } from "../words.ts";

const REFERENCE = anyOf([
  /^\\?\$(?:[({]|\d$|[A-Z_][A-Z\d_]*(?![a-z\w!#%^*])|[a-z][A-Za-z_]*\d?(?:$|[-.:[/]))/, // $VAR, $(command)
  /[$#]\{[\w.]{2,64}(?:\}|:[-?=]|[([].{0,64}[)\]]\})|\$\{\w\}|\{\{[\w .|-]{1,64}\}\}/, // templates
  /^\{\{|^\{[\w.[\]'"()]*\}$|^<.*>$|^<[\w-]+$|^<%|^\[[A-Za-z _-]+\]$/, // placeholders in brackets
  /^%(?:\w+%|\(\w+\)s|[a-z])$|^[:@][a-z_]+$|^__\w+__$/, // format strings and bound parameters
  /^(?:~|\.{1,2}|[A-Z]:)[\\/]|^\/[a-z_.]{2,}[\w.-]*(?:\/[\w.@-]*)*$|^\/Users\//, // paths
  /^(?:[a-z]+:\/\/|arn:aws|env:|file:|secret(?:ref)?:|vault:|npm:|workspace:)/, // places where the secret is kept
  /^[^A-Za-z\d\u00c0-\u1fff\u3040-\ud7ff]*$|^[xX]{3,}$|[xX]{6}|\*{3}|•{3}|^.{0,16}(?:\.\.\.|…)$/, // already masked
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
  user username current new old confirm reset x the a id name field credentials dummy fake example`);
const ONLY_PASSWORD_WORD = new RegExp(`^(?:${PASSWORD_WORD})[:：]?$`, "iu");

export function isStandIn(value: string): boolean {
  const rest = value.includes("[") ? value.replace(ANY_PLACEHOLDER, "") : value;
  if (REFERENCE.test(rest) || NON_VALUES.has(rest.toLowerCase().replace(/[!?]$/, "")) || ONLY_PASSWORD_WORD.test(rest))
    return true;
  if (!/^[A-Za-z _.:/-]+$/.test(rest)) return false;
  // A variable's name, given so that the program can look it up.
  if (/(?:^|[./])[A-Z_]+_(?:KEY|TOKEN|SECRET|PASSWORD|PASS)$/.test(rest)) return true;
  const words = wordsOf(rest);
  const isLabel = words.every((word) => LABELS.has(word)) && !/^secret(?:.?pass|$)/i.test(rest);
  return isLabel || words.some((word) => STAND_INS.has(word));
}

const CODE_NAME = /[A-Za-z_$#][\w$]*/;
const CALL_OR_INDEX = /\(|\[[\w.]*(?:\+\+|--)?(?:$|[\]:,])|<[A-Za-z]|\?\.|::/;
/** A call, an index, a generic type, a member or an operator: code that gets a secret, and is not one itself. */
const EXPRESSION = anyOf([
  regex`^[!&*(@-]*${CODE_NAME}(?:(?:\??\.|->|::)${CODE_NAME})*!?${CALL_OR_INDEX}`,
  regex`^[!&*@]*${CODE_NAME}(?:(?:\.|->|::)${CODE_NAME})+[!?]?$`,
  /^(?:[[({/|>?-]|[!&*][a-zA-Z_!(]+(?:\.|$))/,
]);

/** Whether a value that is not quoted is code. A key may have dots, and a generated password may hold a bracket. */
export const isCode = (value: string) => EXPRESSION.test(value) && !hasRandomPart(value);

const hasRandomPart = (value: string) =>
  value.split(/[^A-Za-z\d+]/).some((part) => part.length >= 10 && randomness(part) > part.length * 1.2);

export interface AssignedValue {
  start: number;
  end: number;
  text: string;
  isQuoted: boolean;
  /** It has only letters and digits, and a blank or a line end follows. Most values are such, and need fewer tests. */
  isWord: boolean;
}

const OPENING_QUOTE = /(?:[bru]|@|\$)?("""|'''|["'`])/y;
const MAY_OPEN_QUOTE = new Set(`@$"'\``);
const QUOTED: Record<string, RegExp> = {
  '"': /(?:[^"\\\r\n\0]|\\.){0,8192}/y,
  "'": /(?:[^'\\\r\n\0]|\\.){0,8192}/y,
  "`": /[^`\r\n\0]{0,8192}/y,
};
/** An unquoted value stops at an escaped line end or quote. The scan of the unescaped text handles what follows. */
const BARE = /(?:[^\s"'`\0\x1b\\]|\\(?![nr"']|u001b)){0,256}/y;
export const MAX_BARE_LENGTH = 256;
const BARE_REST = /[^\s"'`\\\0\x1b]*/y;

/** The quoted string or bare word at `at`. A bare word is cut at `MAX_BARE_LENGTH`: `extend` it if it is a secret. */
export function readValue(text: string, at: number): AssignedValue {
  let wordEnd = at;
  while (wordEnd < at + MAX_BARE_LENGTH && isAlphanumeric(text.charCodeAt(wordEnd))) wordEnd++;
  if (text[wordEnd] === " " || text[wordEnd] === "\n")
    return { start: at, end: wordEnd, text: text.slice(at, wordEnd), isQuoted: false, isWord: true };
  const quote = MAY_OPEN_QUOTE.has(text.charAt(wordEnd)) ? matchAt(OPENING_QUOTE, text, at) : null;
  const start = at + (quote?.[0].length ?? 0);
  const quoted = quote && QUOTED[quote[1]?.[0] as string];
  const end = endOf(quoted ?? BARE, text, start);
  return { start, end, text: text.slice(start, end), isQuoted: quote !== null, isWord: false };
}

/** The value with whatever of it `readValue` left unread. */
export function extend(text: string, value: AssignedValue): string {
  return value.text.length < MAX_BARE_LENGTH ? value.text : text.slice(value.start, endOf(BARE_REST, text, value.end));
}
