import { basename, resolve } from "node:path";
import { badInput } from "../../base/errors.ts";
import { inDraft } from "../../files/write.ts";
import { filesIn, statOf } from "../../viewer/captures.ts";
import { writeGallery } from "../../viewer/gallery-html.ts";
import { OUTPUT_FILE } from "../common-flags.ts";
import { defineWritingCommand } from "../writing-command.ts";

export default defineWritingCommand({
  group: "Capture",
  summary: "Make one self-contained page from a folder of captures",
  args: { dir: { path: "input", help: "The folder. Its subfolders become sections" } },
  flags: {
    out: { ...OUTPUT_FILE, short: "o", required: true, help: "The .html file to write" },
    title: { type: "string", value: "TEXT", help: "The page's heading; by default, the folder's name" },
  },
  examples: ["trec gallery shots --out shots.html"],
  moreInputs: ({ dir }) => filesIn(dir).filter((path) => !/\.html?$/i.test(path)),
  async run({ dir, out, title = basename(resolve(dir)) }, context) {
    if (!statOf(dir).isDirectory()) throw badInput("usage", `${dir} is not a folder.`, "Name a folder of captures.");
    if (!/\.html?$/i.test(out)) throw badInput("usage", `${out} is not an .html file.`, "End the name in .html.");
    const signal = context.interruption();
    const written = await inDraft(out, signal, async (file) => {
      const { count, leftOut } = await writeGallery(dir, title, file, signal);
      for (const { path, reason } of leftOut) context.notice(`Left out ${path}: ${reason}.`);
      if (count > 0) return { count, leftOut };
      throw badInput("no_captures", `There is no capture in ${dir}.`, 'Make some with "trec capture --out DIR/NAME".');
    });
    context.result({ path: out, ...written }, out);
  },
});
