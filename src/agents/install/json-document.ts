/**
 * Edits JSON text in the style it is written in, and leaves every other byte alone.
 * `remove` undoes `append`. (jsonc-parser's own `modify` lays out the neighbouring lines afresh.)
 */

import { type Node, parseTree } from "jsonc-parser";

type JsonPath = readonly (string | number)[];

const end = (node: Node) => node.offset + node.length;

export class JsonDocument {
  text: string;

  /** `text` must be valid JSON, with or without a byte order mark. */
  constructor(text: string) {
    this.text = text;
  }

  get(...path: JsonPath): unknown {
    let value = JSON.parse(this.#source);
    for (const step of path) value = value?.[step];
    return value;
  }

  /** The text of the value at `path`, as it is spelled. */
  literal(path: JsonPath): string {
    const node = this.#find(path);
    return this.text.slice(node.offset, end(node));
  }

  replaceLiteral(path: JsonPath, literal: string): void {
    const node = this.#find(path);
    this.#splice(node.offset, end(node), literal);
  }

  /** Adds `value` last in the array at `path`, or under a new `key` in the object there. */
  append(path: JsonPath, value: unknown, key?: string): void {
    const container = this.#find(path);
    const last = container.children?.at(-1);
    const indent = /\n([ \t]+)"/.exec(this.text)?.[1] ?? "  ";
    const newline = this.text.includes("\r\n") ? "\r\n" : "\n";
    const outer = newline + this.#indentAt(container.offset);
    const isFlat = path.length > 0 && !this.literal([]).includes("\n");
    const lead = last ? this.#spaceBefore(last.offset) : isFlat ? "" : outer + indent;

    const margin = /\r?\n[ \t]*$/.exec(lead)?.[0];
    const json = margin ? JSON.stringify(value, null, indent).replaceAll("\n", margin) : JSON.stringify(value);
    const member = key === undefined ? json : `${JSON.stringify(key)}:${lead && " "}${json}`;
    if (last) this.#splice(end(last), end(last), `,${lead}${member}`);
    else this.#splice(container.offset + 1, end(container) - 1, lead + member + (lead && outer));
  }

  /** Removes an item of an array or a member of an object, with its comma. */
  remove(path: JsonPath): void {
    const value = this.#find(path);
    const member = value.parent?.type === "property" ? value.parent : value;
    const container = this.#find(path.slice(0, -1));
    const siblings = container.children ?? [];
    const at = siblings.findIndex(({ offset }) => offset === member.offset);
    const [previous, next] = [siblings[at - 1], siblings[at + 1]];
    if (previous) this.#splice(end(previous), end(member), "");
    else if (next) this.#splice(member.offset, next.offset, "");
    else this.#splice(container.offset + 1, end(container) - 1, "");
  }

  /** The text with a space in place of its byte order mark, so that it parses and keeps its offsets. */
  get #source(): string {
    return this.text.replace(/^\uFEFF/, " ");
  }

  #find(path: JsonPath): Node {
    let node = parseTree(this.#source);
    for (const step of path) {
      // Of two members with one key, the last counts, as in JSON.parse.
      const named = (member: Node) => member.children?.[0]?.value === step;
      node = typeof step === "number" ? node?.children?.[step] : node?.children?.findLast(named)?.children?.[1];
    }
    if (!node) throw new Error(`The document has no ${path.join(".")}.`);
    return node;
  }

  #spaceBefore(offset: number): string {
    return this.text.slice(this.text.slice(0, offset).trimEnd().length, offset);
  }

  #indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
  }

  #splice(from: number, to: number, text: string): void {
    this.text = this.text.slice(0, from) + text + this.text.slice(to);
  }
}
