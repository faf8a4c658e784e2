import { isUtf8 } from "node:buffer";
import { badInput } from "../../base/errors.ts";
import { describeShown } from "../../control/describe.ts";
import { withSecrets } from "../../input/check-steps.ts";
import { STEPS_HELP } from "../../input/steps.ts";
import { defineCommand } from "../command.ts";
import { methodCall } from "../method-call.ts";
import { NAME_ARGUMENT } from "../session-access.ts";

const MAX_STDIN_BYTES = 8 * 1024 * 1024;

async function stdinStep(): Promise<string> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > MAX_STDIN_BYTES) throw badInput("usage", "Stdin is longer than 8 MiB.", "Send it in several calls.");
  }
  const bytes = Buffer.concat(chunks);
  return isUtf8(bytes) ? `text:${bytes}` : `bytes:${bytes.toString("hex")}`;
}

const method = methodCall("send");

export default defineCommand({
  group: "Named sessions",
  summary: "Type, press keys, click and wait in a session",
  description: STEPS_HELP,
  args: { name: NAME_ARGUMENT, step: { help: "Performed in order", optional: true, variadic: true } },
  flags: { stdin: { type: "boolean", help: "Type stdin, exactly, before the steps" }, ...method.flags },
  examples: [
    "trec send ed 'text:iHello' escape text::w enter wait:written --show",
    "trec send db secret:PGPASSWORD enter",
  ],
  async run({ step, stdin, ...flags }, context) {
    if (step.length === 0 && !stdin)
      throw badInput("usage", "There is nothing to send.", "Give some steps, or --stdin.");
    const { steps, secrets } = withSecrets(step);
    if (stdin) steps.unshift(await stdinStep());
    const result = await method.call(flags, { steps, secrets, ...(flags.marks && { show: true }) });
    context.result(result, describeShown(result) ?? "");
  },
});
