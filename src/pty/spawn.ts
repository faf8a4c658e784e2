/** Starts a program as the session leader of a new terminal. */

import { constants } from "node:fs";
import { getSystemErrorName } from "node:util";
import { cannotRun } from "../base/errors.ts";
import { orUndefined } from "../base/or-undefined.ts";
import { CELL_PIXELS } from "../input/modes.ts";
import type { Size } from "../screen/frame.ts";
import { type ExitStatus, exitStatus } from "./exit-status.ts";
import { native } from "./native.ts";
import { isMainThread } from "./process-table.ts";

export interface Program extends Size {
  /** The executable that `command[0]` resolves to. */
  path: string;
  command: readonly string[];
  /** Each is `NAME=VALUE`. */
  env: string[];
  cwd: string;
  onExit(status: ExitStatus): void;
}

export interface Child {
  pid: number;
  master: number;
  slavePath: string;
}

export function setSize(master: number, { cols, rows }: Size): void {
  native().addon.resize(master, cols, rows, cols * CELL_PIXELS.width, rows * CELL_PIXELS.height);
}

/** Spawns through node-pty. That takes no size in pixels, so a resize follows, and a very quick program may redraw. */
export function fork(program: Program): Child {
  const { addon, helperPath, closeOnExec } = native();
  const { command, env, cwd, cols, rows } = program;
  const [file = "", ...args] = command;
  const onExit = (code: number, signal: number) => program.onExit(exitStatus(code, signal));
  const { pid, fd, pty } = addon.fork(file, args, env, cwd, cols, rows, -1, -1, true, helperPath, onExit);
  setSize(fd, program);
  closeOnExec(fd);
  return { pid, master: fd, slavePath: pty };
}

const SYS_PIDFD_OPEN = 434;
/** POSIX_SPAWN_SETSIGDEF, _SETSIGMASK and _SETSID: no signal stays ignored or blocked, and the session is new. */
const SPAWN_FLAGS = 0x04 | 0x08 | 0x80;
/** More than any libc's posix_spawnattr_t, posix_spawn_file_actions_t or sigset_t. */
const STRUCT_BYTES = 512;
const ENOEXEC = 8;
const WNOHANG = 1;
const EXIT_POLL_MS = 5;

/**
 * Spawns through posix_spawn(3), or returns undefined before glibc 2.29. The terminal is fully set up before the
 * program starts, and this process is not copied, so its size does not affect the cost.
 */
function loadSpawn(): typeof fork | undefined {
  const { addon, libc, closeOnExec, onReadable, setInputFlags } = native();
  const call = (name: string, parameters = "") => libc.func(`int posix_spawn${name}(void *${parameters})`);
  const addChdir = orUndefined(() => call("_file_actions_addchdir_np", ", str"));
  if (!addChdir) return undefined;
  const [init, destroy] = [call("_file_actions_init"), call("_file_actions_destroy")];
  const addOpen = call("_file_actions_addopen", ", int, str, int, uint");
  const addDup = call("_file_actions_adddup2", ", int, int");
  const spawn = call("", ", str, void *, void *, str *, str *");
  const waitpid = libc.func("int waitpid(int pid, void *status, int options)");
  const syscall = libc.func("long syscall(long number, ...)");
  const close = libc.func("int close(int fd)");
  const attributes = Buffer.alloc(STRUCT_BYTES);
  call("attr_init")(attributes);
  call("attr_setflags", ", short")(attributes, SPAWN_FLAGS);
  call("attr_setsigdefault", ", void *")(attributes, Buffer.alloc(STRUCT_BYTES, 0xff));

  return (program) => {
    const { path, command, env, cwd } = program;
    const { master, slave, pty } = addon.open(program.cols, program.rows);
    for (const fd of [master, slave]) closeOnExec(fd);
    setSize(master, program);
    setInputFlags(slave);
    const actions = Buffer.alloc(STRUCT_BYTES);
    init(actions);
    addChdir(actions, cwd);
    // The first terminal that a session leader opens becomes its controlling terminal.
    addOpen(actions, 0, pty, constants.O_RDWR, 0);
    for (const fd of [1, 2]) addDup(actions, 0, fd);
    const out = new Int32Array(1);
    const start = (file: string, words: readonly string[]): number =>
      spawn(out, file, actions, attributes, [...words, null], [...env, null]);
    let error = start(path, command);
    // Run a script with no #! line through the shell, as execvp(3) does.
    if (error === ENOEXEC) error = start("/bin/sh", ["/bin/sh", path, ...command.slice(1)]);
    destroy(actions);
    close(slave);
    if (error !== 0) {
      close(master);
      const hint = "Its arguments may be too long, or the machine out of processes or memory.";
      throw cannotRun("not_executable", `${path} could not be started (${getSystemErrorName(-error)}).`, hint);
    }
    const [pid = 0] = out;
    const reap = () => {
      if (waitpid(pid, out, WNOHANG) === 0) return;
      watch.close();
      close(pidfd);
      const [status = 0] = out;
      program.onExit(exitStatus(status >> 8, status & 0x7f));
    };
    // Linux has no pidfd before 5.3, and a worker thread that ends while koffi watches one aborts the process.
    const pidfd = isMainThread() ? syscall(SYS_PIDFD_OPEN, "int", pid, "int", 0) : -1;
    const watch = pidfd < 0 ? setInterval(reap, EXIT_POLL_MS) : onReadable(pidfd, reap);
    return { pid, master, slavePath: pty };
  };
}

let best: typeof fork | undefined;

export function spawn(program: Program): Child {
  best ??= (process.platform === "linux" && loadSpawn()) || fork;
  return best(program);
}
