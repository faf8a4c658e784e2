/* What the library's files share. Include it first, since it defines _GNU_SOURCE. */

#ifndef TREC_INTERNAL_H
#define TREC_INTERNAL_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

#include "../include/trec.h"

#pragma GCC visibility push(hidden)

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

/* Growable text. After a failure `fault` stays set and appends do nothing, so a series of them is checked once. */
struct trec_buffer {
    char *data;
    size_t length, capacity;
    enum { BUFFER_SOUND, BUFFER_NO_MEMORY, BUFFER_BAD_TEXT } fault;
};

struct trec_state {
    pid_t engine; /* The `trec driver` process: 0 before it starts, and -1 once it has ended. */
    int requests, replies;
    bool display, force;
    char session[32];
    /* JSON members, each with a comma before it. */
    struct trec_buffer options, env, prompts, timeout, pace, settle;
    /* Once parsed, `reply` holds a `path\0value\0` pair for each field, and then an empty path. */
    struct trec_buffer request, reply;
};

/* buffer.c */
bool trec_reserve(struct trec_buffer *buffer, size_t more);
void trec_put(struct trec_buffer *buffer, const char *text);
void trec_put_number(struct trec_buffer *buffer, const char *name, unsigned long value);
void trec_put_flag(struct trec_buffer *buffer, const char *name, bool value);
/* Appends text escaped for a JSON string, without the quotes. */
void trec_put_escaped(struct trec_buffer *buffer, const char *text);
void trec_put_string(struct trec_buffer *buffer, const char *name, const char *value);
/* Appends `members`, without its first `skip` bytes (1 drops the leading comma), and copies its fault. */
void trec_put_buffer(struct trec_buffer *buffer, const struct trec_buffer *members, size_t skip);

/* engine.c */
int trec_engine_start(struct trec_session *s);
/* Sends the request and reads the reply. */
int trec_engine_exchange(struct trec_session *s);
void trec_engine_stop(struct trec_state *state);

/* call.c. These record a failure but never exit. Public functions pass the result to trec_check, which may. */
int trec_fail(struct trec_session *s, int failure, const char *code, const char *hint, const char *format, ...)
    __attribute__((format(printf, 5, 6)));
int trec_no_memory(struct trec_session *s);
int trec_buffer_failure(struct trec_session *s, const struct trec_buffer *buffer);
/* Starts a request to the running session, and returns the buffer to append parameters to. NULL after a failure. */
struct trec_buffer *trec_begin(struct trec_session *s, const char *method);
struct trec_buffer *trec_begin_launch(struct trec_state *state);
int trec_call(struct trec_session *s);
const char *trec_value_of(const char *field);
const char *trec_next_field(const char *field);
/* The last reply's value at a path, or "". */
const char *trec_reply(const struct trec_session *s, const char *path);
/* Gives the caller the last reply, to free, so that the values in it outlast later calls. */
char *trec_take_reply(struct trec_session *s);
bool trec_failed_with(const struct trec_session *s, int result, const char *code);

/* session.c */
/* Returns `result`. If it is a failure and exit_on_error is set, closes the session, prints the report and exits. */
int trec_check(struct trec_session *s, int result);
/* Allocates the session's state if need be. With `needs_no_program`, fails if the session has started. */
int trec_prepare(struct trec_session *s, bool needs_no_program);

/* screen.c. Calls a method that waits for a settled screen. `out` may be NULL. */
int trec_call_settled(struct trec_session *s, const char *method, const char *out);

#pragma GCC visibility pop

#endif
