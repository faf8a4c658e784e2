/** The languages that `codegen` writes. To add one, write its `ScriptWriter` and list it here. */

import { c } from "./c.ts";
import { pytest } from "./pytest.ts";
import { python } from "./python.ts";
import type { ScriptWriter } from "./script.ts";
import { typescript } from "./typescript.ts";
import { vitest } from "./vitest.ts";

/** A file's extension chooses the first language that has it. */
export const GENERATORS = { c, python, vitest, typescript, pytest } satisfies Record<string, ScriptWriter>;

export type Language = keyof typeof GENERATORS;

export const LANGUAGES = Object.keys(GENERATORS) as Language[];

export function languageOf(path: string): Language {
  const hasExtension = (name: Language) => GENERATORS[name].extensions.some((end) => path.toLowerCase().endsWith(end));
  return LANGUAGES.find(hasExtension) ?? "c";
}
