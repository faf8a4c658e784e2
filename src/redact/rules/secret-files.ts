/** Files that exist to hold secrets. Nothing of their contents is kept but the names of variables. */

import { anyOf, regex } from "../regex-parts.ts";
import { remembered } from "../remembered.ts";
import { lineEnd, type Sink } from "../rule.ts";
import { isOrdinary, looksRandom, wordSet } from "../words.ts";
import { hideMarked, Weight, weightOf } from "./score.ts";
import { isStandIn } from "./values.ts";

const SECRET_FILE_NAME = anyOf([
  /\.env(?:[.*_-][\w.*-]*)?|\.envrc|[\w*][\w.-]*\.env|\.dev\.vars|\.flaskenv/,
  /id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*|\.ssh\/id_[\w*-]+|[\w.*-]+\.(?:key|p8|p12|pfx|ppk|jks|keystore)/,
  /[\w.-]*(?:key|priv)[\w.-]*\.pem/,
  /[._]netrc|\.pgpass|\.my\.cnf|\.npmrc|\.pypirc|\.git-credentials|\.htpasswd|\.vault-token|\.s3cfg/,
  /\.(?:aws|gem|cargo)\/credentials(?:\.toml)?|\.kube\/config|kubeconfig|\.docker\/config\.json/,
  /\.?credentials\.json|application_default_credentials\.json|\.codex\/auth\.json|\.trec\/config\.toml/,
  /(?:service[-_]?account|client_secret)[\w.-]*\.json|gh\/hosts\.yml/,
  /\.?secrets?\.(?:json|ya?ml|toml|txt|(?:auto\.)?tfvars)|etc\/shadow|run\/secrets\/[\w.-]+/,
]);
const SECRET_FILE = new RegExp(regex`(?:^|/)${SECRET_FILE_NAME}$`, "i");
const HARMLESS = anyOf(
  [
    /[._-](?:example|sample|template|tmpl|tpl|dist|defaults|schema|[cm]?[jt]s|py|md)$/, // templates and source files
    /pub(?:lic)?[\w.-]*\.(?:pem|key)$/,
    /(?:^|\/)(?:process|meta|deno|bun|os|this|self|ctx|c)\.env$/, // code
  ],
  "i",
);

export const isSecretFile = remembered((path) => {
  const tail = path.slice(-200).replaceAll("\\", "/");
  return SECRET_FILE.test(tail) && !HARMLESS.test(tail);
});

/** Lines that a tool put around the contents, or in their place. */
const NOT_CONTENTS = anyOf([
  /^\w+: [^\s=]+: (?:No such file or directory|Permission denied)$/,
  /^(?:Exit code \d+|File does not exist\.|@@(?: [-+\d, ]+ @@)?)$/,
]);
/** The groups are the indent with any line number, then `NAME=`, and the name alone. */
const LINE = /^((?:\s{0,8}\d{1,7}[→\t:])?\s*)((?:export )?([A-Za-z_][\w.]{0,63}) ?= ?(?=[^=\s]|$))?/;
/** Last words of the names of settings whose values a trace is likely to use openly. Such values are not learnt. */
const PLAIN_SETTINGS = wordSet(`
  host hostname port region zone env model name path dir level version user username db database bucket domain tz lang
  locale mode image branch project`);

/** Hides the lines from `from` to `to`. In a diff, each line keeps its sign. */
export function hideContents(text: string, from: number, to: number, isDiff: boolean, sink: Sink): void {
  const part = text.slice(0, to);
  for (let next = from; next < part.length; ) {
    const start = next + (isDiff && /[-+ ]/.test(text.charAt(next)) ? 1 : 0);
    next = lineEnd(part, next) + 1;
    const line = part.slice(start, next - 1).trimEnd();
    const [, margin = "", assignment = "", name = ""] = LINE.exec(line) ?? [];
    // The last line of a block of base64 looks like a name and an equals sign.
    const isName = /^[A-Z\d_]+$|^[a-z_.]+$/.test(name) && (name.includes("_") || name.length < 8 || !looksRandom(name));
    const kept = margin.length + (isName ? assignment.length : 0);
    if (kept >= line.length || NOT_CONTENTS.test(line)) continue;
    sink.hide(start + kept, start + line.length, "secret-file");
    const lastWord = name.slice(name.lastIndexOf("_") + 1).toLowerCase();
    if (!PLAIN_SETTINGS.has(lastWord)) learnValues(line.slice(kept), isName ? name : "", sink);
  }
}

