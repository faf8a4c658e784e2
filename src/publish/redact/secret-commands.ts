/** Reads from a shell command whether it prints a secret file, a bare credential or digests. */

import { anyOf, regex } from "../../redact/regex-parts.ts";
import { nameStrength, Strength } from "../../redact/rules/names.ts";
import { isSecretFile } from "../../redact/rules/secret-files.ts";
import { PASSWORD_NAMES } from "../../redact/secret-words.ts";

const PRINTERS = anyOf([
  /b?cat|bat|tac|head|tail|less|more|nl|type|get-content|gc|show|blame/,
  /cut|sort|uniq|tr|strings|base64|xxd|od|hexdump|diff|paste|column/,
]);
const PRINTS = new RegExp(regex`^(?:.*/)?${PRINTERS}$`, "i");
/** These take a pattern or a program before their files. */
const SEARCHES = /^(?:.*\/)?(?:[ef]?grep|rg|ag|sed|g?awk|jq|yq)$/;
/** Code that opens a file, as in `python -c` or a script that calls tools. */
const OPENER = /\b(?:open|readFile(?:Sync)?|read|Path|dotenv_values|file_get_contents)/;
const OPENS = new RegExp(regex`${OPENER}\(\s{0,8}\\?["'\x60]([^"'\x60\\\n]{1,200})`, "g");
const WORDS = /"[^"\n]{0,4096}"|'[^'\n]{0,4096}'|[|;&()`\n]|[<>]+|[^\s"'|;&()<>`]+/g;
/** A quick test that every secret file's name passes. Most commands fail it, and need no parsing. */
const MAY_NAME_ONE = anyOf(
  [/\.dev\.|\.p\w\w?\b|\.jks|rc\b/, /env|id_|key|pass|cnf|cred|token|cfg|config|hosts|auth|account|secret|shadow/],
  "i",
);

