import { readJson } from "../files/read.ts";
import { packagePath } from "../package.ts";
import type { Declaration } from "./command.ts";

export type Catalog = Record<string, Declaration>;

/** Every command's declaration by name. The build writes it, so that listing the commands loads none of them. */
export function readCatalog(): Catalog {
  return readJson(packagePath("dist", "catalog.json")) as Catalog;
}
