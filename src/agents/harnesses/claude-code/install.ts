/** What trec installs in Claude Code, and what in its settings can stop that from working. */

import { dirname, join } from "node:path";
import { readJsonObject } from "../../../files/read.ts";
import { fields } from "../../import/fields.ts";
import { malformedEvents } from "../../install/hook-entries.ts";
import { FILE_MARK, type Installer, type InstallTarget, type Obstacle } from "../../install/installer.ts";
import type { JsonDocument } from "../../install/json-document.ts";
import { runsTrec } from "../../install/shell-text.ts";
import { projectRoot } from "../../sessions/repository.ts";
import { claudeHome } from "./home.ts";
import { statusLine } from "./status-line.ts";

/** `disable-model-invocation` leaves publishing to the user. Claude Code fills in the session and the arguments. */
const SHARE_SKILL = `---
name: trec-share
description: Publish this session, redacted, as a link. With "live", keep publishing until it ends. With "private", only for the server's members.
argument-hint: "[live] [private]"
disable-model-invocation: true
allowed-tools: Bash(trec share *)
---

<!-- ${FILE_MARK} -->

The user asks you to publish this session. Their argument, which may be empty: "$ARGUMENTS"

- If it is empty, run \`trec share --harness claude-code --native-session-id \${CLAUDE_SESSION_ID} --json\`
- If it is \`live\`, run \`trec share --harness claude-code --native-session-id \${CLAUDE_SESSION_ID} --live --json\`
- If it is \`private\`, run \`trec share --harness claude-code --native-session-id \${CLAUDE_SESSION_ID} --private --json\`
- If it is both words, run \`trec share --harness claude-code --native-session-id \${CLAUDE_SESSION_ID} --live --private --json\`
- Otherwise run nothing, and say that \`/trec-share\` takes \`live\`, \`private\`, both or neither.

Run the command once, exactly as written. Give the user the \`url\` from its output. If \`private\` is true there, say that only
the server's members can read the session, and otherwise that anyone with the link can. Say that \`trec unshare URL\` deletes it.
If the command fails, give its \`message\` and \`hint\`. If trec is not installed, say so. Do not try another way to publish,
and never add \`--public\`.
`;

export const claudeInstaller: Installer = {
  name: "claude-code",
  home: claudeHome,
  projectFolder: ".claude",
  settingsFile: "settings.json",
  events: [
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "SubagentStart",
    "SubagentStop",
    "PreCompact",
    "PostCompact",
    "Stop",
    "StopFailure",
    "SessionEnd",
  ],
  timeoutS: () => 10,
  approvesByPosition: false,
  statusLine,
  files: { "skills/trec-share/SKILL.md": SHARE_SKILL },
  nextSteps: ({ scope, folder }) => [
    `Start a new Claude Code session${scope === "project" ? ` in ${dirname(folder)}` : ""} to begin recording.`,
    "In it, /trec-share publishes the session, and /trec-share live keeps publishing.",
  ],
  obstacles,
};

function obstacles({ scope, folder, settingsPath }: InstallTarget, settings: JsonDocument): Obstacle[] {
  const found = malformedEvents(settings).map((event): Obstacle => {
    const message = `A ${event} group in ${settingsPath} has no "hooks" list, so Claude Code may ignore the whole file.`;
    return { status: "fail", message, hint: 'Put its handlers in {"hooks": […]}.' };
  });

  // Highest precedence first.
  const [project, user] = scope === "project" ? [folder, claudeHome()] : [join(projectRoot(), ".claude"), folder];
  const paths = [join(project, "settings.local.json"), join(project, "settings.json"), join(user, "settings.json")];
  const layers = paths.map((path) => ({
    path,
    values: fields(path === settingsPath ? settings.get() : readJsonObject(path)),
  }));
  const deciding = (key: string) => layers.find(({ values }) => values[key] !== undefined);

  const switched = deciding("disableAllHooks");
  if (switched?.values.disableAllHooks === true) {
    found.push({ status: "fail", message: `${switched.path} sets "disableAllHooks".`, hint: "Remove that to record." });
  }
  const shown = deciding("statusLine");
  if (shown && !runsTrec(fields(shown.values.statusLine).command, "statusline")) {
    const message = `The status line comes from ${shown.path}, and does not show trec's.`;
    found.push({ status: "warn", message, hint: 'To see it, have that command pipe its stdin to "trec statusline".' });
  }
  return found;
}
