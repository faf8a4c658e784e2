/** Reads a token from stdin. At a terminal it asks, and shows nothing of what is typed. */

import { createInterface } from "node:readline";
import { badInput } from "../base/errors.ts";
import { checkToken } from "./target.ts";

const MAX_INPUT_LENGTH = 4096;

export async function readToken(prompt: string): Promise<string> {
  const text = process.stdin.isTTY ? await ask(prompt) : await readPiped();
  if (text.trim() !== "") return checkToken(text);
  throw badInput("no_token", "No token was given on stdin.", "Pipe in the one that the server's operator gave you.");
}

async function readPiped(): Promise<string> {
  let text = "";
  for await (const piece of process.stdin.setEncoding("utf8")) {
    text += piece;
    if (text.length > MAX_INPUT_LENGTH) break;
  }
  return text;
}

function ask(prompt: string): Promise<string> {
  // readline echoes nothing when it has no output stream.
  const lines = createInterface({ input: process.stdin, terminal: true });
  process.stderr.write(prompt);
  return new Promise<string>((resolve) => lines.on("line", resolve).on("close", () => resolve(""))).finally(() => {
    lines.close();
    process.stderr.write("\n");
  });
}
