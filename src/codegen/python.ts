/** Scripts in Python, for sdk/python. */

import { shellPath } from "../base/shell-word.ts";
import { formatStep, type Step } from "../input/steps.ts";
import type { Cue } from "../plan/infer/cues.ts";
import type { Script, ScriptWriter, Statement } from "./script.ts";
import { sdkCall } from "./sdk-calls.ts";
import { bytePieces, commentText, hex, indent, isModifiedMouse, list, literals } from "./syntax.ts";

export const UNIT = "    ";

export const escaped = (code: number) =>
  code < 0x100 ? `\\x${hex(code, 2)}` : code < 0x10000 ? `\\u${hex(code, 4)}` : `\\U${hex(code, 8)}`;

export const literal = (text: string) => literals(text, escaped).join("\n");

export const call = (name: string, ...args: (string | number)[]) => list(`s.${name}(`, args.map(String), ")", UNIT);

const pattern = (text: string, regex = false) =>
  regex && /^[ !#-~]{0,70}$(?<!\\)/.test(text) ? `r"${text}"` : literal(text);

function waitFor({ text, regex, gone, change, idle }: Cue, timeoutMs: number | undefined): string {
  const name = text === undefined ? (change ? "change" : "idle") : gone ? "gone" : regex ? "regex" : "text";
  const args = [
    text !== undefined && pattern(text, regex),
    timeoutMs && `timeout_ms=${timeoutMs}`,
    idle && name !== "idle" && "idle=True",
  ];
  return call(`wait_for_${name}`, ...args.filter((arg) => typeof arg === "string"));
}

export function statement(step: Statement): string {
  if (isModifiedMouse(step)) return call("send", literal(formatStep(step as Step)));
  const button = "button" in step && step.button !== "left" ? [`MouseButton.${step.button.toUpperCase()}`] : [];
  switch (step.kind) {
    case "blank":
      return "";
    case "comment":
      return `# ${commentText(step.text)}`;
    case "bytes":
      return call("send_bytes", `b"${bytePieces(step.bytes).join('"\nb"')}"`);
    case "scroll": {
      const count = step.count > 1 ? [step.count] : [];
      return call("mouse_scroll", step.x, step.y, `ScrollDirection.${step.direction.toUpperCase()}`, ...count);
    }
    case "wait":
      return waitFor(step.cue, step.timeoutMs);
    case "resize":
      return call("resize", `rows=${step.rows}`, `cols=${step.cols}`);
    default:
      return call(...sdkCall(step, literal, "Key.", button));
  }
}

export function sessionOptions({ launch: { host, record, clean, lenient, prompts }, body }: Script): string[] {
  const usesMouse = body.some((step) => "x" in step || step.kind === "drag" || step.kind === "click-text");
  const entries = Object.entries(prompts ?? {}).map(([name, prompt]) => `${literal(name)}: ${literal(prompt)}`);
  return [
    record && `record_file=${literal(record)}`,
    host && `host=${literal(host)}`,
    clean && "clean=True",
    lenient && "lenient=True",
    usesMouse && "require_mouse=True",
    prompts && list("prompts={", entries, "}", UNIT),
  ].filter((option) => typeof option === "string");
}

export function start({ command, rows, cols }: Script["launch"]): string {
  const size = [`rows=${rows}`, `cols=${cols}`];
  return command ? call("start", list("[", command.map(literal), "]", UNIT), ...size) : call("start_shell", ...size);
}

export function docstring(lines: readonly string[]): string {
  return `"""${lines.map((line) => commentText(line).replace(/\\|"(?=")/g, "\\$&")).join("\n")}\n"""`;
}

/** The enums that `statements` need imported. Statements with strings are skipped, as text could match. */
export function namesUsed(statements: string[]): string[] {
  const uses = (name: string) => statements.some((line) => /^s\.[^"']*$/.test(line) && line.includes(`${name}.`));
  return ["Key", "MouseButton", "ScrollDirection"].filter(uses);
}

export const python: ScriptWriter = {
  extensions: [".py"],
  commentStart: "#",
  write(script) {
    const { fileName, about, launch, body, exitTimeoutMs } = script;
    const header = [...about, "", `    PYTHONPATH="$(trec sdk --pythonpath)" python3 ${shellPath(fileName)}`];
    const opening = list("with Session(", ["display=True", ...sessionOptions(script)], ") as s:", UNIT);
    const statements = [
      start(launch),
      "",
      ...body.map(statement),
      ...(exitTimeoutMs === undefined
        ? ["return s.stop()"]
        : [call("wait_for_exit", `timeout_ms=${exitTimeoutMs}`), "return s.close()"]),
    ];
    return `${docstring(header)}

import sys

from trec import ${[...namesUsed(statements), "Session", "TrecError"].join(", ")}


def main() -> int:
${indent(`${opening}\n${indent(statements.join("\n"), UNIT)}`, UNIT)}


if __name__ == "__main__":
    try:
        sys.exit(main())
    except TrecError as error:
        print(f"trec: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
`;
  },
};