/** Whether a command line, or a script with some in it, prints a secret file. */
export function printsSecretFile(command: string, depth = 0): boolean {
  if (!MAY_NAME_ONE.test(command)) return false;
  if ([...command.matchAll(OPENS)].some(([, path = ""]) => isSecretFile(path))) return true;
  // How many more operands until the command's files start. Below zero, it does not print files.
  let untilFiles = -1;
  let previous = "";
  let isListed = false;
  let folder = "";
  for (const [token] of command.matchAll(WORDS)) {
    const word = token.replace(/^["']|["']$/g, "");
    // `sh -c "cat .env"`, `ssh host "cat .env"`
    if (word !== token && word.includes(" ") && depth < 2 && printsSecretFile(word, depth + 1)) return true;
    if (previous === "cd") folder = word.replace(/\/$/, "");
    if (/^[|;&()`\n]$/.test(token)) untilFiles = -1;
    else if (untilFiles < 0 && (PRINTS.test(word) || SEARCHES.test(word))) {
      // `find . -name .env -exec cat {} +`, `ls .env* | xargs cat`, `for f in .env*; do cat $f; done`
      if (isListed && /^(?:-exec|xargs|do)$/.test(previous)) return true;
      untilFiles = PRINTS.test(word) ? 0 : 1;
    } else if (previous.startsWith(">") || word.startsWith("-")) {
      if (/^(?:-[a-z]*[clq][a-z]*|--count|--quiet)$/.test(word) && untilFiles === 1 && /grep|rg/.test(previous))
        untilFiles = -1;
    } else if (untilFiles > 0) untilFiles--;
    else if (isSecretFile(`${folder}/${word.replace(/^[\w~^/-]*:/, "")}`)) {
      if (untilFiles === 0) return true;
      isListed = true;
    }
    previous = word;
  }
  return false;
}

/** One command of a list, with its pipes and redirections. */
const PIPELINE = /(?:"[^"]*"|'[^']*'|>&|(?<!\|)\|(?!\|)|[^;&|\n"'])+/g;
const PRINTS_ENV = /^(?:cat|head)(?: -n| -?\d+)*(?: (?:[\w.~/-]*\/)?\.env(?:\.[\w.]+)?)+(?: 2> ?(?:&1|\/dev\/null))?$/;
/** Shell syntax that could send the output of several commands through a filter, or make text look like commands. */
const GROUPS = /[(){}`\\]|<<|\b(?:done|fi|esac|exec)\b/;

/** Whether a command mixes unchanged `.env` files with other output, and prints no other secret file. */
export function printsEnvAmongOutput(command: string): boolean {
  if (command.length > 4096 || GROUPS.test(command)) return false;
  const pipelines = (command.match(PIPELINE) ?? []).map((pipeline) => pipeline.trim());
  const others = pipelines.filter((pipeline) => !PRINTS_ENV.test(pipeline));
  const hasOutput = others.some((pipeline) => !/^(?:(?:cd|echo|true|exit)\b|$)/.test(pipeline));
  return hasOutput && others.length < pipelines.length && !printsSecretFile(others.join("\n"));
}

const CREDENTIAL_COMMAND = anyOf([
  /(?:gh|glab|heroku|fly|flyctl) auth[ :]token|oc whoami (?:-t|--show-token)/,
  /gcloud (?:.*print-(?:access|identity)-token|secrets versions access)/,
  /aws .*(?:get-login-password|get-secret-value|get-authorization-token|--with-decryption)/,
  /aws .*configure get \S*(?:secret|token)/,
  /az .*(?:get-access-token|secret show|keys list)|terraform output -raw/,
  /(?:kubectl|oc) .*(?:get secrets?\b.*(?:jsonpath|template|jq )|create token)/,
  /security find-\w+-password.* -w|secret-tool lookup|op (?:read|item get)|bw get|(?:go)?pass show/,
  /vault (?:kv get|read|print token)|doppler secrets get|(?:heroku )?config:get/,
  /openssl rand|pwgen|mkpasswd|diceware|xkcdpass|wg gen(?:key|psk)|.*(?:\/dev\/urandom|secrets\.token_|randomBytes\()/,
]);
const ASKS_FOR_ONE = regex`^(?:sudo )?${CREDENTIAL_COMMAND}`;
const SHOWS_VARIABLES = /^(?:echo|printf|printenv) /;
/** A quick test that rules out most commands. */
const MAY_ASK = new RegExp(
  `token|secret|pass|key|rand|pwgen|dice|psk|decrypt|whoami|op |bw |vault|-raw|config:get|${PASSWORD_NAMES.join("|")}`,
  "i",
);

/** Whether a command prints a credential on its own, as `gh auth token` and `echo $DB_PASSWORD` do. */
export function printsCredential(command: string): boolean {
  if (command.length > 4096 || !MAY_ASK.test(command)) return false;
  return (command.match(PIPELINE) ?? []).some((pipeline) => {
    const words = pipeline.trim();
    // What is piped to anything but a filter, or sent to a file, is not printed.
    if (/\|\s*(?!\s|(?:base64|jq|yq|tr|cut|head|tail|cat|tee)\b)|\s>/.test(words)) return false;
    if (!SHOWS_VARIABLES.test(words)) return ASKS_FOR_ONE.test(words);
    const names = words.match(words.startsWith("printenv") ? /\w+/g : /(?<=\$\{?)\w+(?![\w:])/g) ?? [];
    return names.some((name) => name !== "PWD" && nameStrength(name) >= Strength.ambiguous);
  });
}

const DIGEST_COMMAND = anyOf([
  /\bgit (?:-C \S+ |--no-pager )*(?:log|rev-|show|ls-|cat-file|merge-base|reflog|blame|submodule|hash-|\w+-tree|bisect|for-each)/,
  /\b(?:sha\d*|md5|b2|ck)sum\b|\bopenssl (?:dgst|sha|md5)|\bdocker (?:run -d|create|ps|images)/,
]);

/** Whether the hex values that a command prints are commits, checksums or the like. */
export const printsDigests = (command: string) => DIGEST_COMMAND.test(command.slice(0, 4096));
