import { describeMatches } from "../../control/describe.ts";
import { describeExit } from "../../pty/exit-status.ts";
import { defineCommand } from "../command.ts";
import { methodCall } from "../method-call.ts";
import { NAME_ARGUMENT } from "../session-access.ts";

const method = methodCall("wait");

export default defineCommand({
  group: "Named sessions",
  summary: "Wait for text, a change, quiet or the program's end",
  description: "All that is asked for must hold at once. Prints the column and row of the text.",
  args: { name: NAME_ARGUMENT, text: { help: method.params.text.help, optional: true } },
  flags: method.flags,
  examples: ["trec wait ed -- '-- INSERT --'", "trec wait build --regex 'passed|failed' --idle --timeout-ms 60000"],
  async run({ text, ...flags }, context) {
    const result = await method.call(flags, { text });
    const ending = flags.exit && result.exit ? describeExit(result.exit) : "";
    context.result(result, result.text?.trimEnd() ?? (result.match ? describeMatches([result.match]) : ending));
  },
});
