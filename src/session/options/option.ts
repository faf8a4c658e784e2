/**
 * An option is one named parameter of a session's call, declared once as plain data. Its TypeScript type, its
 * validation, its command-line flag, its MCP parameter and its documentation all derive from that declaration.
 */

import { MAX_DELAY_MS } from "../../base/ranges.ts";

/** The subset of JSON Schema that options use. */
export interface ValueSchema {
  type?: "boolean" | "string" | "integer" | "number" | "array" | "object" | "null";
  enum?: readonly string[];
  contentEncoding?: "base64";
  minimum?: number;
  maximum?: number;
  items?: ValueSchema;
  properties?: Record<string, ValueSchema>;
  required?: readonly string[];
  additionalProperties?: ValueSchema | false;
  anyOf?: readonly ValueSchema[];
}

export interface Option {
  schema: ValueSchema;
  /** Has no final full stop. Names other options in backticks, which the command line's help turns into flags. */
  help: string;
  required?: true;
  /** What the session uses when the option is left out. */
  default?: number | string;
  /** The MCP tool offers the option. Most do not, because a model reads the list of tools in every conversation. */
  mcp?: true;
  /** Details of the option's flag (see cli/command.ts), or false if the command declares its own flag or has none. */
  flag?: false | { value?: string; path?: "input" | "output"; remote?: true };
}

export type OptionTable = Record<string, Option>;

export const BOOLEAN = { type: "boolean" } as const;
export const STRING = { type: "string" } as const;
export const STRINGS = { type: "array", items: STRING } as const;
export const STRING_MAP = { type: "object", additionalProperties: STRING } as const;
export const MILLISECONDS = { type: "integer", minimum: 0, maximum: MAX_DELAY_MS } as const;

type ValueOf<Schema> = Schema extends { enum: readonly (infer Choice)[] }
  ? Choice
  : Schema extends { anyOf: readonly (infer Each)[] }
    ? ValueOf<Each>
    : Schema extends { items: infer Item }
      ? readonly ValueOf<Item>[]
      : Schema extends { properties: infer Fields }
        ? ObjectOf<Fields, Schema extends { required: readonly (infer Name)[] } ? Name : never>
        : Schema extends { additionalProperties: infer Value }
          ? Record<string, ValueOf<Value>>
          : Scalars[Schema[keyof Schema & "type"] & keyof Scalars];

type ObjectOf<Fields, Required> = { [Name in keyof Fields & Required]: ValueOf<Fields[Name]> } & {
  [Name in Exclude<keyof Fields, Required>]?: ValueOf<Fields[Name]>;
};

type Scalars = { boolean: boolean; string: string; integer: number; number: number; null: null };

type RequiredNames<T> = { [Name in keyof T]: T[Name] extends { required: true } ? Name : never }[keyof T];

/** The type of an object that gives values for a table's options. */
export type OptionValues<T extends OptionTable> = { [Name in RequiredNames<T>]: ValueOf<T[Name]["schema"]> } & {
  [Name in Exclude<keyof T, RequiredNames<T>>]?: ValueOf<T[Name]["schema"]>;
};

/** An option's help as full sentences, with its default. */
export function describeOption(option: Option): string {
  return option.default === undefined ? `${option.help}.` : `${option.help}. Default ${option.default}.`;
}
