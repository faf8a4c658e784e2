import { HARNESS_NAMES } from "../../agents/harness-names.ts";
import { describeSkipped } from "../../agents/import/report.ts";
import { refuseRawFile } from "../../agents/import/source.ts";
import type { TraceSource } from "../../agents/open-trace.ts";
import { chooseSession } from "../../agents/sessions/choose.ts";
import { badInput } from "../../base/errors.ts";
import { keepMemoryFlat, optimizeLate } from "../../base/v8-tuning.ts";
import { checkWritable, writeChunks } from "../../files/write.ts";
import { hasAny, parseChoiceFlags } from "../../publish/content/new-choices.ts";
import { renderedContent } from "../../publish/content/rendered.ts";
import { describeReport } from "../../publish/redact/report.ts";
import { describeUnmatched, listChoices } from "../../share/wording.ts";
import { encodePieces } from "../../trace/encode.ts";
import { traceAtif } from "../../viewer/export/atif.ts";
import { traceMarkdown } from "../../viewer/export/markdown.ts";
import { traceHtml } from "../../viewer/trace-html.ts";
import { CHOICE_FLAGS } from "../choice-flags.ts";
import { INPUT_FILE, OUTPUT_FILE } from "../common-flags.ts";
import { print } from "../context.ts";
import { defineWritingCommand } from "../writing-command.ts";

const WRITERS = { html: traceHtml, markdown: traceMarkdown, atif: traceAtif };

const formatOf = (out: string) => (/\.(md|markdown)$/i.test(out) ? "markdown" : /\.json$/i.test(out) ? "atif" : "html");

export default defineWritingCommand({
  group: "Agent traces",
  summary: "Write a redacted session as a web page, Markdown or ATIF",
  description:
    "The page is one file that makes no request. Name the session with one of --trace, --spool, --latest and " +
    "--native-session-id. Without --format, an --out that ends in .md is Markdown, .json is ATIF, and any other is HTML. " +
    "It leaves out what you took out of the session's share. Its own flags apply only to this file.",
  flags: {
    trace: { ...INPUT_FILE, help: 'A trace from "trec import" or "trec normalize"' },
    spool: { ...INPUT_FILE, help: "A spool of hook calls" },
    latest: { type: "boolean", help: "The calling agent's session, else this repository's newest" },
    nativeSessionId: { type: "string", value: "ID", help: 'A session that "trec sessions" lists' },
    harness: { type: "choice", choices: HARNESS_NAMES, help: "Choose only among this agent's sessions" },
    out: { ...OUTPUT_FILE, required: true, help: "Where to write, or - for stdout" },
    format: { type: "choice", choices: ["html", "markdown", "atif"], help: "What to write" },
    ...CHOICE_FLAGS,
    reset: { type: "boolean", help: "Include what was taken out of the session's share" },
  },
  examples: [
    "trec render --latest --out session.html",
    "trec render --trace trace.json --out session.md",
    "trec render --trace trace.json --out run.json --format atif",
  ],
  async run({ trace, spool, latest, nativeSessionId, harness, reset, out, format = formatOf(out), ...flags }, context) {
    const added = parseChoiceFlags(flags);
    if ([trace, spool, latest || undefined, nativeSessionId].filter((given) => given !== undefined).length !== 1) {
      const hint = "Give exactly one of --trace, --spool, --latest and --native-session-id.";
      throw badInput("usage", "render needs one session to read.", hint);
    }
    const file: TraceSource | undefined = trace !== undefined ? { trace } : spool !== undefined ? { spool } : undefined;
    const source = file ?? { session: chooseSession({ nativeSessionId, harness }) };
    if (out !== "-") {
      checkWritable(out);
      refuseRawFile(out);
    }
    optimizeLate();
    keepMemoryFlat();
    const redacted = renderedContent(source, { ...added, noTerminals: added.noTerminals || format !== "html" }, reset);
    const chunks = encodePieces(WRITERS[format](redacted));
    if (out !== "-") await writeChunks(out, chunks, { signal: context.interruption() });
    else for (const chunk of chunks) if (!print(1, chunk)) return;
    const { header, report, skipped, stored, settings } = redacted;
    const followed = listChoices(stored, settings.patterns?.length ?? 0);
    const lines = [
      `Rendered ${header.harness} session ${header.sessionId}.`,
      describeReport(report),
      describeUnmatched(redacted.unmatched),
      describeSkipped(skipped),
      followed && `Followed the choices of the session's share, which --reset ignores: ${followed}.`,
      hasAny(added) && 'What these flags took out is gone from this file only. "trec share" takes the same flags.',
    ];
    if (!context.json) context.notice(lines.filter(Boolean).join("\n"));
    if (out !== "-") context.result({ out, format, session: header, redaction: report, skipped }, out);
  },
});
