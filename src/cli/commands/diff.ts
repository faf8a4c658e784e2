import { writeFiles } from "../../files/write.ts";
import { compilePattern } from "../../session/waits/pattern.ts";
import { compareFiles } from "../../viewer/compare-files.ts";
import { coloredResult } from "../colored-result.ts";
import { OUTPUT_FILE } from "../common-flags.ts";
import { comparedJson, comparedText, diffOutputs, diffPaths, framesAtRisk, isSame } from "../diff-output.ts";
import { defineWritingCommand } from "../writing-command.ts";

export default defineWritingCommand({
  group: "Capture",
  summary: "Compare two captured screens, or two folders of them, cell by cell",
  description: "Exits with 1 if they differ. Between folders, a frame that only one of them has is a difference.",
  args: {
    a: { path: "input", help: "The expected frame's .json file, or a folder of them" },
    b: { path: "input", help: "The actual one" },
  },
  flags: {
    out: { ...OUTPUT_FILE, short: "o", value: "STEM", help: "Write STEM.png, .html and .json, or the one file named" },
    ignoreStyle: { type: "boolean", help: "Leave out colours, attributes, links and images" },
    ignoreCursor: { type: "boolean", help: "Leave out the cursor" },
    mask: { type: "list", value: "REGEX", help: "Leave out text that matches on both screens" },
  },
  examples: ["trec diff before.json after.json", "trec diff expected/ actual/ --mask '\\d+ ms' --out changes"],
  outputs: { out: diffOutputs },
  moreInputs: ({ a, b, out = "" }) => framesAtRisk([a, b], out),
  async run({ a, b, out, mask, ignoreStyle, ignoreCursor }, context) {
    const masks = mask.map((text) => compilePattern({ text, regex: true }));
    const writer = out === undefined ? undefined : await import("../diff-files.ts");
    const paths = out === undefined ? undefined : diffPaths(out);
    const compared = compareFiles(a, b, { masks, ignoreStyle, ignoreCursor, keepsEqualRows: paths !== undefined });
    const labels = { expected: a, actual: b };
    if (writer && paths) {
      const files = await writer.comparedFiles(paths, compared, labels);
      // Take over the signals, so that one cannot end the process while temporary files exist.
      context.interruption();
      writeFiles(files);
    }
    for (const { path, reason } of compared.leftOut) context.notice(`Left out ${path}: ${reason}.`);
    process.exitCode = isSame(compared) ? 0 : 1;
    coloredResult(context, { ...comparedJson(compared), paths }, (color) => comparedText(compared, labels, color));
    if (paths && !context.json) context.result(null, Object.values(paths).join("\n"));
  },
});
