/** Values that a structure marks as secret: a Kubernetes Secret, a field beside the value, or a table's heading. */

import { matchAt } from "../../base/regex.ts";
import { anyOf, regex, sticky } from "../regex-parts.ts";
import { endOf, isAlphanumeric, lineBefore, lineEnd, type RedactionRule, type Sink, textBefore } from "../rule.ts";
import { ASCII_TRANSLATIONS } from "../secret-words.ts";
import { hideArgument } from "./commands.ts";
import { nameStrength, ruleFor } from "./names.ts";
import { hideMarked, judge, Syntax, Weight, weightOf } from "./score.ts";

const MANIFEST_REACH = 32 * 1024;
/** The base64 of eight bytes, without its padding. */
const MIN_ENCODED_LENGTH = 11;
const SECRET_KIND = /kind"?: ?"?Secret(?![\w-])/y;
/** A line number and a diff's sign, both optional. */
const MARGIN = /(?:[ \t]{0,8}\d{1,6}[→\t])?[+-]?/;
const DATA_KEY = /"?(?:data|stringData)"?: ?\{?\r?\n/;
/** The key, and the lines that are indented under it. */
const DATA_BLOCK = new RegExp(regex`^${MARGIN}( {0,40})${DATA_KEY}((?:${MARGIN}\1 +\S.*\r?\n?){1,500})`, "dgm");
const DATA_ENTRY = /^[^:\n]{1,200}: +["']?([^\n]*[^\s"',])/gm;
/** JSON on one line, as the API gives it and as `kubectl apply` keeps it in an annotation. */
const FLAT_BLOCK = /("(?:data|stringData)": ?\{)((?:"[^"\n]{1,253}": ?"(?:[^"\\\n]|\\.)*",? ?){1,500})/dg;
const FLAT_ENTRY = /"[^"]+": ?"((?:[^"\\]|\\.)*)(?=")/g;

/** Hides each value, and learns its base64-decoded form too. It also reads back, as `kubectl` prints `data` first. */
const manifests: RedactionRule = {
  anchors: ["kind: Secret", 'kind": "Secret', 'kind":"Secret'],
  check(text, at, sink) {
    if (!matchAt(SECRET_KIND, text, at)) return at;
    const before = textBefore(text, at, MANIFEST_REACH);
    const after = text.slice(at, at + MANIFEST_REACH);
    const start = at - before.length + before.lastIndexOf("\n---") + 1;
    const end = at + (after.includes("\n---") ? after.indexOf("\n---") : after.length);
    hideBlocks(text.slice(start, end), start, DATA_BLOCK, DATA_ENTRY, sink);
    hideBlocks(text.slice(start, end), start, FLAT_BLOCK, FLAT_ENTRY, sink);
    return end;
  },
};

/** The second group of `blocks` holds the entries, and each match of `entries` ends with its value. */
function hideBlocks(manifest: string, start: number, blocks: RegExp, entries: RegExp, sink: Sink): void {
  for (const { 2: block = "", indices } of manifest.matchAll(blocks)) {
    for (const { 0: entry, 1: value = "", index } of block.matchAll(entries)) {
      hideMarked(sink, start + (indices?.[2]?.[0] ?? 0) + index + entry.length - value.length, value, "secret");
      if (value.length < MIN_ENCODED_LENGTH) continue;
      const decoded = Buffer.from(value, "base64").toString("latin1").trimEnd();
      if (/^[!-~]{8,}$/.test(decoded) && weightOf(decoded) > Weight.ordinary) sink.learn(decoded, "secret");
    }
  }
}

const LITERAL = /--from-literal[= ]["']?[\w.-]{1,253}=/y;

/** `kubectl create secret`, over continued lines. A ConfigMap takes the same flag. */
const literals: RedactionRule = {
  anchors: ["--from-literal"],
  check(text, at, sink) {
    const flag = matchAt(LITERAL, text, at)?.[0];
    if (!flag) return at;
    const joined = textBefore(text, at, 1000).replaceAll("\\\n", "");
    const isSecret = /create +secret(?!.*create +configmap)/.test(lineBefore(joined, joined.length, 1000));
    return isSecret ? hideArgument(text, at + flag.length, sink, "secret") : at;
  },
};

const SECRET_FLAG = anyOf([
  /(?:sensitive|secret|secured?|masked|NoEcho|concealed|encrypted)["']? {0,16}[:=] ?["']?true/,
  /(?<=[Tt]ype["']? {0,16}[:= ] ?["']?)(?:SecureString|secret|password|concealed|encrypted)(?![\w.-])/,
]);
const IS_FLAGGED = sticky(SECRET_FLAG, "i");
const VALUE_KEY = /(?<![\w.-])(?:["']?(?:value|default|defaultValue)["']? {0,16}[:=] ?|--value[ =])(?=\S)/gi;
/** What separates one object, list item, tag or command from the next. */
const OBJECT_EDGE = /[{}<>]|\n\s*(?:\d+[→\t]\s*)?- |\n\s*\n|\n(?=\w)/g;
const OBJECT_REACH = 300;

/** The `value` beside a field such as `"sensitive": true` or `"Type": "SecureString"`, before it or after. */
const flaggedValues: RedactionRule = {
  anchors: ["sensitive", "secret", "secure", "masked", "noecho", "concealed", "encrypted", "password"],
  anyCase: true,
  check(text, at, sink) {
    if (!matchAt(IS_FLAGGED, text, at)) return at;
    const from = Math.max(0, at - OBJECT_REACH);
    const around = text.slice(from, at + OBJECT_REACH);
    // A quoted value may hold any of the edges.
    const bare = around.replace(/(?<=[:=] ?")(?:[^"\\\n]|\\.)*(?=")/g, (quoted) => "_".repeat(quoted.length));
    const edges = [...bare.matchAll(OBJECT_EDGE)].map(({ index }) => from + index);
    const start = edges.findLast((edge) => edge < at) ?? from;
    const end = edges.find((edge) => edge > at) ?? from + around.length;
    for (const { 0: key, index } of text.slice(start, end).matchAll(VALUE_KEY))
      hideArgument(text, start + index + key.length, sink, "secret");
    return end;
  },
};

const CELL_BORDER = /[|│\t;]|,(?! )| {2,}(?=\w)(?<=\S +)(?<![|│] +)/;
const MAX_HEADING = 64;
const REST_OF_CELL = new RegExp(String.raw`[\w-]{0,${MAX_HEADING}}"? {0,80}`, "y");
const AT_BORDER = /[|│\t]|[,;]["\w]|(?<= {2})\w|(?=\r?\n)(?<=(?:[|│\t] {0,80}|[,;]| {2})"?[\w -]{1,64}"? {0,80})/y;

/** The cells under a heading such as `password`, in CSV, a query's result or a command's table. */
const columns: RedactionRule = {
  anchors: ["pass", "pwd", ...ASCII_TRANSLATIONS, "secret", "token", "api_key", "apikey"],
  anyCase: true,
  check(text, at, sink, anchor) {
    let wordEnd = at + anchor.length;
    while (wordEnd < at + MAX_HEADING && isAlphanumeric(text.charCodeAt(wordEnd))) wordEnd++;
    // Quick tests first: `password: x`, `token=x` and the words of a sentence are no headings.
    const next = text[wordEnd];
    if (next === ":" || next === "=" || (next === " " && isAlphanumeric(text.charCodeAt(wordEnd + 1)))) return wordEnd;
    const cellEnd = endOf(REST_OF_CELL, text, at);
    if (!matchAt(AT_BORDER, text, cellEnd)) return cellEnd;
    let end = lineEnd(text, at);
    const head = lineBefore(text, end, 1000).replace(/^.*": ?"/, "");
    if (!/^(?!\s*- )[\w\s|│,;"-]+$/.test(head)) return end;
    const names = head.split(CELL_BORDER).map((cell) => cell.trim().replaceAll('"', ""));
    // An indented word is no table.
    if (names.filter(Boolean).length < 2 && !/[|│]/.test(head)) return end;
    for (let start = end + 1; start < text.length; start = end + 1) {
      const row = text.slice(start, lineEnd(text, start));
      const cells = row.split(CELL_BORDER);
      if (cells.length !== names.length && !/^\W*[-─=]{2}\W*$/.test(row.slice(0, 200))) break;
      end = start + row.length;
      let offset = 0;
      cells.forEach((cell, i) => {
        const [name = "", value] = [names[i], cell.trim().replace(/^["`]|["`]$/g, "")];
        offset = row.indexOf(value, offset) + value.length;
        if (nameStrength(name) > 0)
          judge(sink, start + offset - value.length, value, ruleFor(name), nameStrength(name) + Syntax.stated);
      });
    }
    return end;
  },
};

export const structureRules = [manifests, literals, flaggedValues, columns];
