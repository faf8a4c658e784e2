/**
 * Escapes untrusted text for Markdown. Renderers disagree on where code spans and links end, so any character that
 * could start markup is written as a character reference, wherever it stands.
 */

import { nameUnseen, stripEscapes, UNSEEN } from "../escapes.ts";

const clean = (text: string) => stripEscapes(text).replaceAll("\r\n", "\n").replace(UNSEEN, nameUnseen);

const NAMED: Record<string, string> = { "<": "&lt;", ">": "&gt;", "&": "&amp;" };
const reference = (character: string) => NAMED[character] ?? `&#${character.charCodeAt(0)};`;

/** Escapes text as one line with no Markdown or HTML in it. The result must not be put at the start of a line. */
export function literal(text: string): string {
  return clean(text)
    .replaceAll("\n", " ")
    .replace(/[<>&`*|\\]|~(?=[^~]*~)|\$(?=[^$]*\$)|\](?=[(:[])|(?<![a-z\d])_|_(?![a-z\d])/gi, reference);
}

/** The fence is longer than any that the text holds. */
export function fenced(text: string, language = ""): string {
  const body = clean(text).trimEnd();
  const longest = (body.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${/^[\w+#-]+$/.test(language) ? language : ""}\n${body}\n${fence}`;
}

/** The first character of a tag, an image, a link to anything but the web, a link definition or a fence. */
const ACTIVE = /<(?=[a-z/!?])|!(?=\[)|\](?=\((?!https?:\/\/)|:)|`(?=``)|~(?=~~)/gi;

function escapeProse(line: string): string {
  return (
    line
      // A code span would show a character reference as it is written.
      .split(/((?<!`)`[^`]+`(?!`))/)
      .map((piece, i) =>
        i % 2 === 1 && piece.search(ACTIVE) >= 0
          ? `<code>${literal(piece.slice(1, -1))}</code>`
          : piece.replace(ACTIVE, reference),
      )
      .join("")
      // Lowers headings by two levels, below the document's own.
      .replace(/^ {0,3}(#{1,4})(?=\s)/, "##$1")
  );
}

/** Markdown that keeps its formatting, but holds no HTML, fetches nothing and leaves no block open. */
export function prose(markdown: string): string {
  const lines: string[] = [];
  let block: { indent: number; fence: string; language: string; lines: string[] } | undefined;
  const close = () => {
    // The fence is unindented and follows a blank line, so that every renderer recognizes it.
    if (block) lines.push(...(lines.at(-1) ? [""] : []), fenced(block.lines.join("\n"), block.language));
    block = undefined;
  };
  for (const line of clean(markdown).trimEnd().split("\n")) {
    const indent = line.search(/[^ ]|$/);
    const [, fence = "", info = ""] = /^(`{3,}(?=[^`]*$)|~{3,})(.*)/s.exec(line.slice(indent)) ?? [];
    if (block && fence.startsWith(block.fence) && !info.trim() && indent < block.indent + 4) close();
    else if (block) block.lines.push(line.slice(Math.min(indent, block.indent)));
    else if (fence) block = { indent, fence, language: info.trim(), lines: [] };
    else lines.push(escapeProse(line));
  }
  close();
  return lines.join("\n");
}

export const quoted = (markdown: string) => `> ${markdown.replaceAll("\n", "\n> ")}`;
