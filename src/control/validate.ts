/** Checks a JSON value against the subset of JSON Schema that options use. */

import type { ValueSchema } from "../session/options/option.ts";

export interface Violation {
  /** The keys that lead from the checked value to the wrong part. */
  path: string[];
  /** Completes a sentence about that part. It never quotes a value, which may be a secret. */
  problem: string;
}

/** Whether the value itself is allowed. Its items and fields are not looked at. */
function fits(schema: ValueSchema, value: unknown): boolean {
  const { type, minimum = -Infinity, maximum = Infinity } = schema;
  switch (type) {
    case "string":
      if (typeof value !== "string") return false;
      if (schema.contentEncoding) return Buffer.from(value, "base64").toString("base64") === value;
      return schema.enum?.includes(value) ?? true;
    case "integer":
    case "number":
      if (typeof value !== "number" || (type === "integer" && !Number.isInteger(value))) return false;
      return value >= minimum && value <= maximum;
    case "array":
      return Array.isArray(value);
    case "object":
      return typeof value === "object" && value !== null && !Array.isArray(value);
    case "null":
      return value === null;
    default:
      return typeof value === type;
  }
}

function describeSchema(schema: ValueSchema): string {
  if (schema.anyOf) return schema.anyOf.map(describeSchema).join(" or ");
  if (schema.enum) return `one of ${schema.enum.join(", ")}`;
  const range = schema.maximum === undefined ? "" : ` from ${schema.minimum} to ${schema.maximum}`;
  return `of type ${schema.contentEncoding ?? schema.type}${range}`;
}

/** The first way in which `value` breaks the schema, if any. A field that is undefined counts as absent. */
export function findViolation(schema: ValueSchema, value: unknown): Violation | undefined {
  const fitting = schema.anyOf ? schema.anyOf.find((each) => fits(each, value)) : fits(schema, value) && schema;
  if (!fitting) return { path: [], problem: `must be ${describeSchema(schema)}` };
  if (typeof value !== "object" || value === null) return undefined;

  const { items, properties, additionalProperties, required } = fitting;
  const fields = value as Record<string, unknown>;
  for (const key of Object.keys(fields)) {
    const field = fields[key];
    const expected = items ?? (properties && Object.hasOwn(properties, key) ? properties[key] : additionalProperties);
    if (field === undefined || expected === undefined) continue;
    const violation = expected ? findViolation(expected, field) : { path: [], problem: "is unknown" };
    if (violation) return { ...violation, path: [key, ...violation.path] };
  }
  const missing = required?.find((key) => fields[key] === undefined);
  return missing === undefined ? undefined : { path: [missing], problem: "is required" };
}
