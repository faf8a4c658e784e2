/** Passwords that well-known commands take by position or by a short flag. assignments.ts handles long flags. */

import { endOf, followsWord, hasEscapedLineEnd, isAlphanumeric, lineBefore, type RedactionRule } from "../rule.ts";
import { hidePasswordAt, hideValue, isStandIn } from "./values.ts";

/** The arguments of one command, over continued lines. */
const ARGUMENTS = String.raw`(?:[^\n|;&\0]|(?<=\\)\n){0,400}?`;

/** Each pattern starts after the anchor, and ends where the password starts. */
const LEADS: [anchors: string[], lead: string][] = [
  [["mysql", "mariadb"], `(?:dump|admin|import|sh)?(?= )${ARGUMENTS} -p`],
  [["sshpass"], String.raw`(?: -[^p]\S{0,40}){0,3} -p ?`],
  [["login"], `(?<=(?:docker|podman|nerdctl|buildah|skopeo|registry|oras|az|oc|cf) login)${ARGUMENTS} -p[ =]`],
  [["mongo"], `(?:sh|dump|restore|export|import)?(?= -| mongodb)${ARGUMENTS} -p `],
  [["redis-cli", "valkey-cli"], `${ARGUMENTS} (?:-a|AUTH) `],
  [["sqlcmd", "mosquitto_pub", "mosquitto_sub", "ipmitool"], `${ARGUMENTS} -P ?`],
  [["ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami"], `${ARGUMENTS} -w `],
  [["unzip", "zip"], `(?= )${ARGUMENTS} -P `],
  [["htpasswd"], String.raw` -\w{0,6}b\w{0,6} (?:(?<=n\w{0,6} )|\S{1,200} )\S{1,64} `],
  [["-pass"], "(?:in|out|word)? pass:"],
  [["IDENTIFIED", "identified"], String.raw`(?: (?:WITH|with) \w{1,40})? (?:BY|by) (?='|(?<=BY )")`],
  [["auth=(", "auth(", "login(", "HTTPBasicAuth("], String.raw`["'][^"'\n]{1,100}["'], ?(?=["'])`],
  [["jwt.sign(", "jwt.verify(", "jwt.encode(", "jwt.decode("], String.raw`(?:[\w.]{1,64}|\{[^}]{0,200}\}), ?(?=["'])`],
  [["PDO(", "PDO->__construct(", "mysqli(", "mysqli_connect("], String.raw`(?:["'][^"'\n]{1,200}["'], ?){2}(?=["'])`],
  [["twine upload", "-keychain"], `${ARGUMENTS} -p `],
  [["openssl enc", "openssl aes", "nuget push"], `${ARGUMENTS} -[kK] `],
  [["http -", "https -"], String.raw`(?:${ARGUMENTS} -)?(?:a|-auth)[ =]["']?[\w.@-]{1,128}:`],
  [["smbclient", "rpcclient"], String.raw`${ARGUMENTS} -U ?["']?[^\s%]{1,128}%`],
  [["rabbitmqctl"], String.raw` (?:add_user|change_password|authenticate_user) \S{1,64} `],
  [["mc alias set"], String.raw`(?: \S{1,200}){3} `],
  [["::add-mask"], "::"],
  [[".login"], String.raw`(?<=sonar\.login)=`],
  [["x-honeycomb-team", "X-Honeycomb-Team"], "[:=] ?"],
  [["ConvertTo-SecureString"], ` (?:-String )?(?=["'])`],
  [["vault login"], String.raw` (?=s\.)`],
  [["secret set"], String.raw` \w{1,64}${ARGUMENTS} (?:-b|--body) `],
];

function leadRule([anchors, source]: (typeof LEADS)[number]): RedactionRule {
  const lead = new RegExp(source, "y");
  return {
    anchors,
    check(text, at, sink, anchor) {
      const from = at + anchor.length;
      const isInWord = followsWord(text, at) && isAlphanumeric(anchor.charCodeAt(0));
      const start = isInWord ? from : endOf(lead, text, from);
      // In `docker run --name mysql -p3306:3306`, that is a port.
      const isOther = /^(?:-|\d+:\d)/.test(text.slice(start, start + 8));
      // An escaped line end outside quotes ends the command.
      const hasEnded = hasEscapedLineEnd(text, text.slice(from, start).replace(/["'].*/s, ""));
      return start === from || isOther || hasEnded ? at : hidePasswordAt(text, start, sink);
    },
  };
}

const USER_FLAG = new RegExp(
  `${ARGUMENTS} (?:-[a-zA-Z]{0,4}u ?|--(?:proxy-)?user[ =]|-U )(["']?)[^\\s:"']{0,128}:`,
  "y",
);

const curl: RedactionRule = {
  anchors: ["curl "],
  check(text, at, sink) {
    const start = endOf(USER_FLAG, text, at);
    return start === at || /["']/.test(text[start - 2] ?? "") ? at : hidePasswordAt(text, start, sink);
  },
};

const PIPED = /(?:echo|printf)(?: -[ne]| ['"]%s(?:\\n)?['"])? (["']?)([^"'|]{3,200})\1 ?\|[^|]*$/d;

/** `echo PASSWORD | sudo -S`, and its like. */
const pipes: RedactionRule = {
  anchors: ["sudo -S", "--password-stdin", "--with-token", "chpasswd"],
  check(text, at, sink, anchor) {
    const before = lineBefore(text, at, 300);
    const found = PIPED.exec(before);
    const words = found?.[2]?.trimEnd() ?? "";
    const skipped = anchor === "chpasswd" ? words.indexOf(":") + 1 : 0;
    const start = at - before.length + (found?.indices?.[2]?.[0] ?? 0) + skipped;
    if (!isStandIn(words.slice(skipped))) hideValue(sink, start, words.slice(skipped), "password");
    return at;
  },
};

export const commandRules = [...LEADS.map(leadRule), curl, pipes];
