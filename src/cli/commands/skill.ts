import { join } from "node:path";
import { readText } from "../../files/read.ts";
import { writeFile } from "../../files/write.ts";
import { packagePath } from "../../package.ts";
import { defineWritingCommand } from "../writing-command.ts";

const skillPath = (folder: string) => join(folder, "trec", "SKILL.md");

export default defineWritingCommand({
  group: "Set-up",
  summary: "Print or install the skill that teaches an agent to drive terminals",
  flags: { install: { type: "string", value: "DIR", path: "output", help: "Write it to DIR/trec/SKILL.md" } },
  examples: ["trec skill --install ~/.claude/skills", "trec skill --install .agents/skills"],
  outputs: { install: (folder) => [{ path: skillPath(folder) }] },
  run({ install }, context) {
    const text = readText(packagePath("skills", "trec", "SKILL.md"));
    if (install === undefined) return context.result({ text }, text.trimEnd());
    const path = skillPath(install);
    writeFile(path, text);
    context.result({ path }, path);
  },
});
