/** Finds a word that looks like a password shortly after a sign of one, whatever the wording or syntax between. */

import { matchAt } from "../../base/regex.ts";
import { anyOf, regex, sticky } from "../regex-parts.ts";
import { endOf, lineBefore, lineEnd, type RedactionRule } from "../rule.ts";
import { ASCII_TRANSLATIONS, PASS_ENDINGS, PASSWORD_TRANSLATIONS } from "../secret-words.ts";
import { looksChosen } from "../words.ts";
import { nameKind } from "./names.ts";
import { hideValue, isSecret, isStandIn } from "./values.ts";

const WORD = /[^\s"'`,;:=|<>()[\]{}\\/\0\x1b\u3000-\uffff]{8,}/g;
/** What may come just before a value: a quote or an operator, a verb, a flag, or the end of the anchor's own word. */
const GIVES = /(?:["'`=>*→：是为は\n]|[:/] ?|= | (?:is|was|to|be|-\w{1,12}|\d) |^\w{0,8} )\s*$/;

/** `reach` is matched at the anchor, and covers the text in which a password may be. */
function nearRule(anchors: string[], reach: RegExp): RedactionRule {
  return {
    anchors,
    anyCase: true,
    check(text, at, sink, anchor) {
      const from = at + anchor.length;
      const reached = endOf(reach, text, at);
      if (reached <= from) return at;
      // Text after an escaped line end is left to the scan of the unescaped text.
      const [stretch = ""] = text.slice(from, reached).split("\\n", 1);
      const end = from + stretch.length;
      if (!/\d/.test(stretch)) return end;
      for (const { 0: found, index } of stretch.matchAll(WORD)) {
        const word = found.replace(/^\*\*|\*\*$|[.?]$/g, "");
        const start = from + index + found.indexOf(word);
        const before = text.slice(Math.max(from, start - 48), start);
        // Skip a folder, a function call, a name that is assigned to, and a part of a longer word.
        if (/[\w/([=]/.test(text[from + index + found.length] ?? "") || /[^ `]\/$/.test(before)) continue;
        if (!looksChosen(word) || !(before === "" || GIVES.test(before)) || isStandIn(word)) continue;
        hideValue(sink, start, word, "password");
      }
      return end;
    },
  };
}

/** A word of two characters also starts longer words, so it counts only before a colon or the Chinese for "is". */
const TRANSLATED_ANCHORS = PASSWORD_TRANSLATIONS.flatMap(({ word, anchor = word }) =>
  anchor.length > 2 ? anchor : [..."：:是为"].map((next) => anchor + next),
);
/** At the anchor `pass`, a whole word for a password, such as the French "passe". Any other anchor needs nothing more. */
const MENTION = String.raw`pass(?:${PASS_ENDINGS.join("|")}|e)s?(?![a-z])|pass(?=:| is )|(?<=_)pass\b|(?!pass)`;
/** Up to the end of the line, or the next field of JSON. */
const REST_OF_LINE = String.raw`(?:[^\n\0,]|,(?! ?\\?"\w{1,40}\\?":)){1,120}`;
/** A lone word on the line after a prompt. */
const ANSWER_BELOW = String.raw`(?<=[:：>]["']?\r?)\s{1,40}(?:send )?\S{8,80}(?=[ \r]*(?:$|\n))`;

const mentions = nearRule(
  ["pass", "pw:", "pw=", "pw ", ...TRANSLATED_ANCHORS],
  new RegExp(`(?:${MENTION})${REST_OF_LINE}(?:${ANSWER_BELOW})?`, "iy"),
);

/** A call up to a quoted argument: a later one, or the first of `bcrypt.hash(` and the like. */
const CALL = /(?:[a-z_ .]|\(\)){4,24}\((?:[^\n()]{1,120}, ?|(?<=crypt\.\w{4,8}\())b?["'][^"'\n]{8,64}(?=["'])/;
/** As in `login: user / password` and `credentials are user:password`. */
const USER_AND_PASSWORD = /[a-z]{4,11}["':= *]{1,4}(?:are )?[\w.@-]{2,64}(?::| \/ )\S{8,64}/;

const signIns = nearRule(
  ["auth", "cred", "login", "connect", "crypt."],
  sticky(regex`(?!author\b)${anyOf([CALL, USER_AND_PASSWORD])}`, "i"),
);

const ACCOUNT = /(?<![\w/.-])(?:admin|root)|(?<=@[\w.-]{1,64})\.com/;
const SLASH_OR_COMMA = /["'`]? ?\/ ?["'`]?|["'], ?["']/;
const NOT_AN_EMAIL = /(?![\w.]+@\w+\.)[^\s"'`]{8,64}/;

/** What follows a usual account or an email address, as in `admin / …` and `("root", "…")`. */
const pairs = nearRule(
  ["admin", "root", '.com"', ".com'", ".com "],
  sticky(regex`${ACCOUNT}${SLASH_OR_COMMA}${NOT_AN_EMAIL}`, "i"),
);

/** Most commands take a password by `-p`, after the user. */
const flags = nearRule(
  [" -p", " /p:"],
  /(?<= [-/]u[ :][^\s\\]{1,64}(?: [^\s\\]{1,64}){0,4}) [-/]p[ :=]?["']?[^\s"']{8,64}/iy,
);

const CELL_BORDER = /[|│\t]|,(?! )/;
const REST_OF_CELL = /[\w-]*"? {0,80}/y;
const AT_BORDER = /[|│\t]|,\w|,"|(?=\r?\n)(?<=(?:[|│\t] {0,80}|,)"?[\w-]{1,64}"? {0,80})/y;

/** The cells under a heading such as `password`, in CSV or a query's result. */
const columns: RedactionRule = {
  anchors: ["passw", ...ASCII_TRANSLATIONS, "secret", "token", "api_key", "apikey"],
  anyCase: true,
  check(text, at, sink) {
    const cellEnd = endOf(REST_OF_CELL, text, at);
    if (!matchAt(AT_BORDER, text, cellEnd)) return cellEnd;
    let end = lineEnd(text, at);
    const head = lineBefore(text, end, 1000).replace(/^.*": ?"/, "");
    if (!/^[\w\s|│,"-]+$/.test(head)) return end;
    const kinds = head.split(CELL_BORDER).map((cell) => nameKind(cell.replace(/[\s"]/g, "")));
    for (let start = end + 1; start < text.length; start = end + 1) {
      const row = text.slice(start, lineEnd(text, start));
      const cells = row.split(CELL_BORDER);
      if (cells.length !== kinds.length && !/^\W*[-─=]{2}\W*$/.test(row.slice(0, 200))) break;
      end = start + row.length;
      cells.forEach((cell, i) => {
        const value = cell.trim().replace(/^["`]|["`]$/g, "");
        const kind = kinds[i];
        if (kind && /\d/.test(value) && (looksChosen(value) || isSecret(value, kind === "hint" ? kind : "token")))
          hideValue(sink, start + cell.indexOf(value), value, kind === "password" ? kind : "secret");
        start += cell.length + 1;
      });
    }
    return end;
  },
};

export const chosenPasswordRules = [mentions, signIns, pairs, flags, columns];
