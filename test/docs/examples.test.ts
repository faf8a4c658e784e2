/** Runs the examples outside the guides: the shell blocks of a page in order, each example of `--help` alone, and each program. */

import { resolve } from "node:path";
import { beforeAll, describe, test } from "vitest";
import { lacks } from "../support/programs.ts";
import { blocks, GUIDES, isRunnable, PAGES, shellLines } from "./pages.ts";
import { AGENT_SESSION, makeTemplate, newWorld, startAgent, startServer } from "./world.ts";

/** What must have happened before such an example. */
const PREPARATIONS: [RegExp, string][] = [
  [/(^|&& )trec record/m, "rm session.trec login.trec login.tape"],
  [/^trec doctor/, "trec init --harness claude-code --scope global --yes"],
  [/^trec daemon/, "trec share"],
];

/** The programs of the named sessions that examples use without launching. */
const SESSIONS = {
  sh: "bash",
  ed: "vim --clean '+call setline(1, \"3 lines\")' +startinsert notes.txt",
  build: "sh -c 'echo 3 passed; cat'",
  git: `sh -c 'printf "┌─Files─┐\\n│a.txt  │\\n└───────┘\\n"; cat'`,
  files: "sh -c 'echo README; cat'",
  db: "sh -c 'stty -echo; echo Password:; cat'",
};

/** How a block in each language is saved and run. One marked `c excerpt`, say, is not a whole program. */
const PROGRAMS = [
  { language: "c", file: "example.c", command: "cc -Wall -Wextra -Werror example.c $(trec sdk --cflags); ./a.out" },
  { language: "python", holds: "def test_", file: "test_example.py", command: "pytest -q -p trec.pytest_plugin" },
  { language: "python", file: "example.py", command: "python3 example.py" },
  {
    language: "ts",
    holds: "vitest",
    file: "example.test.ts",
    command: "CI= node node_modules/vitest/vitest.mjs run -u",
  },
  { language: "ts", file: "example.mts", command: `${resolve("node_modules/.bin/tsx")} example.mts` },
];

let template: string;

async function runLines(lines: string[]): Promise<void> {
  const world = newWorld(template);
  let script = lines.join("\n");
  if (/trec (share|unshare|daemon|login)|\/api\//.test(script)) {
    const server = await startServer(world);
    script = script
      .replaceAll("http://127.0.0.1:7457", server)
      .replace("--server URL", `--server ${server}`)
      .replace("unshare URL", 'unshare "$(trec share --json | jq -r .url)"');
  }
  if (/trec (share|daemon|render|normalize|sessions)/.test(script)) await startAgent(world);
  for (const [pattern, command] of PREPARATIONS) if (pattern.test(script)) await world.shell(command);
  for (const [name, program] of Object.entries(SESSIONS)) {
    if (!new RegExp(`trec \\w+ ${name}\\b`).test(script) || script.includes(`--name ${name}`)) continue;
    await world.shell(`trec launch --name ${name} -- ${program}; trec wait ${name} --idle`);
  }
  const spool = `~/.trec/spool/${AGENT_SESSION}.jsonl`;
  await world.shell(script.replace(/\S*\b(ID|SESSION|SPOOL)\.jsonl/g, spool).replaceAll("1:30", "0"));
}

const runnable = (page) => shellLines(page).filter(isRunnable);

describe.skipIf(lacks("vim", "htop", "mc", "less", "chafa", "jq", "curl", "git", "cc", "pytest"))("examples", () => {
  beforeAll(async () => {
    template = await makeTemplate();
  });

  const pages = PAGES.filter(
    (page) => ![...GUIDES, "docs/reference/cli.md"].includes(page) && runnable(page).length > 0,
  );
  test.each(pages)("the commands of %s run", (page) => runLines(runnable(page)));

  test.each(runnable("docs/reference/cli.md"))("%s", (line) => runLines([line]));

  const programs = PAGES.flatMap((page) =>
    blocks(page).flatMap(({ language, code }) => {
      const how = PROGRAMS.find((row) => row.language === language && code.includes(row.holds ?? ""));
      return how ? { page, code, ...how } : [];
    }),
  );
  test.each(programs)("$file of $page runs", async ({ code, file, command }) => {
    const world = newWorld(template);
    world.write(file, code);
    await world.shell(`export PYTHONPATH="$(trec sdk --pythonpath)"\n${command}`);
  });
});
