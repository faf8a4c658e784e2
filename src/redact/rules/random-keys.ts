/** Keys of no known format: a random word that the words before it call a key, or that is passed as an argument. */

import type { Base64Run } from "../base64.ts";
import { anyOf } from "../regex-parts.ts";
import { endOf, lineBefore, type Sink, textBefore } from "../rule.ts";
import { PASSWORD_NAMES } from "../secret-words.ts";
import { looksRandom, wordSet, wordsOf } from "../words.ts";
import { NOT_SECRET } from "./names.ts";

const MAX_LENGTH = 128;
const CONTEXT = 120;
const SECRET_WORDS = wordSet(`
  ${PASSWORD_NAMES.join(" ")} key keys apikey token tokens secret secrets credential credentials auth authorization oauth bearer
  login client signing encrypt hmac license licence seed webhook hooks invite reset`);
/** These mark a random word as harmless. If words of both sets come before it, the nearest decides. */
const PUBLIC_WORDS = wordSet(`
  id ids sid uid uuid guid name hash sha md digest checksum sum integrity fingerprint thumbprint etag commit rev
  revision version nonce public pub publishable site ssh rsa ecdsa ed gpg pgp cert certificate signature sig request
  trace span session call message msg job run task build container image cache page cursor next idempotency state
  challenge address account wallet tx file path tmp base atob btoa decode encode buffer data alphabet chars charset
  h user connected parse expect assert get find retrieve`);

const REST_OF_WORD = /[\w+-]{0,128}={0,2}/y;
/** What follows a word that is a file's name, a call, an address, a field's name or a line of wrapped base64. */
const GOES_ON = /\.\w|[(@/]|["']?:|\r?\n[A-Za-z\d+/]{20}/y;
/** An argument of a call, or the value of a short flag or an environment variable. */
const HANDED_OVER = /(?:\w\(|\w\([^()]*, ?)b?["'`]$| -[A-Za-z] ["']?$|(?:^|[\s"])[A-Z][A-Z\d_]+(?:=|": ?)["']?$/;

const NOT_A_KEY = anyOf([
  /^(?:[\da-fA-F]{40}|[\da-f]{64})$|01234|^0x|^-/, // a hash, an alphabet, a number or a flag
  /^[a-z\d]{1,16}[_-]/, // an id such as `req_…` or `sha512-…`
  /^[A-Za-z]+(?:\d+[A-Za-z]*){1,2}$(?<=[a-z]{5}.*)/, // a name with a number in it
]);

export function hideRandomKeys(text: string, runs: readonly Base64Run[], sink: Sink): void {
  for (const run of runs) {
    if (run.end - run.start > MAX_LENGTH || isInBlock(text, run) || !hasDigits(text, run)) continue;
    // After a backslash, only the scan of the unescaped text can tell where the word starts.
    if (text[run.start - 1] === "\\") continue;
    // A base64 run includes the folders of a path and stops at a dash, so adjust both ends to get the word.
    const folders = /^(?:.*\/)?(?:[a-z]{3,}\d?|v\d)\//.exec(text.slice(run.start, run.end))?.[0].length ?? 0;
    let start = run.start + folders;
    while (start > run.start - 40 && /[\w-]/.test(text[start - 1] ?? "")) start--;
    const end = endOf(REST_OF_WORD, text, run.end);
    const word = text.slice(start, end);
    if (word.length < 20 || endOf(GOES_ON, text, end) > end || NOT_A_KEY.test(word)) continue;
    if (looksRandom(word) && isCalledKey(text, start, word)) sink.hideEverywhere(start, end, "secret");
  }
}

function isCalledKey(text: string, start: number, word: string): boolean {
  const line = lineBefore(text, start, CONTEXT);
  // Text after an escaped line end is left to the scan of the unescaped text.
  if (line.includes("\\n")) return false;
  const said = wordsOf(
    (heading(text, start - line.length, line) + line).replace(/\([^()]*, ?|\S{32,}[\s"]| is\b|\bb["']$/g, " "),
  );
  // Hashes and ids are hex too, so a hex value counts only directly after a word such as "key".
  const words = /^[\da-f]+$/.test(word) ? said.slice(-1) : said;
  const nearest = words.findLastIndex((word) => SECRET_WORDS.has(word) || PUBLIC_WORDS.has(word));
  if (nearest < 0) return /^(?=.*[a-z])(?=.*[A-Z]).{24}/.test(word) && HANDED_OVER.test(line);
  return SECRET_WORDS.has(words[nearest] ?? "") && !NOT_SECRET.has(said.at(nearest - words.length - 1) ?? "");
}

/** A long run after a dash is a digest, and one that fills a line of 76 is wrapped base64. */
function isInBlock(text: string, { start, end }: Base64Run): boolean {
  return end - start >= 76 && (text[start - 1] === "-" || text[start - 1] === "\n");
}

/** Most runs are long names and paths, which this rules out quickly. */
function hasDigits(text: string, { start, end }: Base64Run): boolean {
  let digits = 0;
  for (let at = start; at < end; at++) digits += Number((text.charCodeAt(at) - 48) >>> 0 < 10);
  return digits >= 2 && digits < end - start;
}

/** The line above that ends in a colon or a bracket, if the value stands alone under it or is its first entry. */
function heading(text: string, lineStart: number, line: string): string {
  if (!/^[\s"'`>*-]*(?:(?<=\s)["']?[\w-]+["']?: ["']?)?$/.test(line)) return "";
  return /[^\n]*[:[{]\s*(?:```\w*\n)?$/.exec(textBefore(text, lineStart, CONTEXT))?.[0] ?? "";
}
