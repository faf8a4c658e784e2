/** The languages that `codegen` writes. To add one, write its `ScriptWriter` and list it here. */

import { c } from "./c.ts";
import { pytest } from "./pytest.ts";
import { python } from "./python.ts";
import type { ScriptWriter } from "./script.ts";
import { typescript } from "./typescript.ts";
import { vitest } from "./vitest.ts";

export const GENERATORS = { c, python, vitest, typescript, pytest } satisfies Record<string, ScriptWriter>;

export type Language = keyof typeof GENERATORS;

export const LANGUAGES = Object.keys(GENERATORS) as Language[];

/** The first language with the file's extension, else C. */
export function languageOf(path: string): Language {
  const claims = (language: Language) =>
    GENERATORS[language].extensions.some((end) => path.toLowerCase().endsWith(end));
  return LANGUAGES.find(claims) ?? "c";
}
