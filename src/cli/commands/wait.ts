import { describeMatches } from "../../control/describe.ts";
import { SESSION_METHODS } from "../../control/session-methods.ts";
import { describeExit } from "../../pty/exit-status.ts";
import { defineCommand } from "../command.ts";
import { flagsFor, requestFrom } from "../option-flags.ts";
import { NAME_ARGUMENT, SSH_FLAG, withSessions } from "../session-access.ts";

const { params } = SESSION_METHODS.wait;

export default defineCommand({
  group: "Named sessions",
  summary: "Wait for text, a change, quiet or the program's end",
  description: "All that is asked for must hold at once. Prints the column and row of the text.",
  args: { name: NAME_ARGUMENT, text: { help: params.text.help, optional: true } },
  flags: { ...flagsFor(params), ssh: SSH_FLAG },
  examples: ["trec wait ed -- '-- INSERT --'", "trec wait build --regex 'passed|failed' --idle --timeout-ms 60000"],
  async run({ name, text, ssh, ...flags }, context) {
    const result = await withSessions(ssh, (call) =>
      call("wait", { session: name, text, ...requestFrom(params, flags) }),
    );
    const ending = flags.exit && result.exit ? describeExit(result.exit) : "";
    context.result(result, result.text?.trimEnd() ?? (result.match ? describeMatches([result.match]) : ending));
  },
});
