/** The id in a link to a share, on any server. Whoever has it can read that share. */

import { matchAt } from "../../base/regex.ts";
import { lineBefore, type RedactionRule } from "../rule.ts";
import { looksRandom } from "../words.ts";

export const SHARE_LINK_RULE = "share-link";

const ID = /[A-Za-z\d]{24}(?![A-Za-z\d])/y;
/** The options that may stand between `unshare` and its id, and an opening quote. */
const OPTIONS = /(?: +--(?:server|token)[ =]\S{1,300}| +--json){0,3} +["']?/y;
const SERVER = /https?:\/\/[^\s"'<>]+$/i;

/** After a server's address, any id is one. In a bare path, as in a server's log, it must look random. */
const inLink: RedactionRule = {
  anchors: ["/s/", "/shares/"],
  check(text, at, anchor, sink) {
    const start = at + anchor.length;
    const id = matchAt(ID, text, start)?.[0];
    if (id && (looksRandom(id) || (anchor === "/s/" && SERVER.test(lineBefore(text, at, 300))))) {
      sink.hideEverywhere(start, start + id.length, SHARE_LINK_RULE);
    }
    return at + 1;
  },
};

const inCommand: RedactionRule = {
  anchors: ["unshare "],
  check(text, at, _anchor, sink) {
    const options = matchAt(OPTIONS, text, at + "unshare".length)?.[0] ?? "";
    const start = at + "unshare".length + options.length;
    const id = matchAt(ID, text, start)?.[0];
    if (id) sink.hideEverywhere(start, start + id.length, SHARE_LINK_RULE);
    return at + 1;
  },
};

export const shareLinkRules = [inLink, inCommand];
