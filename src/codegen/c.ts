/** Writes scripts in C, for sdk/c. */

import { parse } from "node:path";
import { shellPath } from "../base/shell-word.ts";
import { formatStep, type Step } from "../input/steps.ts";
import type { Cue } from "../plan/infer/cues.ts";
import { DEFAULTS } from "../session/contract.ts";
import type { Script, ScriptWriter, Statement } from "./script.ts";
import { sdkCall } from "./sdk-calls.ts";
import { bytePieces, commentText, indent, isModifiedMouse, list, literals } from "./syntax.ts";

const UNIT = "    ";

/** Octal, since a hexadecimal escape would take in the digits after it. The library reads C0 80 as a NUL. */
function octal(code: number): string {
  const bytes = code === 0 ? [0xc0, 0x80] : [...Buffer.from(String.fromCodePoint(code))];
  return bytes.map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
}

/** A string literal, escaped so that two question marks cannot start a trigraph. */
const literal = (text: string) =>
  literals(text, octal, false)
    .join("\n")
    .replace(/(?<=\?)\?(?=[=(/)'<!>-])/g, "\\?");

/** Text that can neither open nor close a comment, nor form the trigraph for a backslash. */
const safe = (text: string) => commentText(text).replace(/\*(?=\/)|\/(?=\*)|\?\?(?=\/)/g, "$& ");

function call(name: string, ...args: (string | number)[]): string {
  const text = ["&s", ...args].join(", ");
  if (!text.includes("\n")) return `trec_${name}(${text});`;
  return `trec_${name}(&s,\n${indent(args.join(",\n"), UNIT)});`;
}

function waitFor({ text, ...flags }: Cue, timeoutMs: number): string {
  const names = Object.keys(flags);
  const about = text === undefined ? [] : [literal(text)];
  if (names.length === 0 || (names.length === 1 && (text === undefined || !flags.idle))) {
    return call(`wait_for_${names[0] ?? "text"}`, ...about, timeoutMs);
  }
  const fields = [...about.map((value) => `.text = ${value}`), ...names.map((name) => `.${name} = true`)];
  return call("wait_for", `&(struct trec_condition){${fields.join(", ")}}`, timeoutMs);
}

function statement(step: Statement): string {
  if (isModifiedMouse(step)) return call("send_step", literal(formatStep(step as Step)));
  const button = "button" in step ? [`TREC_MOUSE_${step.button.toUpperCase()}`] : [];
  switch (step.kind) {
    case "blank":
      return "";
    case "comment":
      return `/* ${safe(step.text)} */`;
    case "bytes":
      return call("send_bytes", `"${bytePieces(step.bytes).join('"\n"')}"`, step.bytes.length);
    case "scroll":
      return call("mouse_scroll", step.x, step.y, `TREC_SCROLL_${step.direction.toUpperCase()}`, step.count);
    case "wait":
      return waitFor(step.cue, step.timeoutMs ?? DEFAULTS.timeoutMs);
    case "resize":
      return call("resize", step.rows, step.cols);
    default:
      return call(...sdkCall(step, literal, "TREC_KEY_", button));
  }
}

function start({ command, cols, rows, host, record, clean, lenient, prompts = {} }: Script["launch"]): string[] {
  return [
    command && list("const char *const command[] = {", [...command.map(literal), "NULL"], "};", UNIT),
    "struct trec_session s = {0};",
    call("session_set_exit_on_error", "true"),
    call("session_set_display", "true"),
    host && call("session_set_host", literal(host)),
    record && call("session_set_record_file", literal(record)),
    clean && call("session_set_clean", "true"),
    lenient && call("session_set_lenient", "true"),
    ...Object.entries(prompts).map(([name, prompt]) => call("session_set_prompt", literal(name), literal(prompt))),
    command ? call("session_start", "command", rows, cols) : call("session_start_shell", rows, cols),
  ].filter((line) => line !== undefined);
}

export const c: ScriptWriter = {
  extensions: [".c"],
  commentStart: "//",
  write({ fileName, about, launch, body, exitTimeoutMs }) {
    const { name, ext } = parse(fileName);
    const program = ext ? name : `${name}.out`;
    const build = `cc -o ${shellPath(program)} ${shellPath(fileName)} $(trec sdk --cflags)`;
    const header = [...about, "", `    ${build} && ${shellPath(`./${program}`)}`];
    const end =
      exitTimeoutMs === undefined
        ? [`return ${call("session_stop")}`]
        : [call("wait_for_exit", exitTimeoutMs), `return ${call("session_close")}`];
    return `/*
${header.map((line) => ` * ${safe(line)}`.trimEnd()).join("\n")}
 */

#include <trec.h>

int main(void) {
${indent([...start(launch), "", ...body.map(statement), ...end].join("\n"), UNIT)}
}
`;
  },
};
