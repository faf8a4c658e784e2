import { describeMatches } from "../../control/describe.ts";
import { describeRegion } from "../../screen/region.ts";
import { defineCommand } from "../command.ts";
import { methodCall } from "../method-call.ts";
import { NAME_ARGUMENT } from "../session-access.ts";

const method = methodCall("find");

export default defineCommand({
  group: "Named sessions",
  summary: "Print the column and row of every match on a session's screen",
  description:
    "Each line ends with the groups of a regular expression, if it has any. Exits with 1 when there is none.",
  args: { name: NAME_ARGUMENT, text: { help: method.params.text.help } },
  flags: method.flags,
  examples: ["trec find files README", "trec find ed --regex '\\d+ lines'"],
  async run({ text, ...flags }, context) {
    const result = await method.call(flags, { text });
    context.result(result, describeMatches(result.matches));
    if (result.matches.length > 0) return;
    const subject = (flags.nth === undefined ? "" : `Match ${flags.nth} of `) + JSON.stringify(text);
    const region = describeRegion(flags);
    if (!context.json) context.notice(`${subject} is not ${region ? `in ${region}` : "on the screen"}.`);
    process.exitCode = 1;
  },
});
