/* What the library's files share. Include it first, since it chooses the system's features. */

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

/* Text that grows. A failure sticks, so a run of appends is checked once. */
struct trec_buffer {
    char *data;
    size_t length, capacity;
    enum { BUFFER_SOUND, BUFFER_NO_MEMORY, BUFFER_BAD_TEXT } fault;
};

/* A reply's fields are `path\0value\0`, up to an empty path. */
struct trec_state {
    pid_t engine; /* 0 before the start, and -1 once it has gone. */
    int requests, replies;
    bool display, force;
    char session[32];
    /* JSON members, each with a comma before it. */
    struct trec_buffer options, env, prompts, timeout, pace, settle;
    struct trec_buffer request, reply;
};

/* buffer.c */
bool trec_reserve(struct trec_buffer *buffer, size_t more);
void trec_put(struct trec_buffer *buffer, const char *text);
void trec_put_number(struct trec_buffer *buffer, const char *name, unsigned long value);
void trec_put_flag(struct trec_buffer *buffer, const char *name, bool value);
/* The inside of a JSON string. */
void trec_put_escaped(struct trec_buffer *buffer, const char *text);
void trec_put_string(struct trec_buffer *buffer, const char *name, const char *value);
/* Appends `members`, less its first `skip` bytes, and passes on its fault. */
void trec_put_buffer(struct trec_buffer *buffer, const struct trec_buffer *members, size_t skip);

/* engine.c */
int trec_engine_start(struct trec_session *s);
/* Sends the request and reads the reply. */
int trec_engine_exchange(struct trec_session *s);
void trec_engine_stop(struct trec_state *state);

/* call.c. These only note a failure. A public function passes its result through trec_check. */
int trec_fail(struct trec_session *s, int failure, const char *code, const char *hint, const char *format, ...)
    __attribute__((format(printf, 5, 6)));
int trec_no_memory(struct trec_session *s);
int trec_buffer_failure(struct trec_session *s, const struct trec_buffer *buffer);
/* Starts a request to the running session, and returns where its further members go. NULL after a failure. */
struct trec_buffer *trec_begin(struct trec_session *s, const char *method);
struct trec_buffer *trec_begin_launch(struct trec_state *state);
int trec_call(struct trec_session *s);
const char *trec_value_of(const char *field);
const char *trec_next_field(const char *field);
/* The last reply's value at a path, or "". */
const char *trec_reply(const struct trec_session *s, const char *path);
bool trec_failed_with(const struct trec_session *s, int result, const char *code);

/* session.c */
int trec_check(struct trec_session *s, int result);
/* Makes sure that the session has a state. */
int trec_prepare(struct trec_session *s, bool needs_no_program);

/* screen.c. Calls a method that waits for a settled screen. `out` may be NULL. */
int trec_call_settled(struct trec_session *s, const char *method, const char *out);

#pragma GCC visibility pop

#endif
