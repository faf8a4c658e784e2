import { expect, test } from "vitest";
import codegen from "../../src/cli/commands/codegen.ts";
import replay from "../../src/cli/commands/replay.ts";
import { parseCommandLine } from "../../src/cli/parse.ts";

const capture = {
  program: "required",
  examples: ["trec demo -- ls"],
  flags: {
    cols: { type: "integer", min: 2, max: 1000, default: 80 },
    noPng: { type: "boolean" },
    host: { type: "choice", choices: ["kitty", "xterm"] },
    waitFor: { type: "string" },
    send: { type: "list", short: "s", variadic: true },
  },
};
const wait = { args: { name: {}, text: { optional: true } }, flags: { gone: { type: "boolean" } } };

test.each([
  { line: "-- ls", values: { cols: 80, noPng: false, send: [], program: ["ls"] } },
  { line: "--cols=9 --no-png --host Kitty -- ls", values: { cols: 9, noPng: true, host: "kitty" } },
  {
    line: "-s a b --cols 9 -s c -- ls --cols -- x",
    values: { send: ["a", "b", "c"], program: ["ls", "--cols", "--", "x"] },
  },
  { line: "--wait-for --More-- -- ls", values: { waitFor: "--More--" } },
])("reads $line", ({ line, values }) => {
  expect(parseCommandLine("demo", capture, line.split(" "))).toMatchObject(values);
});

test("replay and codegen take one recording, with or without -f", () => {
  expect(parseCommandLine("replay", replay, ["a.cast", "--yes"]).file).toBe("a.cast");
  expect(parseCommandLine("replay", replay, ["-f", "a.cast"]).file).toBe("a.cast");
  expect(parseCommandLine("codegen", codegen, ["-o", "a.py", "a.trec"]).file).toBe("a.trec");
  expect(() => parseCommandLine("replay", replay, ["-f", "a", "b"])).toThrow('Unexpected argument "b".');
  expect(() => parseCommandLine("replay", replay, [])).toThrow("--file is required.");
});

test("-- ends the options of a command that runs no program", () => {
  const values = parseCommandLine("wait", wait, ["ed", "--gone", "--", "-- INSERT --"]);
  expect(values).toMatchObject({ name: "ed", text: "-- INSERT --", gone: true });
});

test.each([
  { line: "--col 9 -- ls", message: "Unknown option --col.", hint: 'Did you mean "--cols"?' },
  { line: "--cols 1001 -- ls", message: '--cols must be a whole number from 2 to 1000, not "1001".', hint: "--help" },
  { line: "--cols 2.5 -- ls", message: '--cols must be a whole number from 2 to 1000, not "2.5".', hint: "--help" },
  { line: "--cols 9 --cols=9 -- ls", message: "--cols is given twice, and takes only one value.", hint: "Leave one" },
  { line: "--host kitty --host xterm -- ls", message: "--host is given twice, and takes only one value.", hint: "" },
  { line: "--wait-for -- ls", message: "--wait-for needs a value.", hint: "--help" },
  { line: "--wait-for --no-png -- ls", message: "--wait-for needs a value.", hint: "--help" },
  { line: "--no-png=1 -- ls", message: "--no-png takes no value.", hint: "--help" },
  { line: "--host kity -- ls", message: '--host must be one of kitty, xterm, not "kity".', hint: '"kitty"' },
  { line: "ls", message: 'Unexpected argument "ls".', hint: "Put the program after --." },
  { line: "--no-png", message: "No program was given.", hint: "trec demo -- ls" },
])("refuses $line", ({ line, message, hint }) => {
  expect(() => parseCommandLine("demo", capture, line.split(" "))).toThrow(
    expect.objectContaining({ exitCode: 2, message, hint: expect.stringContaining(hint) }),
  );
});
