/** Puts trec in the one status line of Claude Code's settings, and takes it out again. */

import type { StatusLine } from "../../install/installer.ts";
import { runsTrec } from "../../install/shell-text.ts";
import { INHERITING_STATUS_LINE, PLAIN_STATUS_LINE, unwrapStatusLine, wrapStatusLine } from "./status-commands.ts";

const COMMAND = ["statusLine", "command"];

/** A status line that is not a command is left alone. */
export const statusLine: StatusLine = {
  add(settings, overridesUser) {
    const command = settings.get(...COMMAND);
    if (settings.get("statusLine") === undefined) {
      const ours = overridesUser ? INHERITING_STATUS_LINE : PLAIN_STATUS_LINE;
      settings.append([], { type: "command", command: ours }, "statusLine");
    } else if (typeof command === "string" && !runsTrec(command, "statusline")) {
      settings.replaceLiteral(COMMAND, wrapStatusLine(settings.literal(COMMAND)));
    }
  },
  remove(settings) {
    const command = settings.get(...COMMAND);
    if (command === PLAIN_STATUS_LINE || command === INHERITING_STATUS_LINE) settings.remove(["statusLine"]);
    else if (typeof command === "string") {
      const literal = settings.literal(COMMAND);
      settings.replaceLiteral(COMMAND, unwrapStatusLine(literal) ?? literal);
    }
  },
  showsTrec: (settings) => runsTrec(settings.get(...COMMAND), "statusline"),
};
