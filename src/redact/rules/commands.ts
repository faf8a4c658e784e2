/** Passwords that well-known commands take by position or by a short flag. assignments.ts handles long flags. */

import { matchAt } from "../../base/regex.ts";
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

/** How far after a command's name its flag is sure to be found. */
const REACH = 400;
/** A character of a command's arguments, over continued lines. */
const ARGUMENT_CHARACTER = String.raw`(?:[^\n|;&\0]|(?<=\\)\n)`;
const WITHIN_REACH = new RegExp(`${ARGUMENT_CHARACTER}{0,${REACH}}`, "y");
/** A flag whose argument is a user's name and a password, with a sign between them. */
const USER_FLAG = "(?<= -)(?:[a-zA-Z]{0,4}[uU] ?|(?:a|-auth|-(?:proxy-)?user)[ =])";
const USER_AND_SEPARATOR = String.raw`${USER_FLAG}["']?[^\s:%,"']{0,128}[:%,](?!["'])`;

/**
 * `head` comes right after one of the anchors, which are separated by commas. `flag`, if there is one, comes anywhere
 * later in the command. The password starts where they end.
 */
const LEADS: [anchors: string, head: string, flag?: string][] = [
  ["mysql,mariadb", "(?:dump|admin|import|sh)?(?= )", " -p"],
  ["7z ,7za ,7zz ,rar ,unrar ", "[a-z](?= )", " -h?p"],
  ["sshpass", String.raw`(?: -[^p]\S{0,40}){0,3} -p ?`],
  [
    "login,mongo,mongosh,mongodump,mongorestore,twine upload,-keychain",
    String.raw`(?<!(?:^|[^ ])login)(?= -| mongodb| [\w.]+ -)`,
    " -p[ =]",
  ],
  ["redis-cli,valkey-cli", "", " (?:-a|AUTH|auth) "],
  ["sqlcmd,bcp ,mosquitto_pub,mosquitto_sub,ipmitool,unzip ,zip -", "", "(?: -|(?<=-))P ?"],
  ["ldapsearch,ldapadd,ldapmodify,ldapdelete,ldapwhoami,add-generic-password", "", " -w "],
  ["openssl enc,openssl aes", "", " -k "],
  ["ssh-keygen", "", " -[NP] "],
  ["snmpwalk,snmpget", "", " -[cAX] "],
  ["secret set", String.raw` \w{1,64}`, " (?:-b|--body) "],
  ["curl ,http -,https -,smbclient,rpcclient,lftp ", "", USER_AND_SEPARATOR],
  [":thin:,sqlplus ", String.raw`(?:-\w{1,8} ){0,3}\w{1,64}/`],
  ["htpasswd", String.raw` -\w{0,6}b\w{0,6} (?:(?<=n\w{0,6} )|\S{1,200} )\S{1,64} `],
  ["add_user ,change_password ,authenticate_user ,wpa_passphrase ", String.raw`(?:"[^"\n]{1,64}"|\S{1,64}) `],
  ["mc alias set", String.raw`(?: \S{1,200}){3} `],
  ["-pass", "(?:in|out|word)? pass:"],
  ["SETUSER,setuser", "", " >"],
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

function leadRule([anchors, headSource, flagSource]: (typeof LEADS)[number]): RedactionRule {
  const head = new RegExp(headSource, "y");
  const flag = flagSource && new RegExp(`${ARGUMENT_CHARACTER}{0,${2 * REACH}}?${flagSource}`, "y");
  return {
    anchors: anchors.split(","),
    check(text, at, sink, anchor) {
      const from = at + anchor.length;
      const isInWord = followsWord(text, at) && isAlphanumeric(anchor.charCodeAt(0));
      if (isInWord || !matchAt(head, text, from)) return at;
      const start = flag ? endOf(flag, text, head.lastIndex) : head.lastIndex;
      // The search went twice as far, so it has served every command that starts within reach.
      if (flag && start === head.lastIndex) return endOf(WITHIN_REACH, text, from) - anchor.length;
      // In `docker run --name mysql -p3306:3306`, that is a port.
      const isOther = /^(?:-|\d+:\d)/.test(text.slice(start, start + 8));
      // An escaped line end outside quotes ends the command.
      const hasEnded = hasEscapedLineEnd(text, text.slice(from, start).replace(/["'].*/s, ""));
      return isOther || hasEnded ? at : hideArgument(text, start, sink);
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
