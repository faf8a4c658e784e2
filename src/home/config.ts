/** Reads and changes `config.toml` under `TREC_HOME`. */

import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { ifThere } from "../files/errors.ts";
import { writeFile } from "../files/write.ts";
import { CONFIG_VERSION, type Config, parseConfig, serverOrigin } from "./config-format.ts";
import { withLock } from "./lock.ts";
import { homeFolder, homePath } from "./paths.ts";
import { type ConfigKey, setTomlString } from "./toml-edit.ts";

const NEW_FILE = `# Settings for trec. This file holds tokens: keep it private.\nversion = ${CONFIG_VERSION}\n`;

export const configPath = () => homePath("config.toml");

/** The settings, or the defaults when there is no file. Creates nothing. A file with any fault is an error. */
export function readConfig(): Config {
  return parseConfig(readSource(), configPath());
}

/** A new token for a server. Its prefix lets redaction, and other people's scanners, recognise it. */
export function newToken(): string {
  return `trec_${randomBytes(24).toString("hex")}`;
}

/** This device's token for its local server, made on first use. Processes that race get the same one. */
export function ensureDeviceToken(): string {
  const create = () => {
    const token = readConfig().deviceToken ?? newToken();
    setString(["device_token"], token);
    return token;
  };
  return readConfig().deviceToken ?? whileLocked(create);
}

/** Keeps `token` for the origin of `server`, in place of any earlier one. */
export function saveToken(server: string, token: string): void {
  const origin = serverOrigin(server);
  whileLocked(() => setString(["tokens", readConfig().tokenKeys.get(origin) ?? origin], token));
}

export function chooseDefaultServer(server: string): void {
  whileLocked(() => setString(["server"], server));
}

function whileLocked<T>(action: () => T): T {
  homeFolder();
  return withLock(configPath(), action);
}

/** The file's text, with its byte order mark if it has one, so that a write can put that back. */
function readSource(): string {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  // An unreadable file is an error and not an empty config, since it may hold redaction patterns.
  return ifThere(configPath(), () => decoder.decode(readFileSync(configPath()))) ?? "";
}

function setString(key: ConfigKey, value: string): void {
  const path = configPath();
  const source = readSource();
  parseConfig(source, path);
  const edited = setTomlString(source.trim() === "" ? NEW_FILE : source, key, value);
  if (edited === source) return;
  parseConfig(edited, path);
  writeFile(path, edited, 0o600);
}
