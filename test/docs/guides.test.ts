/**
 * Follows each guide from an empty folder. The commands of its `console` blocks are typed into a real terminal, which
 * must then show what the guide shows. Its `sh` blocks show no output, and only have to succeed.
 */

import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { launch } from "../../src/api/index.ts";
import { lacks } from "../support/programs.ts";
import { blocks, GUIDES, isRunnable, joinContinued, read } from "./pages.ts";
import { emptyWorld, startAgent, startServer, type World } from "./world.ts";

const PROMPT = "$ ";
const SHARE_LINK = /http:\S+\/s\/\w{24}/g;

/** Output that differs from run to run, and the text that stands for it on both sides of the comparison. */
const VARYING: [RegExp, string][] = [
  [SHARE_LINK, "LINK"],
  [/\d{4}-\d\d-\d\dT[\d:]+Z/g, "DATE"],
  [/[\d.]+ m?s\b/g, "DURATION"],
  [/\b[0-9a-f]{12,}\b/g, "ID"],
  [/(?<=ticket is |\}\}: ")\d+/g, "NUMBER"],
  [/Node\.js v[\d.]+/g, "Node.js VERSION"],
  // How many screens `verify` compares depends on the pauses of whoever typed.
  [/\d+ screens|Step \d+ of \d+/g, "COUNT"],
];

const withoutVarying = (text: string) =>
  VARYING.reduce((result, [pattern, name]) => result.replace(pattern, name), text)
    // The world sets TREC_RUNTIME_DIR, which `doctor` notes. A reader's shell does not.
    .replace(/^info {2}runtime [\s\S]*?settings\s+name\s+it\.\n?/m, "")
    // A table's columns are as wide as its varying cells.
    .replace(/^.*LINK.*$/gm, (line) => line.replace(/ +/g, " "))
    .trimEnd();

/** Puts the world's folders and server in place of the neutral ones that the guides show. */
const localize = (text: string, { root, cwd, env }: World) =>
  text
    .replaceAll("/home/me/demo", cwd)
    .replaceAll("/home/me/bin", join(root, "bin"))
    .replaceAll("/home/me", env.HOME ?? "")
    .replaceAll("http://127.0.0.1:7457", env.TREC_SERVER ?? "");

/** Splits a block into commands, each with its output. The prompts that `trec replay` prints belong to its output. */
function exchanges(code: string): string[] {
  const text = joinContinued(code);
  return text.startsWith(`${PROMPT}trec replay`) ? [text] : text.split(/\n(?=\$ )/);
}

async function follow(page: string): Promise<void> {
  const world = emptyWorld();
  if (read(page).includes("trec serve")) {
    await startServer(world);
    // A reader has no token but the one that the server enrols for their device.
    delete world.env.TREC_TOKEN;
  }
  // Wide enough that no line wraps.
  const options = { cols: 400, rows: 24, cwd: world.cwd, env: { ...world.env, PS1: PROMPT } };
  const terminal = await launch(["bash", "--norc"], options);
  onTestFinished(async () => {
    await world.shell("trec close --all");
    await terminal.close();
  });
  const screen = () => terminal.text({ scrollback: true });
  await terminal.waitForText("$");

  let expected = "";
  for (const { language, code } of blocks(page)) {
    if (language === "sh") {
      if (code.includes("--latest")) await startAgent(world);
      await world.shell(joinContinued(code).split("\n").filter(isRunnable).join("\n"));
    }
    if (language !== "console") continue;
    for (const exchange of exchanges(localize(code, world))) {
      const command = exchange.slice(PROMPT.length).split("\n")[0] ?? "";
      if (!isRunnable(command)) continue;
      const lastLink = (await screen()).match(SHARE_LINK)?.at(-1) ?? "";
      await terminal.send(`text:${command.replace(SHARE_LINK, lastLink)}`, "enter");
      expected += `${exchange}\n`;
      await expect.poll(async () => withoutVarying(await screen())).toBe(withoutVarying(expected + PROMPT));
    }
  }
  expect(expected).not.toBe("");
}

test.skipIf(lacks("vim", "ffmpeg", "openssl", "python3", "pytest")).each(GUIDES)("%s works as shown", follow, 120_000);
