import { badInput } from "../../base/errors.ts";
import { attach } from "../../control/attach.ts";
import { keeperFiles, readRecord } from "../../control/keeper/files.ts";
import { describeExit } from "../../pty/exit-status.ts";
import { isInTree } from "../../pty/process-tree.ts";
import { defineCommand } from "../command.ts";
import { NAME_ARGUMENT, SSH_FLAG, withSessions } from "../session-access.ts";

export default defineCommand({
  group: "Named sessions",
  summary: "Watch a session in this terminal, and type in it",
  description: "Ctrl-] detaches. The session takes this terminal's size while you are attached, unless you only watch.",
  args: { name: NAME_ARGUMENT },
  flags: { readOnly: { type: "boolean", short: "r", help: "Only watch" }, ssh: SSH_FLAG },
  examples: ["trec attach ed", "trec attach agent --read-only"],
  async run({ name, readOnly, ssh }, context) {
    if (!process.stdin.isTTY || !process.stdout.isTTY) {
      throw badInput("usage", "attach needs a terminal.", `From a script, use "trec show ${name}" and "trec send".`);
    }
    const treeId = ssh === undefined ? readRecord(keeperFiles(name))?.mark : undefined;
    if (treeId && isInTree(treeId))
      throw badInput("usage", `This is inside the session ${name}.`, "Attach from outside it.");
    const end = await withSessions(ssh, (call) => attach(call, name, readOnly, context.interruption()));
    context.result(end, "");
    if (end.reason === "exited")
      context.notice(`The program ${describeExit(end.exit)}. "trec show ${name}" has its last screen.`);
    else context.notice(end.reason === "closed" ? `The session ${name} was closed.` : `Detached from ${name}.`);
  },
});
