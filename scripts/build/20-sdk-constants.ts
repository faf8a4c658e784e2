/** Writes the constants that the C and Python SDKs share with the engine. They are committed, and CI checks them. */

import { fileURLToPath } from "node:url";
import { KEY_CONSTANTS } from "../../src/codegen/sdk-calls.ts";
import { PROTOCOL } from "../../src/control/rpc/messages.ts";
import { writeFile } from "../../src/files/write.ts";
import { RESET_MODES } from "../../src/session/display/user-terminal.ts";

const NOTICE = "Written by scripts/build/20-sdk-constants.ts. Do not edit.";

/**
 * What an SDK prints to restore the user's terminal if the driver is killed while it displays a session. It is harmless
 * on the main screen.
 */
const RESET = `\x18${RESET_MODES}\x1b[?1049l\r\n`;

/** Splits text into string literals, one a line, that are valid in both C and Python. */
function literalLines(text: string): string[] {
  const octal = (c: string) => `\\${c.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return (text.match(/.{1,60}/gs) ?? []).map((part) => `    "${part.replace(/[\x00-\x1f\\]/g, octal)}"`);
}

export function sdkConstants(): Record<string, string> {
  const keys = [...KEY_CONSTANTS];
  const files = {
    "sdk/c/include/trec_keys.h": [
      `/* Keys for trec_send_key. ${NOTICE} */\n\n#ifndef TREC_KEYS_H\n#define TREC_KEYS_H\n`,
      ...keys.map(([step, name]) => `#define TREC_KEY_${name} "${step}"`),
      "\n#endif",
    ],
    "sdk/c/src/constants.h": [
      `/* ${NOTICE} */\n\n#define PROTOCOL "${PROTOCOL}"\n`,
      ["#define RESET_TERMINAL", ...literalLines(RESET)].join(" \\\n"),
    ],
    "sdk/python/trec/_constants.py": [
      `"""${NOTICE}"""\n\nfrom enum import Enum\n\nPROTOCOL = ${PROTOCOL}\n\nRESET_TERMINAL = (`,
      ...literalLines(RESET),
      ')\n\n\nclass Key(str, Enum):\n    """Keys for `Session.send_key`."""\n',
      ...keys.map(([step, name]) => `    ${name} = "${step}"`),
    ],
  };
  return Object.fromEntries(Object.entries(files).map(([path, lines]) => [path, `${lines.join("\n")}\n`]));
}

export default function writeSdkConstants(): void {
  for (const [path, text] of Object.entries(sdkConstants())) {
    writeFile(fileURLToPath(new URL(`../../${path}`, import.meta.url)), text);
  }
}
