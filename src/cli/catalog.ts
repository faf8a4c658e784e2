import { readJson } from "../files/read.ts";
import { packagePath } from "../package.ts";
import type { Declaration } from "./command.ts";

export type Catalog = Record<string, Declaration>;

const CATALOG_PATH = packagePath("dist", "catalog.json");

/** Every command's declaration by name. The build writes it, so that listing the commands loads none of them. */
export function readCatalog(): Catalog {
  return readJson(CATALOG_PATH) as Catalog;
}
