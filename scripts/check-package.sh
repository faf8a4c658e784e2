#!/usr/bin/env bash
# Installs trec as users do, outside the checkout, and uses each installation. The git URL installs the last commit.
set -euo pipefail

MAX_MEGABYTES=90
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Runs in a subshell with scratch folders. npm, outside it, keeps its own settings and cache.
try() (
  label=$1 trec=$2
  for name in $(compgen -e | grep -E '^(CLAUDE|ANTHROPIC|CODEX|TREC_)'); do unset "$name"; done
  HOME=$(mktemp -d "$work/home.XXXXXX")
  export HOME TREC_HOME=$HOME/trec TREC_RUNTIME_DIR=$HOME/run CLAUDE_CONFIG_DIR=$HOME/claude CODEX_HOME=$HOME/codex
  cd "$HOME"
  "$trec" capture --host kitty --record run.trec -- sh -c 'echo "漢字 👍🏽 $(tput colors)"' >/dev/null
  grep -qx '漢字 👍🏽 256' capture.txt
  test -s capture.png -a -s capture.svg
  echo 'हिन्दी سلام 𠮷' | "$trec" ansi --out scripts --format png >/dev/null
  "$trec" export run.trec --out run.cast >/dev/null
  "$trec" launch --name check -- cat >/dev/null
  "$trec" send check text:hello wait:hello
  "$trec" close check
  echo "The $label works."
)

tarball=$work/$(cd "$checkout" && npm pack --silent --pack-destination "$work")
mkdir "$work/project" && cd "$work/project"
echo '{"type": "module"}' >package.json
npm install --loglevel=error --no-audit --no-fund --ignore-scripts "$tarball"
try "tarball" "$PWD/node_modules/.bin/trec"

megabytes=$(du -sk --apparent-size node_modules | awk '{ print int($1 * 1024 / 1000000) + 1 }')
echo "It takes $megabytes MB."
test "$megabytes" -le "$MAX_MEGABYTES" || { echo "The limit is $MAX_MEGABYTES MB." >&2; exit 1; }
test -s node_modules/trec/LICENSE -a -s node_modules/trec/dist/THIRD-PARTY-LICENSES.txt

cat >use.ts <<'TS'
import { launch } from "trec";
const session = await launch(["echo", "typed"]);
const { x } = await session.waitForText("typed");
// @ts-expect-error
x.length;
await session.close();
TS
"$checkout/node_modules/.bin/tsc" --strict --module nodenext --target es2023 --lib esnext --types node \
  --typeRoots "$checkout/node_modules/@types" use.ts
node use.js
echo "The library and its types work."

test "$(tar -tzf "$(npm pack --silent ./node_modules/trec)" | sort)" = "$(tar -tzf "$tarball" | sort)"
echo "The installed package can be packed again."

npm install --loglevel=error --no-audit --no-fund --global --prefix "$work/global" "git+file://$checkout"
try "global install from a git URL" "$work/global/bin/trec"

mkdir "$work/other" && cd "$work/other"
echo '{}' >package.json
npm install --loglevel=error --no-audit --no-fund "git+file://$checkout"
try "local install from a git URL" "$PWD/node_modules/.bin/trec"
