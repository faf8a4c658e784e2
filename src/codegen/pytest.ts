/** Tests for pytest, on the fixtures of sdk/python. */

import { shellPath } from "../base/shell-word.ts";
import { call, docstring, escaped, literal, namesUsed, sessionOptions, start, statement, UNIT } from "./python.ts";
import type { ScreenAssertion, ScriptWriter } from "./script.ts";
import { indent, list, multiline } from "./syntax.ts";

/** Points each link that leads out of the fixture at its old target. */
const REPAIR_LINKS = [
  'for link in [path for path in cwd.rglob("*") if path.is_symlink() and not path.exists()]:',
  `${UNIT}link.unlink()`,
  `${UNIT}link.symlink_to((fixture / link.relative_to(cwd)).resolve())`,
];

function assertionCode({ lines, timeoutMs }: ScreenAssertion): string {
  const block = indent(multiline(lines, /"(?="")/g, escaped), UNIT);
  return `s.assert_shows_screen("""\n${block}\n"""${timeoutMs ? `, timeout_ms=${timeoutMs}` : ""})`;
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
      `fixture = Path(__file__).parent / ${literal(fixture.path)}`,
      "shutil.copytree(fixture, cwd, symlinks=True)",
      ...(fixture.hasLinkOutside ? REPAIR_LINKS : []),
    ];
    const status =
      exitTimeoutMs === undefined
        ? "assert s.stop() == 0"
        : `assert ${call("wait_for_exit", `timeout_ms=${exitTimeoutMs}`)} == ${test.exitStatus}`;
    const results = test.lastScreen ? [assertionCode(test.lastScreen)] : [];
    const statements = [
      ...(copy ?? []),
      list("s = trec_sessions(", [...(fixture ? ["cwd=cwd"] : []), ...sessionOptions(script)], ")", UNIT),
      start(launch),
      "",
      ...test.body.map((step) => (step.kind === "screen" ? assertionCode(step) : statement(step))),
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
