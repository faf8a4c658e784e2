/** Scripts in TypeScript. They use no types and no top-level `await`, so any Node 20 set-up runs them. */

import { shellPath } from "../base/shell-word.ts";
import { formatStep } from "../input/steps.ts";
import type { Cue } from "../plan/infer/cues.ts";
import type { Script, ScriptWriter, Statement } from "./script.ts";
import { commentText, hex, indent, isModifiedMouse, list, literals } from "./syntax.ts";

export const UNIT = "  ";

export const escaped = (code: number) => (code < 0x100 ? `\\x${hex(code, 2)}` : `\\u{${hex(code, 4)}}`);

export const literal = (text: string) => literals(text, escaped).join(` +\n${UNIT}`);

const call = (name: string, ...args: (string | number)[]) =>
  list(`await session.${name}(`, args.map(String), ");", UNIT);

function pattern(text: string, regex = false): string {
  if (!regex) return literal(text);
  return /^(?:[ -~]*|[ -~\n]{0,70})$/.test(text) ? String(new RegExp(text)) : `new RegExp(${literal(text)})`;
}

function waitFor({ text, regex, gone, change, idle }: Cue, timeoutMs: number | undefined): string {
  const name = text === undefined ? (change ? "Change" : "Idle") : gone ? "Gone" : "Text";
  const options = [idle && name !== "Idle" && "idle: true", timeoutMs && `timeoutMs: ${timeoutMs}`].filter(Boolean);
  const about = text === undefined ? [] : [pattern(text, regex)];
  return call(`waitFor${name}`, ...about, ...(options.length > 0 ? [`{ ${options.join(", ")} }`] : []));
}

export function statement(step: Statement): string {
  switch (step.kind) {
    case "blank":
      return "";
    case "comment":
      return `// ${commentText(step.text)}`;
    case "text":
      return call("type", literal(step.text));
    case "paste":
      return call("paste", literal(step.text));
    case "click-text":
      return call("clickText", literal(step.text));
    case "wait":
      return waitFor(step.cue, step.timeoutMs);
    case "resize":
      return call("resize", step.cols, step.rows);
    default:
      if (step.kind !== "click" || isModifiedMouse(step)) return call("send", literal(formatStep(step)));
      return call("click", step.x, step.y, ...(step.button === "left" ? [] : [literal(step.button)]));
  }
}

/** The call of `launch`. `more` holds further options, as source code. */
export function start({ command, prompts, ...rest }: Script["launch"], more: string[]): string {
  const field = ([name, value]: [string, unknown]) => `${name}: ${typeof value === "string" ? literal(value) : value}`;
  const fields = Object.entries({ ...(!command && { userShell: true }), ...rest })
    .map(field)
    .concat(more);
  if (prompts) fields.push(list("prompts: { ", Object.entries(prompts).map(field), " }", UNIT));
  const words = command && `${list("const command = [", command.map(literal), "];", UNIT)}\n`;
  return (words ?? "") + list(`const session = await launch(${command ? "command, " : ""}{ `, fields, " });", UNIT);
}

export const headerComment = (lines: string[]) => lines.map((line) => `// ${commentText(line)}`.trimEnd()).join("\n");

function waysToRun(fileName: string): string[] {
  const file = shellPath(fileName);
  if (fileName.endsWith(".mjs")) return [`node ${file}`];
  return [`npx tsx ${file}`, `node --input-type=module < ${file}    # needs nothing but Node 20`];
}

export const typescript: ScriptWriter = {
  extensions: [".ts", ".mts", ".js", ".mjs"],
  commentStart: "//",
  write({ fileName, about, launch, body, exitTimeoutMs }) {
    const where = 'Rerun it in a project that has trec installed ("npm link trec" adds a global one):';
    const header = [...about, where, "", ...waysToRun(fileName).map((line) => `    ${line}`)];
    const end =
      exitTimeoutMs === undefined
        ? ["const { exit } = await session.snapshot();", "return exit ? shellStatus(exit) : 0;"]
        : [`return shellStatus(await session.waitForExit({ timeoutMs: ${exitTimeoutMs} }));`];
    return `${headerComment(header)}

import { launch, shellStatus, TrecError } from "trec";

async function main() {
${indent(start(launch, ["display: true"]), UNIT)}
  try {
${indent([...body.map(statement), ...end].join("\n"), UNIT + UNIT)}
  } finally {
    await session.close();
  }
}

main().then(
  (status) => {
    process.exitCode = status;
  },
  (error) => {
    if (!(error instanceof TrecError)) throw error;
    console.error(\`trec: \${error.report()}\`);
    process.exitCode = error.exitCode;
  },
);
`;
  },
};
