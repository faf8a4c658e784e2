import { readdirSync, readFileSync } from "node:fs";

export const MANUAL = readdirSync("docs", { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".md"))
  .map((file) => `docs/${file}`);

export const PAGES = ["README.md", "CONTRIBUTING.md", "skills/trec/SKILL.md", ...MANUAL];

export const read = (page: string) => readFileSync(page, "utf8");

/** The fenced blocks of a page. `language` is the whole info string. */
export const blocks = (page: string) =>
  [...read(page).matchAll(/^```(.*)\n([\s\S]*?)^```/gm)].map(([, language = "", code = ""]) => ({ language, code }));

/** The lines of a page's shell blocks. */
export const shellLines = (page: string) =>
  blocks(page)
    .filter(({ language }) => language === "sh")
    .flatMap(({ code }) => code.replaceAll("\\\n", " ").trimEnd().split("\n"));
