/** Generates a script, and builds it as its header tells a user to. */

import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Language as AnyLanguage } from "../../src/codegen/languages.ts";
import { run, TREC, trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";

type Language = Exclude<AnyLanguage, "vitest" | "pytest">;

export const ROOT = dirname(dirname(TREC));

export async function succeeds(command: string[], cwd?: string): Promise<string> {
  const { status, stdout, stderr } = await run(command, { cwd });
  if (status !== 0) throw new Error(`${command.join(" ")} exited with ${status}:\n${stdout}${stderr}`);
  return stdout;
}

/** Makes a folder a Node project that has trec installed. */
export function makeProject(folder: string): void {
  writeFileSync(join(folder, "package.json"), "{}");
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules", "trec"));
}

interface Toolchain {
  needs: string[];
  extension: string;
  /** Gives the command that runs the script, as one process. */
  build(script: string): Promise<string[]>;
}

let cLibrary: Promise<string> | undefined;

async function buildLibrary(): Promise<string> {
  const library = join(scratch(), "trec.o");
  const flags = JSON.parse((await trec(["sdk", "--cflags", "--json"])).stdout).cflags;
  await succeeds(["cc", "-r", "-o", library, ...flags]);
  return library;
}

const TOOLCHAINS: Record<Language, Toolchain> = {
  c: {
    needs: ["cc"],
    extension: ".c",
    async build(script) {
      cLibrary ??= buildLibrary();
      const strict = ["-std=c11", "-Wall", "-Wextra", "-Werror", `-I${ROOT}/sdk/c/include`];
      await succeeds(["cc", ...strict, "-o", `${script}.out`, script, await cLibrary]);
      return [`${script}.out`];
    },
  },
  python: {
    needs: ["python3"],
    extension: ".py",
    build: async (script) => ["env", `PYTHONPATH=${ROOT}/sdk/python`, "python3", "-B", "-W", "error", script],
  },
  typescript: {
    needs: [],
    extension: ".mjs",
    async build(script) {
      makeProject(dirname(script));
      return [process.execPath, script];
    },
  },
};

/** Those whose tools are here. */
export const TESTED = (Object.keys(TOOLCHAINS) as Language[]).filter((name) => !lacks(...TOOLCHAINS[name].needs));

export async function generate(language: Language, recording: string, ...flags: string[]): Promise<string> {
  const script = join(scratch(), `script${TOOLCHAINS[language].extension}`);
  await succeeds([process.execPath, TREC, "codegen", "-f", recording, "-o", script, ...flags]);
  return script;
}

export async function buildScript(language: Language, recording: string, ...flags: string[]): Promise<string[]> {
  return TOOLCHAINS[language].build(await generate(language, recording, ...flags));
}

/** Builds a copy of the script that is `stem` with the language's extension. */
export function buildCopy(language: Language, stem: string): Promise<string[]> {
  const { extension, build } = TOOLCHAINS[language];
  const script = join(scratch(), `script${extension}`);
  copyFileSync(stem + extension, script);
  return build(script);
}
