/** Credentials in URLs and in HTTP headers. */

import { matchAt } from "../../base/regex.ts";
import { regex, sticky } from "../regex-parts.ts";
import { endOf, type RedactionRule, textBefore } from "../rule.ts";
import { looksRandom } from "../words.ts";
import { hideValue, isSecret, isStandIn, patternRule } from "./values.ts";

const URL_USER = /(?:\[REDACTED:[a-z\d#-]+\]|[^\s/:"'`<>[\]\\]|\\(?![nr"])){0,128}/;
const PORT = /\d{1,5}\/|(?<=(?:\.\w{1,20}|localhost):)\d{1,5}\W/;
/** The last `@` ends the password, since people do not escape the ones in it. */
const URL_PASSWORD = /[^\s/"`<>\0]{1,512}|[^\s"'`<>@\0]{1,64}/;
const USER_INFO = sticky(regex`://(${URL_USER})(?::(?!${PORT})(${URL_PASSWORD}))?@(?=[\w[$%{<])`);

const urls: RedactionRule = {
  anchors: ["://"],
  check(text, at, sink) {
    const [whole, user = "", password] = matchAt(USER_INFO, text, at) ?? [];
    if (whole === undefined) return at;
    if (user.length >= 20 && !user.includes("@") && isSecret(user, "token"))
      hideValue(sink, at + 3, user, "url-password");
    if (password && !isStandIn(password)) hideValue(sink, at + 4 + user.length, password, "url-password");
    return at + whole.length;
  },
};

/** Go's MySQL driver: `user:password@tcp(host)`. */
const dataSources: RedactionRule = {
  anchors: ["@tcp("],
  check(text, at, sink) {
    const password = /:([^\s:"'`]+)$/.exec(textBefore(text, at, 128))?.[1];
    if (password && !isStandIn(password)) hideValue(sink, at - password.length, password, "url-password");
    return at;
  },
};

const ORACLE_LOGIN = /(?::thin:|sqlplus (?:-\w{1,8} ){0,3})\w{1,64}\/([^\s@"'`]{1,128})(?=@|\s|$)/y;
const KEY_IN_ADDRESS = /(?:[?&]code=|alchemy\.com\/v2\/|infura\.io\/(?:ws\/)?v3\/)([\w%=+/-]{20,512})/y;

const AUTHORIZATION = /authorization["'`]?\]?[ \t]{0,4}(?:=>|[:=,])[ \t]{0,4}(["'`]?)(?:([a-z][\w-]{1,20}) +)?/iy;
const BEARER = /bearer[ \t]{1,4}/iy;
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
    const hasScheme = /^(?:basic|bearer|token|bot|api-?key|digest|negotiate|ntlm|ssws)$/i.test(lead[2] ?? "");
    const isWord = /^[A-Z]?[a-z]+$/.test(value) && value.length < 16;
    if (text[end] === "(" || !isSecret(value, hasScheme && !isWord ? "secret" : "token")) return end;
    hideValue(sink, start, value, "auth-header");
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
      const isSession = /sess|sid|auth|token|jwt|login|remember/i.test(name) && isSecret(value, "secret");
      const isOpaque = value.length >= 16 && looksRandom(value) && !isStandIn(value);
      if (isSession || isOpaque) hideValue(sink, next + name.length + 1, value, "cookie");
      next += whole.length;
    }
    return next;
  },
};

export const httpRules = [
  urls,
  dataSources,
  patternRule([":thin:", "sqlplus "], ORACLE_LOGIN, "url-password", (value) => isSecret(value, "password")),
  patternRule(["?code=", "&code=", "alchemy.com/", "infura.io/"], KEY_IN_ADDRESS, "secret", (value) =>
    isSecret(value, "token"),
  ),
  authHeaders,
  cookies,
];

export const SHARE_LINK_RULE = "share-link";

const ID = /([A-Za-z\d]{24})(?![A-Za-z\d])/;
const SERVER = /https?:\/\/[^\s"'<>]{1,292}/;
/** The options that may stand between `unshare` and its id, and an opening quote. */
const OPTIONS = /(?: +--(?:server|token)[ =]\S{1,300}| +--json){0,3} +["']?/;

/** The id in a link to a share, on any server. Whoever has it can read that share. */
export const shareLinkRules = [
  patternRule(["/s/"], sticky(regex`(?=/s/${ID})(?<=${SERVER})/s/\1`, "i"), SHARE_LINK_RULE, () => true),
  // In a path with no server, as in a server's log, the id must look random.
  patternRule(["/s/", "/shares/"], sticky(regex`/s(?:hares)?/${ID}`), SHARE_LINK_RULE, looksRandom),
  patternRule(["unshare "], sticky(regex`unshare${OPTIONS}${ID}`), SHARE_LINK_RULE, () => true),
];
