import { defineCommand } from "../command.ts";
import { printOutput } from "../command-output.ts";
import { methodCall } from "../method-call.ts";
import { NAME_ARGUMENT } from "../session-access.ts";

const method = methodCall("read");

export default defineCommand({
  group: "Named sessions",
  summary: "Print a session's output that has not been printed yet",
  description: "It does not wait. --json also says whether the last command has ended, and with what status.",
  args: { name: NAME_ARGUMENT },
  flags: method.flags,
  examples: ["trec read sh", "trec read sh --all --grep 'error|warn' --tail 20"],
  async run(flags, context) {
    printOutput(await method.call(flags), context);
  },
});
