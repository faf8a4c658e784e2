/**
 * Puts trec in the one status line of Claude Code's settings, and takes it out again. The commands get committed, and
 * run by teammates who lack trec. Never reword one: `uninstall` knows them by their text.
 */

import type { StatusLine } from "../../install/installer.ts";
import { runsTrec } from "../../install/shell-text.ts";

/** For user settings that have no status line. */
export const PLAIN_STATUS_LINE = "command -v trec >/dev/null && trec statusline 2>/dev/null || cat >/dev/null";

/**
 * For a project that has no status line. A project's status line hides each user's own, so this command finds
 * the user's and runs it: through trec, or else through jq or Python.
 */
const INHERITING_STATUS_LINE = [
  "if command -v trec >/dev/null; then trec statusline --inherit 2>/dev/null",
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the shell expands it
  "else f=${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json",
  `c=$(exec 2>/dev/null; jq -r '.statusLine.command // empty' "$f" || python3 -Ic 'import json,sys`,
  `print(json.load(open(sys.argv[1],"rb"))["statusLine"]["command"])' "$f")`,
  `case $c in ''|*'statusline --inherit'*) cat >/dev/null;; *) (eval "$c");; esac; fi; exit 0`,
].join("; ");

const WRAP_HEAD = "trec_own='";
const WRAP_TAIL = [
  "'; trec_in=$(cat)",
  String.raw`trec_out=$(printf '%s\n' "$trec_in" | eval "$trec_own")`,
  String.raw`[ -z "$trec_out" ] || printf '%s\n' "$trec_out"`,
  `printf %s "$trec_in" | trec statusline 2>/dev/null; exit 0`,
].join("; ");

const HEAD_LITERAL = JSON.stringify(WRAP_HEAD).slice(0, -1);
const TAIL_LITERAL = JSON.stringify(WRAP_TAIL).slice(1);
/** In a JSON string: one escape, or one quote mark. */
const QUOTE_OR_ESCAPE = /\\u0027|\\.|'/g;
const QUOTED_OR_ESCAPE = /'\\\\(\\u0027|')'|\\./g;

/**
 * Makes a status line show its own output, then trec's, both from the same stdin.
 * Takes and returns a JSON string literal, so that `unwrapStatusLine` can restore the user's exact escapes.
 */
export function wrapStatusLine(literal: string): string {
  const quoted = literal
    .slice(1, -1)
    .replace(QUOTE_OR_ESCAPE, (token) => (token === "'" || token === "\\u0027" ? `'\\\\${token}'` : token));
  return HEAD_LITERAL + quoted + TAIL_LITERAL;
}

/** The literal that was wrapped. Undefined for one that `wrapStatusLine` did not make. */
export function unwrapStatusLine(literal: string): string | undefined {
  // Another program may have saved the file with other escapes.
  for (const spelling of [literal, JSON.stringify(JSON.parse(literal))]) {
    const quoted = spelling.slice(HEAD_LITERAL.length, -TAIL_LITERAL.length);
    const own = `"${quoted.replace(QUOTED_OR_ESCAPE, (token, quote?: string) => quote ?? token)}"`;
    if (wrapStatusLine(own) === spelling) return own;
  }
  return undefined;
}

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
