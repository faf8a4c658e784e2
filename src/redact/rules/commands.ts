/** Passwords that well-known commands take by position or by a short flag. assignments.ts handles long flags. */

import {
  endOf,
  followsWord,
  hasEscapedLineEnd,
  isAlphanumeric,
  lineBefore,
  type RedactionRule,
  type Sink,
} from "../rule.ts";
import { hideMarked } from "./score.ts";
import { extend, readValue } from "./values.ts";

/** The arguments of one command, over continued lines. */
const ARGUMENTS = String.raw`(?:[^\n|;&\0]|(?<=\\)\n){0,400}?`;

/** Each pattern starts after the anchor, and ends where the password starts. Anchors are separated by commas. */
const LEADS: [anchors: string, lead: string][] = [
  ["mysql,mariadb", `(?:dump|admin|import|sh)?(?= )${ARGUMENTS} -p`],
  ["7z ,7za ,7zz ,rar ,unrar ", `[a-z](?= )${ARGUMENTS} -h?p`],
  ["sshpass", String.raw`(?: -[^p]\S{0,40}){0,3} -p ?`],
  [
    " login,mongo,mongosh,mongodump,mongorestore,twine upload,-keychain",
    `(?= -| mongodb| [\\w.]+ -)${ARGUMENTS} -p[ =]`,
  ],
  ["redis-cli,valkey-cli", `${ARGUMENTS} (?:-a|AUTH|auth) `],
  ["sqlcmd,bcp ,mosquitto_pub,mosquitto_sub,ipmitool,unzip ,zip -", `${ARGUMENTS}(?: -|(?<=-))P ?`],
  ["ldapsearch,ldapadd,ldapmodify,ldapdelete,ldapwhoami,add-generic-password", `${ARGUMENTS} -w `],
  ["openssl enc,openssl aes", `${ARGUMENTS} -k `],
  ["ssh-keygen", `${ARGUMENTS} -[NP] `],
  ["snmpwalk,snmpget", `${ARGUMENTS} -[cAX] `],
  ["secret set", String.raw` \w{1,64}${ARGUMENTS} (?:-b|--body) `],
  ["curl ", String.raw`(?:${ARGUMENTS} )?(?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])["']?[^\s:"']{0,128}:(?!["'])`],
  ["http -,https -", String.raw`(?:${ARGUMENTS} -)?(?:a|-auth)[ =]["']?[\w.@-]{1,128}:`],
  ["smbclient,rpcclient", String.raw`${ARGUMENTS} -U ?["']?[^\s%]{1,128}%`],
  [":thin:,sqlplus ", String.raw`(?:-\w{1,8} ){0,3}\w{1,64}/`],
  ["htpasswd", String.raw` -\w{0,6}b\w{0,6} (?:(?<=n\w{0,6} )|\S{1,200} )\S{1,64} `],
  ["add_user ,change_password ,authenticate_user ,wpa_passphrase ", String.raw`(?:"[^"\n]{1,64}"|\S{1,64}) `],
  ["mc alias set", String.raw`(?: \S{1,200}){3} `],
  ["-pass", "(?:in|out|word)? pass:"],
  ["lftp ", String.raw`(?:${ARGUMENTS} )?-u ["']?[^\s,]{1,64},`],
  ["SETUSER,setuser", `${ARGUMENTS} >`],
  [":5432:", String.raw`[\w*-]{1,64}:[\w*-]{1,64}:`],
  ["::add-mask", "::"],
  ["IDENTIFIED,identified", String.raw`(?: (?:WITH|with) \w{1,40})? (?:BY|by) (?='|(?<=BY )\S)`],
  ["ConvertTo-SecureString", ` (?:-String )?(?=["'])`],
];

/** Hides the argument at `at`, and returns where it ends. */
export function hideArgument(text: string, at: number, sink: Sink, rule = "password"): number {
  const value = readValue(text, at);
  const isAfterUser = text[at - 1] === "/";
  if (!value.isQuoted) value.text = value.text.replace(isAfterUser ? /@[^@]*$/ : /[;,)]$/, "");
  const whole = extend(text, value);
  hideMarked(sink, value.start, whole, rule);
  return value.start + whole.length;
}

function leadRule([anchors, source]: (typeof LEADS)[number]): RedactionRule {
  const lead = new RegExp(source, "y");
  return {
    anchors: anchors.split(","),
    check(text, at, sink, anchor) {
      const from = at + anchor.length;
      const isInWord = followsWord(text, at) && isAlphanumeric(anchor.charCodeAt(0));
      const start = isInWord ? from : endOf(lead, text, from);
      // In `docker run --name mysql -p3306:3306`, that is a port.
      const isOther = /^(?:-|\d+:\d)/.test(text.slice(start, start + 8));
      // An escaped line end outside quotes ends the command.
      const hasEnded = hasEscapedLineEnd(text, text.slice(from, start).replace(/["'].*/s, ""));
      return start === from || isOther || hasEnded ? at : hideArgument(text, start, sink);
    },
  };
}

const PIPED = /(?:echo|printf)(?: -[ne]| ['"]%s(?:\\n)?['"])? (["']?)([^"'|]{3,200})\1 ?\|[^|]*$/d;

/** `echo PASSWORD | sudo -S`, and its like. */
const pipes: RedactionRule = {
  anchors: ["sudo -S", "-stdin", "--with-token", "--passphrase-fd", "chpasswd", "secret put", "secret create", "kinit"],
  check(text, at, sink, anchor) {
    const before = lineBefore(text, at, 300);
    const found = PIPED.exec(before);
    const words = found?.[2]?.trimEnd() ?? "";
    const skipped = anchor === "chpasswd" ? words.indexOf(":") + 1 : 0;
    const start = at - before.length + (found?.indices?.[2]?.[0] ?? 0) + skipped;
    hideMarked(sink, start, words.slice(skipped), "password");
    return at;
  },
};

export const commandRules = [...LEADS.map(leadRule), pipes];
