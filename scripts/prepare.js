/** npm runs this after `npm install` in a checkout, and before it packs one or installs from a git URL. */

import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const { npm_execpath, npm_config_global, npm_config_global_prefix, _PACOTE_NO_PREPARE_ } = process.env;
const here = realpathSync(".");

/** Its output goes to stderr, because `npm pack` prints the tarball's name on stdout. */
function npm(folder, ...args) {
  const local = ["--global=false", "--location=project", `--prefix=${folder}`];
  execFileSync(process.execPath, [npm_execpath, ...args, ...local], { stdio: ["ignore", 2, 2] });
}

/**
 * For a git URL, npm runs `npm install` in a temporary clone. Under --global that fetches no build tools. It also puts
 * a link to the clone in place of the folder being installed to, and so loses the dependencies unpacked there.
 */
function repairGlobalGitInstall() {
  const destination = join(npm_config_global_prefix, process.platform === "win32" ? "" : "lib", "node_modules", "trec");
  if (!existsSync(destination) || realpathSync(destination) !== here) return;
  unlinkSync(destination);
  mkdirSync(destination);
  for (const file of ["package.json", "package-lock.json"]) copyFileSync(file, join(destination, file));
  npm(destination, "ci", "--omit=dev", "--ignore-scripts");
}

// In a temporary clone npm runs this twice, and sets that variable the first time.
// An installed package can be packed again. It has no sources, and is built already.
if (!_PACOTE_NO_PREPARE_ && existsSync("src")) {
  if (npm_config_global === "true" && /[\\/]git-clone[^\\/]*$/.test(here)) repairGlobalGitInstall();
  if (!existsSync("node_modules/tsx")) npm(here, "ci", "--include=dev", "--ignore-scripts");
  npm(here, "run", "--silent", "build");
}
