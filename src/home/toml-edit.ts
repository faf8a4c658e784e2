/** Sets one string in `config.toml` with a single edit of its text, so that comments and layout stay as they are. */

import { parse } from "smol-toml";

export type ConfigKey = [name: string] | [table: string, name: string];

const ONE_LINE_STRING = String.raw`"(?:[^"\\]|\\.)*"|'[^']*'`;
const STRING = String.raw`"""(?:[^\\]|\\[^])*?"{3,5}|'''[^]*?'{3,5}|${ONE_LINE_STRING}`;
const KEY_PART = String.raw`[\w-]+|${ONE_LINE_STRING}`;
const KEY = String.raw`(?:${KEY_PART})(?:[ \t]*\.[ \t]*(?:${KEY_PART}))*`;
const HEADER = String.raw`^\uFEFF?[ \t]*\[[ \t]*(?<header>${KEY})[ \t]*\]`;
/** The value is a string, a number or the brace that opens an inline table. It is absent for a list. */
const ENTRY = String.raw`(?<name>${KEY})[ \t]*=[ \t]*(?<value>${STRING}|[\w+.]+|\{)?`;
/** Comments and the strings of a list are matched too, so that nothing inside them is taken for syntax. */
const TOKEN = String.raw`#[^\n]*|${HEADER}|${ENTRY}|${STRING}|\}`;

const decode = (literal: string) => (/^["']/.test(literal) ? (parse(`x = ${literal}`).x as string) : literal);
const decodeKey = (key: string) => (key.match(new RegExp(KEY_PART, "g")) ?? []).map(decode);
const encodeKey = (key: string[]) => key.map((part) => (/^[\w-]+$/.test(part) ? part : JSON.stringify(part))).join(".");

/**
 * Replaces the key's value, or else adds the key to its table in the style that the table is written in.
 * `source` must have passed `parseConfig`, which rules out nested tables and nested lists.
 */
export function setTomlString(source: string, key: ConfigKey, value: string): string {
  const splice = (start: number, end: number, text: string) => source.slice(0, start) + text + source.slice(end);
  const eol = source.includes("\r\n") ? "\r\n" : "\n";
  const table = key.slice(0, -1);
  const isTable = (path: string[]) => encodeKey(path) === encodeKey(table);
  const entry = (parts: string[]) => `${encodeKey(parts)} = ${JSON.stringify(value)}`;
  let section: string[] = [];
  let inlineTable: string[] | undefined;
  let insertion: { at: number; text: string } | undefined;

  for (const { 0: token, index, groups = {} } of source.matchAll(new RegExp(TOKEN, "gm"))) {
    const end = index + token.length;
    const lineEnd = end + source.slice(end).search(/\r?\n|$/);
    const path = [...(inlineTable ?? section), ...decodeKey(groups.name ?? "")];
    if (token === "}") inlineTable = undefined;
    else if (groups.header) {
      section = decodeKey(groups.header);
      if (isTable(section)) insertion = { at: lineEnd, text: eol + entry(key.slice(-1)) };
    } else if (groups.value === "{") {
      inlineTable = path;
      const isEmpty = /^(?:\s|#[^\n]*\n)*\}/.test(source.slice(end));
      if (isTable(path)) insertion = { at: end, text: ` ${entry(key.slice(-1))}${isEmpty ? " " : ","}` };
    } else if (groups.value && encodeKey(path) === encodeKey(key)) {
      return decode(groups.value) === value ? source : splice(end - groups.value.length, end, JSON.stringify(value));
    } else if (groups.value && !inlineTable && isTable(path.slice(0, -1))) {
      insertion = { at: lineEnd, text: eol + entry(key.slice(section.length)) };
    }
  }

  if (insertion) return splice(insertion.at, insertion.at, insertion.text);
  if (table.length === 0) return source.replace(/^\uFEFF?/, (mark) => mark + entry(key) + eol);
  return `${source}${source.endsWith("\n") ? "" : eol}${eol}[${encodeKey(table)}]${eol}${entry(key.slice(-1))}${eol}`;
}
