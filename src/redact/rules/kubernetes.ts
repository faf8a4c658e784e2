/** The values of a Kubernetes Secret, whatever their names. */

import { matchAt } from "../../base/regex.ts";
import { regex } from "../regex-parts.ts";
import { lineBefore, type RedactionRule, type Sink, textBefore } from "../rule.ts";
import { hidePasswordAt, hideValue, isCommon, isStandIn } from "./values.ts";

const MANIFEST_REACH = 32 * 1024;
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
      if (isStandIn(value)) continue;
      hideValue(sink, start + (indices?.[2]?.[0] ?? 0) + index + entry.length - value.length, value, "secret");
      const decoded = Buffer.from(value, "base64").toString("latin1").trimEnd();
      if (/^[!-~]{8,}$/.test(decoded) && !isCommon(decoded)) sink.learn(decoded, "secret");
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
    return isSecret ? hidePasswordAt(text, at + flag.length, sink, "secret") : at;
  },
};

export const kubernetesRules = [manifests, literals];
