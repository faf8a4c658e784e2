/** kitty's graphics protocol (`APC G`): joins chunks, carries out commands and replies. */

import { type KittyCommand, type KittyError, loadImage, parseCommand } from "./kitty-command.ts";
import type { KittyImages } from "./kitty-images.ts";
import type { ImageHost } from "./store.ts";
import { collectString, splitHead, Transfer } from "./transfer.ts";

/** The image's id (newly assigned if the program gave an image number), and the error if the command failed. */
type KittyResult = [id: number, error?: KittyError];

function execute(command: KittyCommand, transfer: Transfer, images: KittyImages): KittyResult {
  const { a, i, I } = command;
  if (i && I) return [i, "EINVAL:an id and a number were both given"];
  if (a === "p") {
    const entry = images.find(command);
    return entry ? [entry.id, images.place(entry, command)] : [i, "ENOENT:no such image"];
  }
  if (a === "f" || a === "a" || a === "c") return [i, "ENOTSUP:animation is not supported"];
  if (a !== "t" && a !== "T" && a !== "q") return [i, "EINVAL:unknown action"];
  const image = loadImage(command, transfer);
  if (typeof image === "string") return [i, image];
  if (a === "q") return [i];
  const entry = images.add(command, image);
  return [entry.id, a === "T" ? images.place(entry, command) : undefined];
}

function replyTo({ i, I, p, q }: KittyCommand, [id, error]: KittyResult): string | undefined {
  if ((!i && !I) || q > (error ? 1 : 0)) return undefined;
  const keys = Object.entries({ i: id, I, p }).flatMap(([key, value]) => (value ? `${key}=${value}` : []));
  return `\x1b_G${keys.join(",")};${error ?? "OK"}\x1b\\`;
}

export function acceptKitty({ emulator, reply }: ImageHost, images: KittyImages): void {
  let upload: { command: KittyCommand; transfer: Transfer } | undefined;
  const take = ({ bytes, isCut }: Transfer) => {
    const [control, payload] = splitHead(bytes, ";");
    const chunk = parseCommand(control);
    if (!chunk || chunk.a === "d") {
      upload = undefined;
      if (chunk) images.delete(chunk);
      return true;
    }
    // Some programs repeat their keys in each chunk. Different values mean that the last upload was abandoned.
    const differs = (key: "i" | "I" | "s" | "v") => chunk[key] !== 0 && chunk[key] !== upload?.command[key];
    if (!upload || chunk.a === "p" || (["i", "I", "s", "v"] as const).some(differs)) {
      upload = { command: chunk, transfer: new Transfer() };
    }
    const { command, transfer } = upload;
    transfer.add(payload);
    transfer.isCut ||= isCut;
    command.q = chunk.q || command.q;
    if (chunk.m === 1 && command.t === "d" && command.a !== "p") return true;
    upload = undefined;
    const text = replyTo(command, execute(command, transfer, images));
    if (text) reply(text);
    return true;
  };
  emulator.onApc({ final: "G" }, collectString(take));
  emulator.onReset(() => {
    upload = undefined;
  });
}
