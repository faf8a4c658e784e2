/** Blocks of base64: private keys, whole or in part, and images. */

import { matchAt } from "../../base/regex.ts";
import { base64End } from "../base64.ts";
import { regex, sticky } from "../regex-parts.ts";
import { endOf, lineBefore, lineEnd, type RedactionRule, type Sink } from "../rule.ts";
import { looksRandom } from "../words.ts";

const LABEL = "[A-Z0-9 ]{0,40}(?:PRIVATE KEY(?: BLOCK)?|Static key V1) ?-{4,5}";
const BEGIN = new RegExp(`BEGIN ${LABEL}`, "y");
const END = new RegExp(`END ${LABEL}`, "y");
/** A line end, plain or escaped, a quote, a diff's sign or a comment mark. */
const PUNCTUATION = /\\{1,8}[nr]|[\s"'`,+#>*|│\\-]|\/\/ /;
/** A line number, or the file name and line number that `grep` prints. */
const LINE_NUMBER = /(?<=\s)\d{1,7}[→\t:|-]|(?<=\n)[\w./-]{1,200}[:-]\d{1,7}[:-]/;
/** What may separate two lines of a key. */
const GAP = sticky(regex`(?:${PUNCTUATION}|${LINE_NUMBER}){0,120}`);
const HEADER = /(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,200}/y;
const DATA = /(?:[A-Za-z0-9+/=]|\\\/){1,16384}/y;
const LINE_OF_DATA = /(?:^|[^A-Za-z0-9+/])([A-Za-z0-9+/]+={0,2})["',\s]*$/;

/** From a BEGIN line to the last line of data. The END line may have been cut off. */
const pem: RedactionRule = {
  anchors: ["BEGIN "],
  check(text, at, sink) {
    let next = endOf(BEGIN, text, at);
    if (next === at) return at;
    let start = -1;
    let end = next;
    for (;;) {
      const from = endOf(GAP, text, next);
      if (endOf(END, text, from) > from) break;
      next = endOf(HEADER, text, from);
      if (next > from) continue;
      next = endOf(DATA, text, from);
      const data = text.slice(from, next);
      const after = endOf(GAP, text, next);
      const isLast = start >= 0 && (endOf(END, text, after) > after || next === text.length || /^=|=$/.test(data));
      if (data === "" || !(isLast || isKeyData(data) || (data.length >= 8 && endOf(END, text, after) > after))) break;
      if (start < 0) start = from;
      end = next;
      if (data.length >= 24) sink.learn(data, "private-key");
    }
    if (start >= 0) sink.hide(start, end, "private-key");
    return end;
  },
};

const isKeyData = (data: string) => data.length >= 40 || (data.length >= 12 && looksRandom(data));

/** Reads upward from an END line, for a key whose BEGIN line was cut off. */
const pemTail: RedactionRule = {
  anchors: ["-END "],
  check(text, at, sink) {
    if (endOf(END, text, at + 1) === at + 1) return at;
    const margin = lineBefore(text, at, 200);
    if (/[A-Za-z]/.test(margin.replace(/^\S+[:-]\d+[:-]/, ""))) return at;
    let end = at - margin.length - 1;
    for (let isLast = true; end > 0; isLast = false) {
      const line = lineBefore(text, end, 200);
      const found = LINE_OF_DATA.exec(line);
      const data = found?.[1] ?? "";
      const isShortLastLine = isLast && /^\W*\d*\W*\S+$/.test(line) && looksRandom(data);
      if (data === "" || line.includes("KEY-") || !(isKeyData(data) || isShortLastLine)) break;
      const start = end - line.length + line.lastIndexOf(data);
      hideData(sink, start, start + data.length);
      end -= line.length + 1;
    }
    return at;
  },
};

function hideData(sink: Sink, start: number, end: number): void {
  if (end - start >= 24) sink.hideEverywhere(start, end, "private-key");
  else sink.hide(start, end, "private-key");
}

/** How OpenSSH, PKCS #1 and #8, SEC 1 and Ed25519 private keys start in base64. Certificates start otherwise. */
const KEY_START = /b3BlbnNzaC1rZXktdjE|MII[A-Za-z0-9+/]{2}[AQgw]IBA[AD]|MHcCAQEE|MIGHAgEAMB|MC4CAQAwBQYDK2V/;
const BARE_KEY = sticky(regex`(?<![A-Za-z0-9/])${KEY_START}`);

const bareKeys: RedactionRule = {
  anchors: ["b3BlbnNz", "MII", "MHcCAQEE", "MIGHAgEAMB", "MC4CAQAw"],
  check(text, at, sink) {
    const end = matchAt(BARE_KEY, text, at) ? base64End(text, at) : at;
    if (end - at >= 40) sink.hideEverywhere(at, end, "private-key");
    return end;
  },
};

const PUTTY = /Private-Lines: (\d{1,3})\r?\n/y;

const putty: RedactionRule = {
  anchors: ["Private-Lines: "],
  check(text, at, sink) {
    const head = matchAt(PUTTY, text, at);
    let next = at + (head?.[0].length ?? 0);
    for (let left = Number(head?.[1] ?? 0); left > 0 && next < text.length; left--) {
      const end = lineEnd(text, next);
      const data = LINE_OF_DATA.exec(text.slice(Math.max(next, end - 200), end))?.[1];
      if (data === undefined) return end;
      const start = text.lastIndexOf(data, end - data.length);
      hideData(sink, start, start + data.length);
      next = end + 1;
    }
    return next;
  },
};

/** How PNG, JPEG, GIF, WebP and PDF start in base64. No rule can read what they show. */
const images: RedactionRule = {
  anchors: ["iVBORw0KGgo", "/9j/", "R0lGOD", "UklGR", "JVBERi0"],
  check(text, at, sink) {
    if (/[A-Za-z0-9+/]/.test(text[at - 1] ?? "")) return at;
    const end = base64End(text, at);
    if (end - at >= 64) sink.hide(at, end, "image");
    return end;
  },
};

export const privateKeyRules = [pem, pemTail, bareKeys, putty];
export const blockRules = [...privateKeyRules, images];
