/** Tests for pytest, on the fixtures of sdk/python. */

import { shellPath } from "../base/shell-word.ts";
import type { Assertion } from "../plan/infer/assertions.ts";
import { unpackRgb } from "../screen/color.ts";
import { DEFAULT_THEME, styleColors, withOverrides } from "../screen/theme.ts";
import { call, docstring, literal, namesUsed, pattern, sessionOptions, start, statement, UNIT } from "./python.ts";
import type { ScriptWriter } from "./script.ts";
import { indent, list } from "./syntax.ts";

function assertionCode(assertion: Assertion): string {
  if (assertion.kind === "cursor")
    return `assert (at := s.snapshot().cursor) and (at.x, at.y) == (${assertion.x}, ${assertion.y})`;
  if (assertion.kind === "shows") {
    const args = [pattern(assertion.text, assertion.regex), ...(assertion.regex ? ["regex=True"] : [])];
    return list("assert s.expect_text(", args, "), s.snapshot_text()", UNIT);
  }
  if (assertion.kind === "printed") {
    return `assert (\n${indent(literal(assertion.text), UNIT)}\n) in s.snapshot_text(scrollback=True, deadline_ms=0)`;
  }
  const { foreground, background } = styleColors(withOverrides(DEFAULT_THEME, assertion.colors), assertion.style);
  const colors = [foreground, background].map((color) => `(${Object.values(unpackRgb(color)).join(", ")})`);
  return [
    list("cell = s.snapshot().cell(*s.wait_for_text(", [literal(assertion.text)], "))", UNIT),
    `assert (cell.foreground, cell.background) == (${colors.join(", ")})`,
    ...(assertion.style.bold ? ["assert cell.attributes.bold"] : []),
  ].join("\n");
}

export const pytest: ScriptWriter = {
  extensions: [".py"],
  commentStart: "#",
  isTest: true,
  write(script) {
    const { fileName, about, launch, exitTimeoutMs, test } = script;
    const { fixture } = test;
    const how = `    PYTHONPATH="$(trec sdk --pythonpath)" pytest -p trec.pytest_plugin ${shellPath(fileName)}`;
    const copy = fixture && [
      `cwd = tmp_path / ${literal(fixture.copyName)}`,
      list("shutil.copytree(", [`Path(__file__).parent / ${literal(fixture.path)}`, "cwd", "symlinks=True"], ")", UNIT),
    ];
    const status =
      exitTimeoutMs === undefined
        ? "assert s.stop() == 0"
        : `assert ${call("wait_for_exit", `timeout_ms=${exitTimeoutMs}`)} == ${test.exitStatus}`;
    const results = test.lastAssertions.map(assertionCode);
    const statements = [
      ...(copy ?? []),
      list("s = trec_sessions(", [...(fixture ? ["cwd=cwd"] : []), ...sessionOptions(script)], ")", UNIT),
      start(launch),
      "",
      ...test.body.map((step) => (step.kind === "assert" ? assertionCode(step.assertion) : statement(step))),
      // `stop` closes the session, so the screen must be asserted first.
      ...(exitTimeoutMs === undefined ? [...results, status] : [status, ...results]),
    ];
    const parameters = ["trec_sessions: Callable[..., Session]", ...(fixture ? ["tmp_path: Path"] : [])];
    return `${docstring([...about, "", how])}

${fixture ? "import shutil\n" : ""}from collections.abc import Callable
${fixture ? "from pathlib import Path\n" : ""}
from trec import ${[...namesUsed(statements), "Session"].join(", ")}


${list(`def test_${test.name.replace(/^test[\W_]/, "").replace(/\W+/g, "_")}(`, parameters, ") -> None:", UNIT)}
${indent(statements.join("\n"), UNIT)}
`;
  },
};
