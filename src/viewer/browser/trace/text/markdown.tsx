/** Draws Markdown from its tokens, so no string ever becomes HTML. Raw HTML stays text and images become links. */

import MarkdownIt from "markdown-it";
import { type ComponentChildren, Fragment, h } from "preact";
import { useMemo } from "preact/hooks";
import { ESCAPE } from "../../../escapes.ts";
import { ansiSpans, type SgrState } from "./ansi.ts";
import { Code } from "./code.tsx";
import { Spans } from "./text.tsx";

function createParser(without: string[]) {
  // A reference definition draws nothing, which would hide its text from the reader.
  const parser = new MarkdownIt({ linkify: true, maxNesting: 40 }).disable(["reference", ...without]);
  parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
  parser.validateLink = (url) => !/^(javascript|vbscript|data):/i.test(url.trim());
  return parser;
}

const AGENT_PARSER = createParser([]);
/** People paste globs, `__names__` and logs into prompts unescaped, so most Markdown syntax is turned off there. */
const PROMPT_PARSER = createParser([
  ...["emphasis", "strikethrough", "escape", "entity", "newline"],
  ...["heading", "lheading", "hr", "list", "code", "blockquote"],
]);

type Token = ReturnType<typeof AGENT_PARSER.parse>[number];

/** Only web and mail links can be followed. Others, mostly paths on the agent's machine, show their target on hover. */
function Link({ target, children }: { target: string; children: ComponentChildren }) {
  return /^(https?:\/\/|mailto:)/i.test(target) ? (
    <a href={target} title={target} target="_blank" rel="noopener noreferrer nofollow">
      {children}
    </a>
  ) : (
    <span class="dead-link" title={target}>
      {children}
    </span>
  );
}

const attribute = (token: Token, name: string) => String(token.attrGet(name) ?? "");

function container(token: Token, children: ComponentChildren[]): ComponentChildren {
  if (token.hidden) return h(Fragment, null, children);
  if (token.tag === "a") return <Link target={attribute(token, "href")}>{children}</Link>;
  if (token.tag === "ol") return <ol start={Number(token.attrGet("start") ?? 1)}>{children}</ol>;
  if (token.tag === "table") return <div class="table">{h("table", null, children)}</div>;
  // Lowers headings by two levels, below the page's title and the prompts.
  const level = Number(/^h(\d)$/.exec(token.tag)?.[1]);
  if (level) return h(`h${Math.min(level + 2, 6)}`, null, children);
  return h(token.tag, { class: attribute(token, "style").split(":")[1] }, children);
}

function leaf(token: Token, sgr: SgrState): ComponentChildren {
  const text = (content: string) => <Spans spans={ansiSpans(content, sgr)} />;
  switch (token.type) {
    case "inline":
      return draw(token.children ?? [], sgr);
    case "fence":
    case "code_block":
      return <Code code={token.content} language={token.info.trim().split(/\s/)[0]} />;
    case "code_inline":
      return <code>{text(token.content)}</code>;
    case "image":
      return <Link target={attribute(token, "src")}>Image: {text(token.content || attribute(token, "src"))}</Link>;
    case "softbreak":
    case "hardbreak":
      return <br />;
    case "hr":
      return <hr />;
    default:
      return text(token.content);
  }
}

function draw(tokens: Token[], sgr: SgrState): ComponentChildren[] {
  const open: { token: Token; siblings: ComponentChildren[] }[] = [];
  let children: ComponentChildren[] = [];
  for (const token of tokens) {
    const parent = token.nesting < 0 ? open.pop() : undefined;
    if (parent) {
      parent.siblings.push(container(parent.token, children));
      children = parent.siblings;
    } else if (token.nesting > 0) {
      open.push({ token, siblings: children });
      children = [];
    } else {
      children.push(leaf(token, sgr));
    }
  }
  return children;
}

export function Markdown({ text, typed }: { text: string; typed?: boolean }) {
  return useMemo(() => {
    const colorsOnly = text.replace(ESCAPE, (sequence, colors) => (colors === undefined ? "" : sequence));
    return (
      <div class={typed ? "prose typed" : "prose"}>
        {draw((typed ? PROMPT_PARSER : AGENT_PARSER).parse(colorsOnly, {}), {})}
      </div>
    );
  }, [text, typed]);
}
