import { readdirSync, readFileSync } from "node:fs";

export const MANUAL = readdirSync("docs", { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".md"))
  .map((file) => `docs/${file}`);

/** The task guides. guides.test.ts follows each one from an empty folder. */
export const GUIDES = ["drive", "agents", "record", "test", "demo", "vhs", "share"].map((name) => `docs/${name}.md`);

export const PAGES = ["README.md", "CONTRIBUTING.md", "skills/trec/SKILL.md", ...MANUAL];

export const read = (page: string) => readFileSync(page, "utf8");

/** The fenced blocks of a page. `language` is the whole info string. */
export const blocks = (page: string) =>
  [...read(page).matchAll(/^```(.*)\n([\s\S]*?)^```/gm)].map(([, language = "", code = ""]) => ({ language, code }));

/** Joins each line that ends in a backslash to the next. */
export const joinContinued = (code: string) => code.replace(/ *\\\n */g, " ").trimEnd();

/** The lines of a page's shell blocks. */
export const shellLines = (page: string) =>
  blocks(page)
    .filter(({ language }) => language === "sh")
    .flatMap(({ code }) => joinContinued(code).split("\n"));

/** Lines that are only checked for their form, by docs.test.ts. */
const NOT_RUN = [
  // They install things, or are the project's own long checks.
  /^(sudo|npm|npx|pip|claude|codex) /,
  // They need another machine, or a database server.
  /--ssh|example\.com|postgres:|^(pg_dump|sqlite3) /,
  // They need a person, or another shell.
  /^trec (attach|record .*vim|doctor .*codex)|completions zsh|my-tui/,
  // It takes the usual port. The world has its own server.
  /^trec serve\b/,
  // test/sdk runs it in the folder that it is meant for.
  /-ltrec/,
];

export const isRunnable = (line: string) => !NOT_RUN.some((pattern) => pattern.test(line));
