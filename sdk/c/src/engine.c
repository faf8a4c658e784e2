/*
 * Finds, starts, calls and stops the engine, which is the session's `trec driver` process.
 * Requests go over a socket, because shutdown() ends it even if a forked child holds a copy, and a send can avoid
 * SIGPIPE. Replies come over a pipe, because a caller blocked on the socket would wake whenever the engine read it.
 */

#include "internal.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "constants.h"

extern char **environ;

#define DISPLAY_FD 3
/* The engine needs at most 4 s to stop a program. */
#define STOP_TIMEOUT_MS 10000
#define READ_SIZE 65536

/* Finds dist/trec.cjs relative to this source file. That works only if the compiler was given an absolute path. */
static bool find_packaged(char *path, size_t size) {
    int folder_length = (int)(sizeof __FILE__ - sizeof "engine.c");
    snprintf(path, size, "%.*s../../../dist/trec.cjs", folder_length, __FILE__);
    return path[0] == '/' && access(path, R_OK) == 0;
}

/* Renumbers a descriptor above those that the engine is given (0 to 3), and makes it close on exec. */
static bool move_descriptor(int *fd) {
    int moved = fcntl(*fd, F_DUPFD_CLOEXEC, DISPLAY_FD + 1);
    close(*fd);
    *fd = moved;
    return moved >= 0;
}

static void close_if_open(int fd) {
    if (fd >= 0) close(fd);
}

static int spawn(struct trec_state *state, const char *const argv[], int input, int output) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    if (state->display) posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, DISPLAY_FD);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    /* In its own process group, the engine survives a Ctrl-C that kills the caller, and then stops the program. */
#ifdef POSIX_SPAWN_SETSID
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSID);
#else
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
#endif
    pid_t pid;
    int error = posix_spawnp(&pid, argv[0], &actions, &attributes, (char *const *)argv, environ);
    if (error == 0) state->engine = pid;
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

int trec_engine_start(struct trec_session *s) {
    struct trec_state *state = s->state;
    char packaged[4096];
    const char *chosen = getenv("TREC_BIN");
    bool is_chosen = chosen && *chosen;
    bool is_packaged = !is_chosen && find_packaged(packaged, sizeof packaged);
    const char *engine = is_chosen ? chosen : is_packaged ? packaged : "trec";
    if (fcntl(STDOUT_FILENO, F_GETFD) < 0) state->display = false;
    if (state->display) fflush(stdout);
    const char *display = state->display ? "--display-fd=3" : NULL;
    const char *words[] = {"node", engine, "driver", "--flat", "--grace-ms=0", display, NULL};
    const char *const *argv = is_packaged ? words : words + 1;

    int requests[2] = {-1, -1}, replies[2] = {-1, -1};
    bool is_open = socketpair(AF_UNIX, SOCK_STREAM, 0, requests) == 0 && pipe(replies) == 0;
    for (int i = 0; i < 2; i++) is_open = is_open && move_descriptor(&requests[i]) && move_descriptor(&replies[i]);
    int error = is_open ? spawn(state, argv, requests[1], replies[1]) : errno;
    close_if_open(requests[1]);
    close_if_open(replies[1]);
    state->requests = requests[0];
    state->replies = replies[0];
    if (error == 0) return 0;
    close_if_open(requests[0]);
    close_if_open(replies[0]);
    const char *hint = "Put trec and Node.js 20.19 or later on PATH, or set TREC_BIN to the trec executable.";
    return trec_fail(s, TREC_CANNOT_RUN, "no_engine", hint, "Cannot run %s: %s.", argv[0], strerror(error));
}

/* Ends the engine's input, and waits for it to exit, killing it after a timeout. Returns its wait status. */
static int reap(struct trec_state *state) {
    char rest[4096];
    struct pollfd watched = {.fd = state->replies, .events = POLLIN};
    shutdown(state->requests, SHUT_WR);
    for (;;) {
        int ready = poll(&watched, 1, STOP_TIMEOUT_MS);
        if (ready < 0 && errno == EINTR) continue;
        if (ready <= 0) kill(state->engine, SIGKILL);
        if (ready <= 0 || read(state->replies, rest, sizeof rest) <= 0) break;
    }
    close(state->requests);
    close(state->replies);
    int status = 0;
    while (waitpid(state->engine, &status, 0) < 0 && errno == EINTR) {
    }
    state->engine = -1;
    if (WIFSIGNALED(status) && state->display && isatty(STDOUT_FILENO)) {
        fputs(RESET_TERMINAL, stdout);
        fflush(stdout);
    }
    return status;
}

void trec_engine_stop(struct trec_state *state) {
    if (state->engine > 0) reap(state);
}

static int engine_died(struct trec_session *s) {
    int status = reap(s->state);
    const char *hint = "Anything that it printed on stderr may say why. Close the session and start another.";
    const char *how = WIFSIGNALED(status) ? "was ended by signal" : "exited with code";
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    return trec_fail(s, TREC_CANNOT_RUN, "engine_died", hint, "The trec engine %s %d.", how, number);
}

int trec_engine_exchange(struct trec_session *s) {
    struct trec_state *state = s->state;
    struct trec_buffer *request = &state->request, *reply = &state->reply;
    for (size_t sent = 0; sent < request->length;) {
        ssize_t length = send(state->requests, request->data + sent, request->length - sent, MSG_NOSIGNAL);
        if (length < 0 && errno != EINTR) return engine_died(s);
        if (length > 0) sent += (size_t)length;
    }
    reply->length = 0;
    while (reply->length < 2 || memcmp(reply->data + reply->length - 2, "\n\n", 2) != 0) {
        if (!trec_reserve(reply, READ_SIZE)) {
            reap(state);
            return trec_no_memory(s);
        }
        ssize_t length = read(state->replies, reply->data + reply->length, READ_SIZE);
        if (length == 0 || (length < 0 && errno != EINTR)) return engine_died(s);
        if (length > 0) reply->length += (size_t)length;
    }
    return 0;
}
