/** A secret file's contents next to its name in a text: `grep` output, a patch, a here-document, `echo … >> FILE`. */

import { matchAt } from "../../base/regex.ts";
import { endOf, hasEscapedLineEnd, lineBefore, lineEnd, type RedactionRule } from "../rule.ts";
import { hideContents, isSecretFile } from "./secret-files.ts";

const PATH_BEFORE = /(?<=([^ \t>"'`]*))/y;
const REST_OF_PATH = /[\w.-]{0,64}/y;
const LINE_IN_JSON = /(?:[^\\\n]|\\[^n\n]){0,65536}/y;
const AFTER_HEREDOC_TARGET = /["']? ?(?:> ?\/dev\/null )?<<-? ?["']?(\w{1,32})["']?[^\n]{0,200}\n/y;
const ECHO = /(?:echo|printf)(?: -\w+)? (["']?)((?:(?!echo ).)+?)\1 ?(?:>>?|\| ?tee(?: -a)?) ?["']?$/dg;

const heredocWord = (line: string) => (line.includes("<<") ? /<<-? ?["']?(\w{1,32})/.exec(line)?.[1] : undefined);

export const labelledContents: RedactionRule = {
  anchors: [".env", ".npmrc", ".netrc", ".pgpass", ".pypirc", ".dev.vars", "/credentials", "secrets."],
  check(text, at, sink, anchor) {
    const end = endOf(REST_OF_PATH, text, at + anchor.length);
    if (text.endsWith("process", at)) return end;
    const line = lineBefore(text, at, 400);
    const lead = line.slice(0, line.length - (matchAt(PATH_BEFORE, line, line.length)?.[1]?.length ?? 0));
    const pathStart = at - line.length + lead.length;
    const path = text.slice(pathStart, end).replace(/-\d+-.*$/, "");
    if (!isSecretFile(path)) return end;
    const hide = (from: number, to: number, isDiff = false) => {
      hideContents(text, from, to, isDiff, sink);
      return to;
    };
    const section = (stop: RegExp, isDiff: boolean) => {
      const from = lineEnd(text, end) + 1;
      stop.lastIndex = from - 1;
      return hide(from, stop.exec(text)?.index ?? text.length, isDiff);
    };

    const grepped =
      (lead === "" || lead.endsWith('":"')) &&
      /^(?:[:-]\d+[:-]|:(?=[\w#]))/.exec(text.slice(pathStart + path.length, end + 12));
    if (grepped) {
      const to = lead === "" ? lineEnd(text, end) : endOf(LINE_IN_JSON, text, end);
      return hide(pathStart + path.length + grepped[0].length, to);
    }
    if (/^(?:\+\+\+|---) $|\*\*\* (?:Add|Update) File: $/.test(lead)) {
      // The `+++` line names the file again, unless the patch deletes it.
      const isNamedAgain = lead === "--- " && matchAt(/\n\+\+\+ (?!\/dev\/null)/y, text, lineEnd(text, end));
      return isNamedAgain ? end : section(/\n(?![-+ @\\\n])|\n--- [ab/]/g, true);
    }
    if (lead === "==> ") return section(/\n==> |\0/g, false);
    if (!/(?:>|tee(?: -a)?) ?["']?$/.test(lead)) return end;
    const word = matchAt(AFTER_HEREDOC_TARGET, text, end)?.[1] ?? heredocWord(lead);
    if (word) return section(new RegExp(`\\n\\s{0,16}${word}\\b|\\0`, "g"), false);
    ECHO.lastIndex = Math.max(lead.lastIndexOf("echo "), 0);
    const echoed = ECHO.exec(lead);
    const [, quote, words = ""] = echoed ?? [];
    const start = at - line.length + (echoed?.indices?.[2]?.[0] ?? 0);
    // An escaped line end outside quotes ends the command.
    if (quote || !hasEscapedLineEnd(text, words)) hide(start, start + words.length);
    return end;
  },
};
