/** The native calls behind a PTY. They load on first use, so other commands work on platforms without PTYs. */

import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type * as Koffi from "koffi";
import { cannotRun } from "../base/errors.ts";
import { packagePath } from "../package.ts";

/** node-pty's addon. Its JavaScript class is not used, because it loses the end of a program's output. */
interface Addon {
  fork(
    file: string,
    args: string[],
    env: string[],
    cwd: string,
    cols: number,
    rows: number,
    uid: number,
    gid: number,
    utf8: boolean,
    helperPath: string,
    onExit: (code: number, signal: number) => void,
  ): { fd: number; pid: number; pty: string };
  open(cols: number, rows: number): { master: number; slave: number; pty: string };
  resize(fd: number, cols: number, rows: number, pixelWidth: number, pixelHeight: number): void;
}

/** The line discipline's settings. A classic password prompt is `canonical` without `echo`. */
export interface LineSettings {
  echo: boolean;
  canonical: boolean;
}

/** Where `c_oflag` and `c_lflag` lie in `struct termios`, and the ICANON bit. */
const PLATFORMS: Record<string, { outputFlagsAt: number; localFlagsAt: number; canonical: number }> = {
  linux: { outputFlagsAt: 4, localFlagsAt: 12, canonical: 0x2 },
  darwin: { outputFlagsAt: 8, localFlagsAt: 24, canonical: 0x100 },
};
const OPOST = 0x1;
/** BRKINT, IXANY, IMAXBEL and IUTF8. */
const INPUT_FLAGS = 0x2 | 0x800 | 0x2000 | 0x4000;
const TCSADRAIN = 1;
const ECHO = 0x8;
const F_GETFD = 1;
const F_SETFD = 2;
const FD_CLOEXEC = 1;
const POLLIN = 1;
const LOCK_EX = 2;
const LOCK_NB = 4;

let loaded: ReturnType<typeof load> | undefined;

/** The folder of the package `name`, as resolved from the package in the folder `dependent`. */
function dependency(dependent: string, name: string): string {
  const require = createRequire(join(dependent, "package.json"));
  const folders = require.resolve.paths(name) ?? [];
  const found = folders.map((folder) => join(folder, name)).find((folder) => existsSync(folder));
  if (found) return realpathSync.native(found);
  // Under Yarn's Plug'n'Play only its resolver knows where a package lies.
  if (process.versions.pnp) return require("pnpapi").resolveToUnqualified(name, `${dependent}/`);
  throw cannotRun("no_pty", `The package ${name} is not installed.`, "Install trec again, with optional dependencies.");
}

function load() {
  const platform = PLATFORMS[process.platform];
  if (!platform) {
    const message = `Running a program in a terminal needs Linux or macOS, and this is ${process.platform}.`;
    const hint = "Use WSL, or --ssh to another machine. Commands that only read files work here.";
    throw cannotRun("no_pty", message, hint);
  }
  const require = createRequire(__filename);
  const target = `${process.platform}-${process.arch}`;
  // The addons are loaded by their paths. The packages' own loaders would add a quarter to Node's start.
  const ptyPackage = dependency(dependency(packagePath(), "@lydell/node-pty"), `@lydell/node-pty-${target}`);
  const koffiPackage = dependency(dependency(packagePath(), "koffi"), `@koromix/koffi-${target}`);
  const prebuilds = join(ptyPackage, "prebuilds", target);
  const koffi: typeof Koffi = require(join(koffiPackage, target.replace("-", "_"), "koffi.node"));
  const libc = koffi.load(null);
  const fcntl = libc.func("int fcntl(int fd, int command, ...)");
  const tcgetattr = libc.func("int tcgetattr(int fd, void *termios)");
  const tcsetattr = libc.func("int tcsetattr(int fd, int when, void *termios)");
  const read = libc.func("long read(int fd, void *into, size_t length)");
  const poll = libc.func("int poll(void *fds, unsigned long count, int timeout)");
  // struct pollfd: the descriptor, then the requested and returned events as two shorts.
  const pollfd = Int32Array.of(0, POLLIN);
  const termios = Buffer.alloc(128);
  const changeFlags = (fd: number, at: number, change: (flags: number) => number) => {
    if (tcgetattr(fd, termios) !== 0) return;
    termios.writeInt32LE(change(termios.readInt32LE(at)), at);
    tcsetattr(fd, TCSADRAIN, termios);
  };
  return {
    addon: require(join(prebuilds, "pty.node")) as Addon,
    /** The program that the addon starts children through on macOS. */
    helperPath: join(prebuilds, "spawn-helper"),
    libc,
    onReadable: (fd: number, listener: () => void) => koffi.node.poll(fd, { readable: true }, listener),
    closeOnExec: (fd: number): void => fcntl(fd, F_SETFD, "int", FD_CLOEXEC),
    /** Node marks all its own descriptors close-on-exec, so an unmarked one came from its parent. */
    isInherited: (fd: number) => fcntl(fd, F_GETFD, "int", 0) === 0,
    lineSettings(fd: number): LineSettings {
      const flags = tcgetattr(fd, termios) === 0 ? termios.readUInt32LE(platform.localFlagsAt) : 0;
      return { echo: (flags & ECHO) !== 0, canonical: (flags & platform.canonical) !== 0 };
    },
    /** Stops the terminal from changing output, as by turning a line feed into CR LF. */
    passOutputUnchanged: (fd: number) => changeFlags(fd, platform.outputFlagsAt, (flags) => flags & ~OPOST),
    /** Sets the flags that node-pty's fork sets: Backspace erases a whole character, any key ends Ctrl-S. Linux only. */
    setInputFlags: (fd: number) => changeFlags(fd, 0, (flags) => flags | INPUT_FLAGS),
    /** Reads without waiting, and returns the byte count. readSync would build a costly Error when there is nothing. */
    readNow: (fd: number, into: Buffer) => Math.max(read(fd, into, into.length), 0),
    isReadable(fd: number) {
      pollfd[0] = fd;
      return poll(pollfd, 1, 0) > 0;
    },
    /** Takes flock(2)'s exclusive lock if it is free. The kernel releases it however the holder ends. */
    tryLock: (fd: number) => libc.func("int flock(int fd, int operation)")(fd, LOCK_EX | LOCK_NB) === 0,
    foregroundGroup: libc.func("int tcgetpgrp(int fd)") as (fd: number) => number,
    sessionOf: libc.func("int getsid(int pid)") as (pid: number) => number,
  };
}

export function native() {
  loaded ??= load();
  return loaded;
}
