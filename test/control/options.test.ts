/** An option is declared once, and must look the same from the driver, the command line, MCP and the library's types. */

import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import ts from "typescript";
import { expect, test, vi } from "vitest";
import { readCatalog } from "../../src/cli/catalog.ts";
import { kebabCase } from "../../src/cli/command.ts";
import { hasFlag } from "../../src/cli/option-flags.ts";
import { parseCommandLine } from "../../src/cli/parse.ts";
import { METHODS } from "../../src/control/host.ts";
import { mcpServer } from "../../src/control/mcp.ts";
import { callChecker } from "../../src/control/method.ts";
import { SEND_OPTIONS, SETTLE_OPTIONS } from "../../src/session/options/calls.ts";
import { LAUNCH_OPTIONS } from "../../src/session/options/launch.ts";
import { describeOption } from "../../src/session/options/option.ts";

/** The requests that commands make. Each ends its command before anything is started. */
const requests = vi.hoisted(() => []);
vi.mock("../../src/control/named-sessions.ts", () => {
  async function caller(method, params) {
    requests.push({ method, params });
    throw new Error("sent");
  }
  return { namedSessions: caller, runningSessions: caller };
});

const catalog = readCatalog();
const flagged = Object.entries(METHODS)
  .filter(([method]) => method in catalog)
  .flatMap(([method, { params }]) => Object.entries(params).map(([name, option]) => ({ method, name, option })))
  .filter(({ option }) => hasFlag(option));

test("an option has a flag unless it is required, is a collection or opts out", () => {
  const { cols, host, command, env, clean } = LAUNCH_OPTIONS;
  expect([cols, host, command, env, clean].map(hasFlag)).toEqual([true, true, false, false, false]);
});

test.each(flagged)("$method has a flag for $name, with the same bounds and default", ({ method, name, option }) => {
  const { min = 0, max, choices, default: fallback } = catalog[method].flags[name];
  const { minimum = 0, maximum, enum: allowed } = option.schema;
  expect([min, max, choices, fallback]).toEqual([minimum, maximum, allowed, option.default]);
});

/** The other words that each command needs. `snapshot` is absent, because it draws the picture itself. */
const WORDS = { launch: ["-n", "s", "--", "sh"], send: ["s", "a"], wait: ["s", "a"], show: ["s"], find: ["s", "a"] };

async function requestOf(method, flagWords) {
  const { default: command } = await import(`../../src/cli/commands/${method}.ts`);
  const values = parseCommandLine(method, command, [...flagWords, ...WORDS[method]]);
  await expect(command.run(values, {})).rejects.toThrow("sent");
  const request = requests.pop();
  callChecker(METHODS)(request.method, request.params);
  return request.params;
}

test.each(flagged.filter(({ method, name }) => method in WORDS && name !== "theme"))(
  "$method sends $name when its flag is given, and only then",
  async ({ method, name, option: { schema } }) => {
    const value = schema.enum?.at(-1) ?? { boolean: true, integer: 7, string: "absent.trec" }[schema.type ?? "string"];
    const flag = `--${kebabCase(name)}`;
    expect((await requestOf(method, value === true ? [flag] : [flag, String(value)]))[name]).toBe(value);
    expect((await requestOf(method, []))[name]).toBeUndefined();
  },
);

test("each MCP tool offers the options marked for it, as declared, and refuses the others", async () => {
  const [clientSide, serverSide] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: "test", version: "1" });
  await mcpServer({ call: vi.fn(), isRemote: false }).connect(serverSide);
  await client.connect(clientSide);
  const { tools } = await client.listTools();
  for (const { name, inputSchema } of tools) {
    const { image: _, ...offered } = inputSchema.properties;
    const marked = Object.entries(METHODS[name].params).filter(([, option]) => option.mcp);
    const declared = marked.map(([key, option]) => [key, { ...option.schema, description: describeOption(option) }]);
    expect(offered).toEqual(Object.fromEntries(declared));
    const required = Object.entries(METHODS[name].params).filter(([, option]) => option.required);
    expect(inputSchema.required).toEqual(required.map(([key]) => key));
  }
  for (const extra of [{ settleMs: 1 }, { agent: { sessionIds: [] } }]) {
    const refusal = await client.callTool({ name: "show", arguments: { session: "#1", ...extra } });
    expect(refusal).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("is unknown") }] });
  }
});

test("the published types document each option with its help", () => {
  const entry = "dist/types/api/index.d.ts";
  const program = ts.createProgram([entry], {
    lib: ["lib.es2023.d.ts"],
    types: [],
    moduleResolution: ts.ModuleResolutionKind.Bundler,
  });
  const checker = program.getTypeChecker();
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)));
  const docsOf = (typeName) => {
    const type = checker.getDeclaredTypeOfSymbol(
      checker.getAliasedSymbol(exported.find(({ name }) => name === typeName)),
    );
    const doc = (field) => ts.displayPartsToString(field.getDocumentationComment(checker));
    return Object.fromEntries(type.getProperties().map((field) => [field.name, doc(field)]));
  };
  const helpOf = (table) =>
    Object.fromEntries(Object.entries(table).map(([name, option]) => [name, describeOption(option)]));
  const { command: _command, ...launch } = LAUNCH_OPTIONS;
  const { steps: _steps, secrets: _secrets, ...send } = SEND_OPTIONS;
  expect(docsOf("LaunchOptions")).toMatchObject(helpOf(launch));
  expect(docsOf("SendOptions")).toMatchObject(helpOf(send));
  expect(docsOf("SettleOptions")).toMatchObject(helpOf(SETTLE_OPTIONS));
  expect(docsOf("WaitOptions").timeoutMs).toBe("The longest for each wait. Default 5000.");
});

test.each(["command-send", "command-wait", "command-show", "command-driver", "keeper"])("%s loads no zod", (bundle) => {
  expect(readFileSync("dist/command-mcp.cjs", "utf8").includes("$ZodType")).toBe(true);
  expect(readFileSync(`dist/${bundle}.cjs`, "utf8").includes("$ZodType")).toBe(false);
});
