import { badInput } from "../../base/errors.ts";
import { compilerFlags, pythonPath } from "../../codegen/sdk-paths.ts";
import { packagePath } from "../../package.ts";
import { defineCommand } from "../command.ts";

export default defineCommand({
  group: "Recordings",
  summary: "Print where the C and Python libraries are",
  description:
    "Both ship with trec, and need no installing. docs/reference/c.md and docs/reference/python.md describe them.",
  flags: {
    cflags: { type: "boolean", help: "Print the words that compile the C library into a program" },
    pythonpath: { type: "boolean", help: "Print the folder that holds the Python package" },
  },
  examples: ["cc demo.c $(trec sdk --cflags)", 'PYTHONPATH="$(trec sdk --pythonpath)" python3 demo.py'],
  run({ cflags, pythonpath }, context) {
    if (cflags && pythonpath) throw badInput("usage", "--cflags and --pythonpath do not go together.", "Give one.");
    if (cflags) {
      const words = compilerFlags();
      return context.result({ cflags: words }, words.join(" "));
    }
    if (pythonpath) return context.result({ pythonpath: pythonPath() }, pythonPath());
    const [c, python] = [packagePath("sdk", "c"), packagePath("sdk", "python")];
    const lines = [
      `C       ${c}`,
      "        cc demo.c $(trec sdk --cflags)",
      `Python  ${python}`,
      '        PYTHONPATH="$(trec sdk --pythonpath)" python3 demo.py',
    ];
    context.result({ c, python }, lines.join("\n"));
  },
});
