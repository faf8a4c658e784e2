/** `diff` and `gallery` on full 120x40 screens, and how soon a large gallery shows and searches. */

import { execFileSync } from "node:child_process";
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { writeFile } from "../src/files/write.ts";
import { launchBrowser } from "../test/support/browser.ts";
import { TREC } from "../test/support/cli.ts";
import { scratch } from "../test/support/isolate.ts";
import { which } from "../test/support/programs.ts";
import { command, compare, NODE_START, report, reportUsage } from "./measure.ts";
import { SIZE, WORDS } from "./screens.ts";

/** No two screens share a row. */
function captures(): (number: number) => string {
  const row = (y: number) => `\x1b[${y + 1}H\x1b[3${y % 8}mscreen@@@: \x1b[0m${WORDS.slice(y, y + 100)}`;
  const input = Array.from({ length: SIZE.rows }, (_, y) => row(y)).join("");
  const flags = ["--cols", `${SIZE.cols}`, "--rows", `${SIZE.rows}`, "--format", "json", "--out", "-"];
  const json = execFileSync(process.execPath, [TREC, "ansi", ...flags], { input, encoding: "utf8", maxBuffer: 1e8 });
  return (number) => {
    const digits = String(number).padStart(3, "0");
    let at = 0;
    return json.replaceAll("@", () => digits.charAt(at++ % 3));
  };
}

async function timePage(path: string): Promise<void> {
  const browser = await launchBrowser();
  const page = await browser.newPage();
  const start = performance.now();
  await page.goto(pathToFileURL(path).href);
  await page.waitForSelector("canvas");
  const shown = performance.now();
  await page.fill("input", "screen499:");
  await page.getByText("1 of 500").waitFor();
  const [openMs, searchMs] = [shown - start, performance.now() - shown].map(Math.round);
  report(
    "gallery page",
    `${(statSync(path).size / 1e6).toFixed(1)} MB, opens in ${openMs} ms, searches in ${searchMs} ms`,
  );
  await browser.close();
}

export default async function compareBench(): Promise<void> {
  const cwd = scratch();
  const trec = (...args: string[]) => command([process.execPath, TREC, ...args], { cwd });
  const capture = captures();
  try {
    for (let i = 0; i < 500; i++) writeFile(join(cwd, "shots", String(Math.floor(i / 50)), `${i}.json`), capture(i));
    const pair = trec("diff", "shots/0/1.json", "shots/0/10.json", "--mask", "screen\\d+");
    await compare("diff, two screens", { trec: pair, node: NODE_START });
    reportUsage("diff of two folders of 500, all the same", [TREC, "diff", "shots", "shots"], { cwd });
    reportUsage("the same with a report", [TREC, "diff", "shots", "shots", "--out", "d"], { cwd });
    reportUsage("gallery of 500", [TREC, "gallery", "shots", "--out", "g.html"], { cwd });
    if (which("chromium")) await timePage(join(cwd, "g.html"));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
