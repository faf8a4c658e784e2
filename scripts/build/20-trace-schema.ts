/** Writes schemas/trace.schema.json from the shapes that trec itself checks traces with. */

import { fileURLToPath } from "node:url";
import * as z from "zod/mini";
import { writeFile } from "../../src/files/write.ts";
import { DOCUMENT_SHAPE } from "../../src/trace/read-file.ts";
import { BASE_SHAPE, KIND_SHAPES } from "../../src/trace/shapes.ts";

function convert(shape: z.ZodMiniType) {
  const { $schema, ...schema } = z.toJSONSchema(shape, { target: "draft-7", io: "input" });
  return schema;
}

export default function writeTraceSchema(): void {
  const document = convert(DOCUMENT_SHAPE);
  const kinds = Object.entries(KIND_SHAPES);
  const byKind = kinds.map(([kind]) => ({
    if: { properties: { kind: { const: kind } } },
    // biome-ignore lint/suspicious/noThenProperty: a keyword of JSON Schema
    then: { $ref: `#/definitions/${kind}` },
  }));
  const schema = {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "trec trace",
    description: "A coding agent's session. Events are sorted by id. Readers allow kinds and fields not listed here.",
    ...document,
    properties: { ...document.properties, events: { type: "array", items: { $ref: "#/definitions/event" } } },
    definitions: {
      event: { ...convert(BASE_SHAPE), allOf: byKind },
      ...Object.fromEntries(kinds.map(([kind, shape]) => [kind, convert(shape)])),
    },
  };
  const path = fileURLToPath(new URL("../../schemas/trace.schema.json", import.meta.url));
  writeFile(path, `${JSON.stringify(schema, null, 2)}\n`);
}
