/** Tests for pytest, on the fixtures of sdk/python. */

import { shellPath } from "../../base/shell-word.ts";
import { call, docstring, literal, namesUsed, sessionOptions, start, statement, UNIT } from "./python.ts";
import type { Generator } from "./script.ts";
import { indent, list } from "./syntax.ts";

export const pytest: Generator = {
  extensions: [".py"],
  isTest: true,
  write(script) {
    const { fileName, about, launch, body, exitTimeoutMs, test } = script;
    const { fixture } = test;
    const how = `    PYTHONPATH="$(trec sdk --pythonpath)" pytest -p trec.pytest_plugin ${shellPath(fileName)}`;
    const copy = fixture && [
      `cwd = tmp_path / ${literal(fixture.copyName)}`,
      list("shutil.copytree(", [`Path(__file__).parent / ${literal(fixture.path)}`, "cwd", "symlinks=True"], ")", UNIT),
    ];
    const status =
      exitTimeoutMs === undefined
        ? "assert s.stop() == 0"
        : `assert ${call("wait_for_exit", `timeout_ms=${exitTimeoutMs}`)} == ${test.status}`;
    const results = test.lastResults.map(statement);
    const statements = [
      ...(copy ?? []),
      list("s = trec_sessions(", [...(fixture ? ["cwd=cwd"] : []), ...sessionOptions(script)], ")", UNIT),
      start(launch),
      "",
      ...body.map(statement),
      // Stopping closes the session, screen and all.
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
