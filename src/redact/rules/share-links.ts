/** The id in a link to a share, on any server. Whoever has it can read that share. */

import { regex, sticky } from "../regex-parts.ts";
import { looksRandom } from "../words.ts";
import { patternRule } from "./values.ts";

export const SHARE_LINK_RULE = "share-link";

const ID = /([A-Za-z\d]{24})(?![A-Za-z\d])/;
const SERVER = /https?:\/\/[^\s"'<>]{1,292}/;
/** The options that may stand between `unshare` and its id, and an opening quote. */
const OPTIONS = /(?: +--(?:server|token)[ =]\S{1,300}| +--json){0,3} +["']?/;

export const shareLinkRules = [
  patternRule(["/s/"], sticky(regex`(?=/s/${ID})(?<=${SERVER})/s/\1`, "i"), SHARE_LINK_RULE, () => true),
  // In a path with no server, as in a server's log, the id must look random.
  patternRule(["/s/", "/shares/"], sticky(regex`/s(?:hares)?/${ID}`), SHARE_LINK_RULE, looksRandom),
  patternRule(["unshare "], sticky(regex`unshare${OPTIONS}${ID}`), SHARE_LINK_RULE, () => true),
];
