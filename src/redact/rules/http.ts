/** Credentials in URLs and in HTTP headers. */

import { matchAt } from "../../base/regex.ts";
import { distanceTo } from "../distance.ts";
import { regex, sticky } from "../regex-parts.ts";
import { endOf, type RedactionRule, textBefore } from "../rule.ts";
import { looksRandom } from "../words.ts";
import { Strength } from "./names.ts";
import { hideMarked, judge, Syntax } from "./score.ts";

const URL_USER = /(?:\[REDACTED:[a-z\d#-]+\]|[^\s/:"'`<>[\]\\]|\\(?![nr"])){0,128}/;
const PORT = /\d{1,5}\/|(?<=(?:\.\w{1,20}|localhost):)\d{1,5}\W/;
/** The last `@` ends the password, since people do not escape the ones in it. */
const URL_PASSWORD = /[^\s/"`<>\0]{1,512}|[^\s"'`<>@\0]{1,64}/;
const USER_INFO = sticky(regex`://(${URL_USER})(?::(?!${PORT})(${URL_PASSWORD}))?@(?=[\w[$%{<])`);

/** More than the longest user and password. */
const USER_INFO_REACH = 1024;
const toAtSign = distanceTo(/@/g);

const urls: RedactionRule = {
  anchors: ["://"],
  check(text, at, sink) {
    if (toAtSign(text, at) > USER_INFO_REACH) return at;
    const [whole, user = "", password] = matchAt(USER_INFO, text, at) ?? [];
    if (whole === undefined) return at;
    if (user.length >= 20 && looksRandom(user)) hideMarked(sink, at + 3, user, "url-password");
    if (password) hideMarked(sink, at + 4 + user.length, password, "url-password");
    return at + whole.length;
  },
};

/** Go's MySQL driver: `user:password@tcp(host)`. */
const dataSources: RedactionRule = {
  anchors: ["@tcp("],
  check(text, at, sink) {
    const password = /:([^\s:"'`]+)$/.exec(textBefore(text, at, 128))?.[1];
    if (password) hideMarked(sink, at - password.length, password, "url-password");
    return at;
  },
};

const AUTHORIZATION = /authorization["'`]?\]?[ \t]{0,4}(?:=>|[:=,])[ \t]{0,4}(["'`]?)(?:([a-z][\w-]{1,20}) +)?/iy;
const BEARER = /bearer[ \t]{1,4}/iy;
const SCHEME = /^(?:basic|bearer|token|bot|api-?key|digest|negotiate|ntlm|ssws)$/i;
const CREDENTIAL = /[\w+/=~.:|%!@-]+(?<![.:])/y;

const authHeaders: RedactionRule = {
  anchors: ["authorization", "bearer"],
  anyCase: true,
  check(text, at, sink, anchor) {
    const lead = matchAt(anchor === "bearer" ? BEARER : AUTHORIZATION, text, at);
    if (!lead) return at;
    const start = at + lead[0].length;
    const end = endOf(CREDENTIAL, text, start);
    const value = text.slice(start, end);
    const hasScheme = lead[2] !== undefined && SCHEME.test(lead[2]);
    const context = Strength.likely + (hasScheme ? Syntax.assigned : Syntax.introduced);
    if (text[end] === "(" || !judge(sink, start, value, "auth-header", context)) return end;
    if (lead[2]?.toLowerCase() === "basic") {
      const password = /^[ -9;-~]*:([ -~]+)$/.exec(Buffer.from(value, "base64").toString("latin1"))?.[1];
      if (password && /\d/.test(password)) sink.learn(password, "password");
    }
    return end;
  },
};

const COOKIE_HEADER = /(?:cookie["']?(?::| =>| =)?| -b) ["']?(?=[\w.-]+=)/iy;
const COOKIE = /([\w.-]{1,128})=([^\s;"'`\\]*)(?:; ?)?/y;

const cookies: RedactionRule = {
  anchors: ["cookie", " -b "],
  anyCase: true,
  check(text, at, sink) {
    let next = endOf(COOKIE_HEADER, text, at);
    if (next === at) return at;
    for (let pair = matchAt(COOKIE, text, next); pair; pair = matchAt(COOKIE, text, next)) {
      const [whole, name = "", value = ""] = pair;
      const strength = /sess|sid|auth|token|jwt|login|remember/i.test(name) ? Strength.likely : Strength.none;
      judge(sink, next + name.length + 1, value, "cookie", strength + Syntax.assigned);
      next += whole.length;
    }
    return next;
  },
};

export const httpRules = [urls, dataSources, authHeaders, cookies];

export const SHARE_LINK_RULE = "share-link";

const ID_LENGTH = 24;
const ID = new RegExp(`[A-Za-z\\d]{${ID_LENGTH}}(?![A-Za-z\\d])`);
const SERVER = /https?:\/\/[^\s"'<>]{1,292}/;
/** The options that may stand between `unshare` and its id, and an opening quote. */
const OPTIONS = /(?: +--(?:server|token)[ =]\S{1,300}| +--json){0,3} +["']?/;

const SHARE_ID = sticky(regex`(?:(?=/s/${ID})(?<=${SERVER})/s/|unshare${OPTIONS})${ID}`, "i");

/** The id in a link to a share, on any server. Whoever has it can read that share. */
export const shareLinks: RedactionRule = {
  anchors: ["/s/", "unshare "],
  check(text, at, sink) {
    const end = endOf(SHARE_ID, text, at);
    if (end > at) sink.hideEverywhere(end - ID_LENGTH, end, SHARE_LINK_RULE);
    return end;
  },
};
