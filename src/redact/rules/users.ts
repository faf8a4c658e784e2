/** Home folders, user names and this machine's name. */

import { escapeRegex, matchAt } from "../../base/regex.ts";
import { regex, sticky } from "../regex-parts.ts";
import { endOf, followsWord, isAlphanumeric, type RedactionRule, textBefore } from "../rule.ts";
import { isOrdinary, wordSet } from "../words.ts";

/** Generic account and folder names, which identify no person. */
const NOBODY = wordSet(`
  root user users username admin administrator dev developer test guest shared public default ubuntu debian node runner
  vscode codespace ec2-user pi vagrant docker app www www-data git ci build deploy jenkins circleci linuxbrew jovyan me
  you name home agent sandbox claude codex work workspace main src all`);

/** Names that are also words, beyond the ordinary ones. All are hidden only where they stand for an account or a host. */
const ALSO_WORDS = wordSet(`
  bill frank jack jean rose grace faith chase hunter mason lane drew dean miles clay cliff dawn earl gene glen heather
  holly iris jade lily nick olive pearl penny reed sandy summer victor wade ward young brown stone wood hill king cook
  wolf bird cloud coder office student macbook laptop tester engineer`);
const isAlsoWord = (name: string) =>
  name.length <= 3 || /^\d+$/.test(name) || isOrdinary(name.toLowerCase()) || ALSO_WORDS.has(name.toLowerCase());

const SEPARATOR = /[/\\]|\\\\/;
/** On Windows it may be two words. */
const ACCOUNT_NAME = /[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,63}(?: \p{Lu}\p{L}{1,30}(?=\\))?/u;
const FOLDER = sticky(regex`${SEPARATOR}(?:Users|home)${SEPARATOR}(${ACCOUNT_NAME})(?<!\.)`, "u");
const DASHED = /(?<![A-Za-z0-9])-(?:Users|(?<!--)home)-([A-Za-z0-9]{1,64})(?=-)/y;
const MOUNT_POINT = /\/(?:mnt\/[a-z]|[a-z]|var|usr|export|Data|host|cygdrive\/[a-z])/;
/** What comes before `/home/` at the top of a disk. Deeper in a path, it is more likely a route or a source folder. */
const TOP = regex`(?:^|[^\w./\\)}\]~-]|\\[nrt]|//|-[A-Za-z]|\b[ab]|${MOUNT_POINT})$`;

const PAGES = wordSet("dashboard feed inbox explore trending favorites");
/** What only a home folder has in it. */
const IN_HOME = /\/(?:\.\w|Desktop|Documents|Downloads|projects?\b|src\b|code\b|work\b|repos?\b|dev\b|bin\b|go\b)/y;
const isOwnFolder = (text: string, end: number) => endOf(IN_HOME, text, end) > end;

/** Anyone's name in a home folder's path, or in the dashed form that Claude Code names its project folders with. */
export const homeFolders: RedactionRule = {
  anchors: ["/Users/", "/home/", "\\Users\\", "-Users-", "-home-"],
  check(text, at, sink, anchor) {
    const isDashed = anchor[0] === "-";
    const [whole, name] = matchAt(isDashed ? DASHED : FOLDER, text, at) ?? [];
    if (!whole || !name || NOBODY.has(name.toLowerCase()) || /\.(?:[jt]sx?|html|css|vue|md|py)$/.test(name)) return at;
    const end = at + whole.length;
    const isTop = anchor[0] !== "/" || TOP.test(textBefore(text, at, 12));
    // A route such as `/home/dashboard` names a page.
    const isRoute = anchor === "/home/" && (isOrdinary(name) || PAGES.has(name)) && !isOwnFolder(text, end);
    if (isTop && !isRoute) sink.hide(end - name.length, end, "user-name");
    return at;
  },
};

