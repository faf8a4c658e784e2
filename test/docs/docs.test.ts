import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { readCatalog } from "../../src/cli/catalog.ts";
import { parseCommandLine } from "../../src/cli/parse.ts";
import { MANUAL, PAGES, read, shellLines } from "./pages.ts";

const prose = (page) => read(page).replace(/^```[\s\S]*?^```|`[^`\n]*`(?!\])/gm, "");
const anchors = (page) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(PAGES)("the links of %s lead somewhere", (page) => {
  const broken = [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(target) || (anchor !== "" && !anchors(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the README or the reference's index leads to every page", () => {
  const isLinkedFrom = (index, page) => read(index).includes(`(${relative(dirname(index), page)}`);
  const isListed = (page) => isLinkedFrom("README.md", page) || isLinkedFrom("docs/reference/README.md", page);
  expect(MANUAL.filter((page) => !isListed(page))).toEqual([]);
});

test.each(PAGES)("the commands of %s are well formed", (page) => {
  const catalog = readCatalog();
  const lines = shellLines(page).flatMap((line) => [...line.matchAll(/(?:^|\| )trec (.*)/g)]);
  const wrong = lines.flatMap(([, line]) => {
    const all = line.match(/(?:'[^']*'|"[^"]*"|\S)+/g);
    const end = all.findIndex((word) => /^(#|\||&|[<>]|2>)/.test(word));
    const words = all.slice(0, end < 0 ? undefined : end).map((word) => word.replace(/['"]/g, ""));
    const [name] = words.splice(words[0] === "--ssh" ? 2 : 0, 1);
    try {
      parseCommandLine(name, catalog[name], words);
      return [];
    } catch (error) {
      return `trec ${line}: ${error.message}`;
    }
  });
  expect(wrong).toEqual([]);
});

test("the README's commands have no comments, which zsh takes for arguments when they are pasted", () => {
  expect(shellLines("README.md").filter((line) => /(^|\s)#/.test(line))).toEqual([]);
});
