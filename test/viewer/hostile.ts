/** A session with text that tries to be markup in every field, and a check that none of it became markup. */

import MarkdownIt from "markdown-it";
import { thread } from "./sessions.ts";

export const HOSTILE = [
  "</script><script>window.ran=1</script><!--<script>",
  '</title></summary></details>"><img src=x onerror="window.ran=1">',
  "[click](javascript:window.ran=1) ![pixel](https://pictures.invalid/p.png) <javascript:window.ran=1>",
  "\x1b[31mcrimson\x1b[0m \x1b]8;;https://links.invalid\x1b\\linked\x1b]8;;\x1b\\ \x07\u202e",
  "```",
  "<b>open",
].join("\n");

const text = HOSTILE;

export const HOSTILE_HEADER = { harness: text, harnessVersion: text, sessionId: text, cwd: text, gitBranch: text };

const calls = ["shell", "read", "edit", "web", "agent", "script"].flatMap((action) => [
  { kind: "tool_call", callId: action, name: text, action, target: text, input: { [text]: text, deep: [text] } },
  { kind: "tool_result", callId: action, output: text, attachments: [{ mediaType: text }] },
]);

export const HOSTILE_EVENTS = [
  ...thread([
    { kind: "title", text },
    { kind: "model", model: text },
    { kind: "model", model: `${text}2` },
    ...["prompt", "reply", "thinking"].map((kind) => ({ kind, text })),
    ...calls,
    {
      kind: "file_change",
      callId: "edit",
      path: text,
      movedTo: text,
      change: "update",
      diff: text,
      added: 1,
      removed: 1,
    },
    { kind: "plan", text, steps: [{ text, status: "pending" }] },
    { kind: "compaction", trigger: text },
    ...["error", "summary"].map((topic) => ({ kind: "notice", topic, text })),
    { kind: "hook", name: text, text },
    { kind: text, [text]: text },
  ]),
  ...thread([{ kind: "subagent", name: text, description: text }], "x"),
];

export const trusting = new MarkdownIt({ html: true, linkify: true });
trusting.validateLink = () => true;

/** What a renderer that filters nothing would let through, beyond trec's own tags and Markdown's. */
export function injected(markdown: string): string[] {
  const own = /^<(\/?(details( open)?|summary|code|p|h\d|[uo]l|li|pre|blockquote|em|strong|s|t\w+|a)|br|hr)>$/;
  const attributed =
    /^<(a href="(https?:|mailto:|\/\/)[^"]*"( title="[^"]*")?|code class="[\w+#-]+"|ol start="\d+"|t[hd] style="[\w:-]+")>$/;
  const html = trusting.render(markdown).replace(/<summary>.*<\/summary>/g, (line) => line.replace(/<\/?b>/g, ""));
  return (html.match(/<[^>]*>?/g) ?? []).filter((tag) => !own.test(tag) && !attributed.test(tag));
}
