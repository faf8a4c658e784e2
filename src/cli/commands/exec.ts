import { describeOutput } from "../../control/describe.ts";
import { defineCommand } from "../command.ts";
import { printOutput } from "../command-output.ts";
import { methodCall } from "../method-call.ts";
import { NAME_ARGUMENT } from "../session-access.ts";

/** As timeout(1) exits when its command has not ended. */
const STILL_RUNNING = 124;

const method = methodCall("exec");

export default defineCommand({
  group: "Named sessions",
  summary: "Run a line in a session's shell or REPL, and print its output",
  description:
    "Types the line and Enter, waits for the prompt to come back, and exits with the command's status.\n" +
    'At the timeout it prints the output so far and exits 124. The command runs on: use "read", "send" or "wait --prompt".',
  args: { name: NAME_ARGUMENT, line: { help: method.params.line.help } },
  flags: method.flags,
  examples: ["trec exec sh 'git status --short'", "trec exec sh 'find . -type f' --timeout-ms 600000 --max-lines 40"],
  async run({ line, ...flags }, context) {
    const result = await method.call(flags, { line });
    const isUnknown = result.state === "done" && result.exit === null;
    printOutput(result, context, [...describeOutput(result), ...(isUnknown ? ["The exit status is unknown."] : [])]);
    process.exitCode = result.state === "running" ? STILL_RUNNING : Math.min(result.exit ?? 0, 255);
  },
});
