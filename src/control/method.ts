/** A method is one kind of JSON-RPC call. This file says how one is declared, and checks calls against declarations. */

import { badInput } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import { type OptionTable, STRING, STRINGS, type ValueSchema } from "../session/options/option.ts";
import { findViolation } from "./validate.ts";

interface Method {
  summary: string;
  params: OptionTable;
  /** The fields of the result, for the reference. */
  returns: string;
}

export type MethodTable = Record<string, Method>;

/** trec's own clients add this undocumented parameter to any call that they make for a coding agent. */
const AGENT = {
  type: "object",
  properties: { sessionIds: STRINGS, callId: STRING },
  required: ["sessionIds"],
} as const;

/** The JSON Schema of an object that holds these options and nothing else. */
export function paramsSchema(options: OptionTable) {
  const entries = Object.entries(options);
  return {
    type: "object",
    properties: Object.fromEntries(entries.map(([name, { schema }]) => [name, schema])),
    required: entries.filter(([, { required }]) => required).map(([name]) => name),
    additionalProperties: false,
  } satisfies ValueSchema;
}

/** Throws `bad_params` unless `params` fits the schema. */
export function checkParams(method: string, schema: ValueSchema, params: unknown): void {
  const violation = findViolation(schema, params);
  if (!violation) return;
  const subject = violation.path.join(".").slice(0, 200) || "params";
  const names = Object.keys(schema.properties ?? {}).filter((name) => name !== "agent");
  const hint = `It takes an object with ${names.join(", ") || "no fields"}.`;
  throw badInput("bad_params", `Bad parameters for ${method}: ${subject} ${violation.problem}.`, hint);
}

export function findMethod<T>(methods: Map<string, T>, name: string): T {
  const method = methods.get(name);
  if (method) return method;
  const names = [...methods.keys()];
  const hint = `${didYouMean(name, names)}The methods are ${names.join(", ")}.`;
  throw badInput("unknown_method", `There is no method ${JSON.stringify(name.slice(0, 64))}.`, hint);
}

/** Makes the function that throws unless a call names one of `methods` and has valid parameters for it. */
export function callChecker(methods: MethodTable): (name: string, params: unknown) => void {
  const schemas = new Map<string, ValueSchema>();
  for (const [name, { params }] of Object.entries(methods)) {
    schemas.set(name, paramsSchema({ ...params, agent: { schema: AGENT, help: "" } }));
  }
  return (name, params) => checkParams(name, findMethod(schemas, name), params);
}
