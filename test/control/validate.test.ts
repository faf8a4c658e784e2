import Ajv from "ajv";
import fc from "fast-check";
import { expect, test } from "vitest";
import { METHODS } from "../../src/control/host.ts";
import { callChecker, paramsSchema } from "../../src/control/method.ts";
import { findViolation } from "../../src/control/validate.ts";

const THEME = { foreground: 1, background: 2, cursor: 3, palette: [4] };
const VALUES = [
  ...["#1", "", "kitty", true, 0, 5, -1, 1.5, 1001, 2 ** 40, null],
  ...[[], ["a"], ["png"], [1], [null], {}, { a: "b" }, { a: null }, { a: 1 }],
  ...[THEME, { ...THEME, palette: [-1] }, { ...THEME, more: 1 }, { foreground: 1 }],
];
const REQUIRED = {
  session: "#1",
  command: ["sh"],
  steps: [],
  line: "a",
  text: "a",
  bytes: "YQ==",
  out: "a",
  name: "a",
};

test.each(Object.entries(METHODS))(
  "judges the parameters of %s as a full JSON Schema validator does",
  (_, { params }) => {
    const schema = paramsSchema(params);
    const isValid = new Ajv().compile(schema);
    const smallest = Object.fromEntries(schema.required.map((name) => [name, REQUIRED[name]]));
    // Ajv does not check base64, which the next test does.
    const names = [...Object.keys(params).filter((name) => name !== "bytes"), "other", "toString"];
    const withOneField = names.flatMap((name) => VALUES.map((value) => ({ ...smallest, [name]: value })));
    const agrees = (given) => expect([given, !findViolation(schema, given)]).toEqual([given, isValid(given)]);
    expect(findViolation(schema, smallest)).toBeUndefined();
    for (const given of [...VALUES, ...withOneField]) agrees(given);
    const fields = fc.dictionary(fc.constantFrom(...names), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 2 });
    fc.assert(fc.property(fields, (more) => void agrees({ ...smallest, ...more })));
  },
);

const session = "#1";

test.each([
  { method: "show", params: [], says: "params must be of type object" },
  { method: "show", params: {}, says: "session is required" },
  { method: "show", params: { session, setleMs: 1 }, says: "setleMs is unknown" },
  { method: "show", params: { session, agent: { callId: "c" } }, says: "agent.sessionIds is required" },
  { method: "send", params: { session, steps: ["a", 1] }, says: "steps.1 must be of type string" },
  { method: "input", params: { session, bytes: "not base64" }, says: "bytes must be of type base64" },
  { method: "launch", params: { command: [], cols: 1 }, says: "cols must be of type integer from 2 to 1000" },
  { method: "launch", params: { command: [], env: { A: 1 } }, says: "env.A must be of type string or of type null" },
  {
    method: "snapshot",
    params: { session, formats: ["gif"] },
    says: "formats.0 must be one of svg, png, json, txt, ansi",
  },
])("$method says that $says", ({ method, params, says }) => {
  const error = { code: "bad_params", message: `Bad parameters for ${method}: ${says}.` };
  expect(() => callChecker(METHODS)(method, params)).toThrow(expect.objectContaining(error));
});