/** The home folder that `path` lies in, when it is in a usual place. */
export function homeFolderOf(path: string): string | undefined {
  return /^(?:\/Users\/|\/(?:var\/)?home\/|[A-Za-z]:\\Users\\|\/mnt\/[a-z]\/Users\/)[^/\\[]+(?=$|[/\\])/.exec(
    path,
  )?.[0];
}

const LS_COLUMNS = /[-r][-w][-xtT][@+.]? +\d+ +(?:\S+ +)?/;
/** What comes before an account's name: a home folder's path, `USER=`, or the output of `id` or `ls -l`. */
const ACCOUNT_BEFORE = regex`(?:(?:Users|home)[/\\-]{1,2}|~|(?:USER(?:NAME)?|LOGNAME)=|[ug]id=\d+\(|${LS_COLUMNS})$`;

/** The person's own home folders, which become `~`, their user names and their machines' names. */
export function ownIdentity(homes: readonly string[], userNames: readonly string[], hostNames: readonly string[]) {
  const folders = [...new Set(homes.map((home) => home.replace(/[/\\]+$/, "")))].filter((home) => /.[/\\]./.test(home));
  const fromFolders = folders.flatMap((home) => (homeFolderOf(home) === home ? home.split(/[/\\]/).slice(-1) : []));
  const names = [...new Set([...userNames, ...fromFolders])].filter((name) => name && !NOBODY.has(name.toLowerCase()));
  const hosts = [...new Set(hostNames.flatMap((host) => [host, host.split(".")[0] ?? ""]))].filter(
    (host) => host.length > 1 && !host.startsWith("localhost") && !NOBODY.has(host.toLowerCase()),
  );
  return { names, rules: [...folders.map(ownHome), ...names.map(ownName), ...hosts.map(ownHost)] };
}

function ownHome(home: string): RedactionRule {
  return {
    anchors: [home],
    check(text, at, sink) {
      const end = at + home.length;
      const isWhole = !/[\w/.~\]-]/.test(text[at - 1] ?? "") && !/^\.?[\w-]/.test(text.slice(end, end + 2));
      if (isWhole) sink.hide(at, end, "home-path");
      return end;
    },
  };
}

function ownName(name: string): RedactionRule {
  // In a dashed folder name, each of a name's dots and spaces is a dash.
  const parts = name.split(/[._ -]/).map(escapeRegex);
  const spelling = new RegExp(parts.join("[._ -]"), "iy");
  const isWord = isAlsoWord(name);
  const head = /^(?:[A-Za-z\d]+|.)/.exec(name)?.[0] ?? name;
  return {
    // `anyCase` covers only ASCII letters, so both cases are listed.
    anchors: [...new Set([head.toLowerCase(), head.toUpperCase()])],
    anyCase: true,
    check(text, at, sink) {
      const end = isAlphanumeric(text.charCodeAt(at - 1)) ? at : endOf(spelling, text, at);
      if (end === at) return at;
      // A Mac names itself `NAMEs-MacBook-Pro`.
      const isHost = /^s?-(?:i?Mac|MBP|Air)/i.test(text.slice(end, end + 6));
      if (/[A-Za-z]/.test(text[end] ?? "") && !isHost) return at;
      const isAccount = () =>
        /^@[A-Za-z]/.test(text.slice(end, end + 2)) ||
        (text.length <= name.length + 1 && text.trim().length === name.length) ||
        ACCOUNT_BEFORE.test(textBefore(text, at, 48));
      if (!isWord || isHost || isAccount()) sink.hide(at, end, "user-name");
      return end;
    },
  };
}

function ownHost(host: string): RedactionRule {
  const isWord = isAlsoWord(host);
  return {
    anchors: [host.toLowerCase()],
    anyCase: true,
    check(text, at, sink) {
      const end = at + host.length;
      const isWhole = !followsWord(text, at) && !isAlphanumeric(text.charCodeAt(end));
      if (isWhole && (!isWord || /\w@$|HOST(?:NAME)?=$/.test(textBefore(text, at, 9)))) sink.hide(at, end, "host-name");
      return end;
    },
  };
}
