/** Turns the tables of key formats into rules. */

import { matchAt } from "../../base/regex.ts";
import { endOf, isAlphanumeric, type RedactionRule, type Sink, textBefore } from "../rule.ts";
import { looksJumbled, looksRandom } from "../words.ts";
import { SHAPED_KEYS, VENDORS, type VendorRow } from "./vendor-table.ts";

/** After a distinctive prefix, this many characters count as a key even if the table says more, as formats change. */
const SHORT_KEY = 16;
/** A key that is cut short is hidden once it has this many characters after its prefix. */
const KEY_HEAD = 5;
const BREAKS_OFF = /[ \t]*(?:$|[\r\n…"]|\.\.\.)/y;
const LINE_BREAK = /[ \t]{0,8}[│|\\]?\r?\n[ \t]{0,16}(?:[│|] ?)?/y;
const FILLER = /^(?:[\W_]|[xX0])*$|[xX]{12}/;

function prefixRule([rule, prefixes, alphabet, length, plain]: VendorRow): RedactionRule {
  const body = new RegExp(`[${alphabet}]+(?<!\\.)`, "y");

  /** Hides the rest of a key that a terminal or a mail program wrapped onto later lines. */
  function hideWrapped(text: string, from: number, missing: number, sink: Sink): void {
    for (let end = from, left = missing; left > 0; ) {
      const start = endOf(LINE_BREAK, text, end);
      if (start === end) return;
      end = endOf(body, text, start);
      const part = text.slice(start, end);
      if (part === "" || (part.length !== left && (part.length < 8 || !looksRandom(part)))) return;
      sink.hideEverywhere(start, end, rule);
      left -= part.length;
    }
  }

  return {
    anchors: prefixes.split(" "),
    check(text, at, sink, prefix) {
      const isDistinctive = !plain && prefix.length > 3 && /[\W_]/.test(prefix);
      const isInWord = isAlphanumeric(text.charCodeAt(at - 1)) && prefix[0] !== ".";
      if (isInWord && !isDistinctive) return at;
      const start = at + prefix.length;
      const end = endOf(body, text, start);
      if (end - start < KEY_HEAD) return at;
      const key = text.slice(start, end);
      if (FILLER.test(key)) return end;
      // The address of a webhook is no secret, and tells the reader what was there.
      const first = prefix.endsWith("/") ? start : at;
      if (key.length >= length) {
        const hasWords = /[-_./]/.test(key) && !hasRandomPart(key);
        const isBlob = (isInWord || /^[A-Za-z0-9]+$/.test(prefix)) && key.length > length * 3;
        if (!hasWords && !isBlob && (!isInWord || looksRandom(key))) sink.hideEverywhere(first, end, rule);
      } else if (!isInWord && !plain && /\d|[a-z][A-Z]/.test(key)) {
        const breaksOff = (isDistinctive || /^[A-Z]{2}/.test(prefix)) && endOf(LINE_BREAK, text, end) > end;
        const isShortKey = isDistinctive && key.length >= SHORT_KEY && hasRandomPart(key);
        const isHead = (breaksOff || (prefix.length > 3 && matchAt(BREAKS_OFF, text, end))) && startsRandom(key);
        if (isShortKey) sink.hideEverywhere(first, end, rule);
        else if (isHead) sink.hide(first, end, rule);
        if (isShortKey || isHead) hideWrapped(text, end, length - key.length, sink);
      }
      return end;
    },
  };
}

/** Whether the key has more in it than words, versions and dates, unlike `sk-learn-0.24-notes`. */
function hasRandomPart(key: string): boolean {
  if (/[a-z]/.test(key) && /[A-Z]/.test(key) && looksJumbled(key)) return true;
  const parts = key.split(/[-_./]/);
  return parts.some((part) => part.length >= 20 || (part.length >= 9 && (looksRandom(part) || /\d\D/.test(part))));
}

function startsRandom(head: string): boolean {
  const rest = head.replace(/^(?:api|admin|oat|ort)\d\d-/, "");
  return (
    rest.length >= KEY_HEAD && (looksRandom(rest) || hasRandomPart(rest)) && !/^[a-z\d]{1,7}[-_.][a-z]{3}/.test(rest)
  );
}

function shapeRule({ rule, anchors, before, rest }: (typeof SHAPED_KEYS)[number]): RedactionRule {
  return {
    anchors,
    check(text, at, sink) {
      const end = endOf(rest, text, at);
      if (end === at) return at;
      const lead = before ? before.exec(textBefore(text, at, 32))?.[0] : "";
      if (lead !== undefined) sink.hideEverywhere(at - lead.length, end, rule);
      return end;
    },
  };
}

export const vendorRules: readonly RedactionRule[] = [...VENDORS.map(prefixRule), ...SHAPED_KEYS.map(shapeRule)];

export const VENDOR_RULE_NAMES: readonly string[] = [
  ...new Set([...VENDORS.map(([rule]) => rule), ...SHAPED_KEYS.map(({ rule }) => rule)]),
];
