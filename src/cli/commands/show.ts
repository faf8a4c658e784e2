import { describeShown } from "../../control/describe.ts";
import { defineCommand } from "../command.ts";
import { methodCall } from "../method-call.ts";
import { NAME_ARGUMENT } from "../session-access.ts";

const method = methodCall("show");

export default defineCommand({
  group: "Named sessions",
  summary: "Print a session's settled screen as text",
  args: { name: NAME_ARGUMENT },
  flags: method.flags,
  examples: ["trec show ed", "trec show git --pane Files --marks", "trec show build --scrollback --deadline-ms 0"],
  async run(flags, context) {
    const result = await method.call(flags);
    context.result(result, describeShown(result) ?? "");
  },
});