const ENV_SETTING = /^(?:\s*\d+\t)?\s*(?:export\s+)?(?:[A-Za-z_][\w.-]*\s*=|[A-Z][A-Z\d]*_\w+:)\s*(["'`]?)/;
/** A comment, a word on its own, or nothing. */
const ENV_OTHER = /^(?:\s*\d+\t)?\s*(?:[#;]|\/\/|\S*\s*$)/;

/**
 * Hides a `.env` file that is mixed with other output: everything from the first setting to the end of the last, and
 * any other line that such a file could hold. With no setting, it hides all the text, unless the file was missing.
 */
export function hideEnvLines(text: string, sink: Sink): void {
  let from = -1;
  let to = 0;
  const others: number[] = [];
  for (let at = 0; at < text.length; at = Math.max(to, lineEnd(text, at)) + 1) {
    const line = text.slice(at, Math.min(lineEnd(text, at), at + 1000));
    const [setting, quote] = ENV_SETTING.exec(line) ?? [];
    if (setting === undefined) {
      if (ENV_OTHER.test(line)) others.push(at);
      continue;
    }
    if (from < 0) from = at;
    to = lineEnd(text, quote ? closingQuote(text, at + setting.length, quote) : at);
  }
  const isAbsent = /\.env\S{0,64}: No such file/.test(text);
  if (from >= 0 || !isAbsent) hideContents(text, Math.max(0, from), from < 0 ? text.length : to, false, sink);
  if (from < 0 && !isAbsent) return;
  for (const at of others) if (at < from || at >= to) hideContents(text, at, lineEnd(text, at), false, sink);
}

/** A quoted value may go on for many lines. One that never closes takes the rest of the text. */
function closingQuote(text: string, from: number, quote: string): number {
  let at = text.indexOf(quote, from);
  while (at > 0 && text[at - 1] === "\\") at = text.indexOf(quote, at + 1);
  return at < 0 ? text.length : at;
}

const MIN_RANDOM_LENGTH = 16;
const LONG_WORD = new RegExp(String.raw`[\w+-]{${MIN_RANDOM_LENGTH},}`, "g");

/** Learns a variable's value. The line may be other output, so of the rest only random words are learnt. */
function learnValues(text: string, name: string, sink: Sink): void {
  if (name === "" && text.length < MIN_RANDOM_LENGTH) return;
  const value = /^(["'])(.*?)\1/.exec(text)?.[2] ?? text.split(" #")[0] ?? "";
  const isPlain = value.length < 8 || /^[\d.:]+$|^[A-Z]?[a-z]{1,11}$|^localhost/.test(value);
  if (name !== "" && value.length >= 2 && !isOrdinary(value.toLowerCase()) && !isStandIn(value)) {
    if (!isPlain && /^[A-Z]/.test(name)) sink.learn(value, "secret-file");
    else if (name.length >= 3) sink.learnSetting(name, value);
  }
  for (const word of text.match(LONG_WORD) ?? []) if (looksRandom(word)) sink.learn(word, "secret-file");
}

const LONE_WORD = /^([ \t]*"?)(\S+?)"?[ \t\r]*$/gm;

/** Hides an output that is a single word. A word among other lines may be a file's name, so it must look chosen. */
export function hideLoneWords(text: string, sink: Sink): void {
  const whole = text.trim();
  for (const { 0: line, 1: margin = "", 2: word = "", index } of text.matchAll(LONE_WORD)) {
    const isHidden = line.trim() === whole ? word.length >= 4 : weightOf(word) >= Weight.chosen;
    if (isHidden && !/^[A-Z][A-Z\d_]*=[^=]/.test(word)) hideMarked(sink, index + margin.length, word, "secret");
  }
}
