import { describeMatches } from "../../control/describe.ts";
import { SESSION_METHODS } from "../../control/session-methods.ts";
import { defineCommand } from "../command.ts";
import { flagsFor, requestFrom } from "../option-flags.ts";
import { NAME_ARGUMENT, SSH_FLAG, withSessions } from "../session-access.ts";

const { params } = SESSION_METHODS.find;

export default defineCommand({
  group: "Named sessions",
  summary: "Print the column and row of every match on a session's screen",
  description: "Exits with 1 when there is none.",
  args: { name: NAME_ARGUMENT, text: { help: params.text.help } },
  flags: { ...flagsFor(params), ssh: SSH_FLAG },
  examples: ["trec find files README", "trec find ed --regex '\\d+ lines'"],
  async run({ name, text, ssh, ...flags }, context) {
    const result = await withSessions(ssh, (call) =>
      call("find", { session: name, text, ...requestFrom(params, flags) }),
    );
    context.result(result, describeMatches(result.matches));
    if (result.matches.length > 0) return;
    if (!context.json) context.notice(`${JSON.stringify(text)} is not on the screen.`);
    process.exitCode = 1;
  },
});
