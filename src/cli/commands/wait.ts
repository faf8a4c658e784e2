import { describeWaitMatch } from "../../control/describe.ts";
import { describeExit } from "../../pty/exit-status.ts";
import { defineCommand } from "../command.ts";
import { methodCall } from "../method-call.ts";
import { NAME_ARGUMENT } from "../session-access.ts";

const method = methodCall("wait");

export default defineCommand({
  group: "Named sessions",
  summary: "Wait for text, a change, quiet or the program's end",
  description:
    "All that is asked for must hold at once. Prints the column and row of the text, and any groups. With several texts, the first to show ends the wait, and is printed on a line before that.",
  args: { name: NAME_ARGUMENT, text: { help: method.params.text.help, optional: true, variadic: true } },
  flags: method.flags,
  examples: [
    "trec wait build passed failed",
    "trec wait git a.txt --pane Files",
    "trec wait ed -- '-- INSERT --'",
    "trec wait build --regex 'passed|failed' --idle --timeout-ms 60000",
  ],
  async run({ text, ...flags }, context) {
    const result = await method.call(flags, text.length > 1 ? { texts: text } : { text: text[0] });
    const ending = flags.exit && result.exit ? describeExit(result.exit) : "";
    const [found, shown] = [describeWaitMatch(result, text) || ending, result.text?.trimEnd()];
    context.result(result, text.length > 1 && flags.show ? `${found}\n${shown}` : (shown ?? found));
  },
});
