/* A session's start and end, and what a failure does to it. */

#include "internal.h"

#define CLOSE_GRACE_MS 2000

/* Stops the engine, which stops the program. */
static void release(struct trec_session *s) {
    struct trec_state *state = s->state;
    s->set_up_failure = 0;
    if (!state) return;
    trec_engine_stop(state);
    struct trec_buffer *buffers[] = {&state->options, &state->env,    &state->prompts, &state->timeout,
                                     &state->pace,    &state->settle, &state->request, &state->reply};
    for (size_t i = 0; i < COUNT(buffers); i++) free(buffers[i]->data);
    free(state);
    s->state = NULL;
}

int trec_check(struct trec_session *s, int result) {
    if (result >= 0 || !s->exit_on_error) return result;
    release(s);
    fprintf(stderr, "trec: %s\n", s->error.report);
    exit(-result);
}

const struct trec_error *trec_session_error(const struct trec_session *s) {
    return &s->error;
}

void trec_session_set_exit_on_error(struct trec_session *s, bool exit_on_error) {
    s->exit_on_error = exit_on_error;
}

int trec_prepare(struct trec_session *s, bool needs_no_program) {
    if (!s->state && !(s->state = calloc(1, sizeof *s->state))) return trec_no_memory(s);
    if (!needs_no_program || s->state->engine == 0) return 0;
    return trec_fail(s, TREC_BAD_INPUT, "usage", "Close it first, or use another.", "The session has started already.");
}

static void put_object(struct trec_buffer *request, const char *opening, const struct trec_buffer *members) {
    trec_put(request, opening);
    trec_put_buffer(request, members, 1);
    trec_put(request, "}");
}

static int launch(struct trec_session *s, const char *const command[], bool is_shell, uint16_t rows, uint16_t cols) {
    struct trec_state *state = s->state;
    struct trec_buffer *request = trec_begin_launch(state);
    trec_put(request, "\"command\":[");
    for (size_t i = 0; command && command[i]; i++) {
        trec_put(request, i > 0 ? ",\"" : "\"");
        trec_put_escaped(request, command[i]);
        trec_put(request, "\"");
    }
    trec_put(request, "]");
    trec_put_flag(request, "userShell", is_shell);
    trec_put_flag(request, "display", state->display);
    trec_put_flag(request, "force", state->force);
    if (rows > 0) trec_put_number(request, "rows", rows);
    if (cols > 0) trec_put_number(request, "cols", cols);
    trec_put_buffer(request, &state->options, 0);
    put_object(request, ",\"env\":{", &state->env);
    put_object(request, ",\"prompts\":{", &state->prompts);
    int result = trec_call(s);
    if (result == 0) snprintf(state->session, sizeof state->session, "%s", trec_reply(s, "result.session"));
    return result;
}

static int start(struct trec_session *s, const char *const command[], bool is_shell, uint16_t rows, uint16_t cols) {
    int result = s->set_up_failure ? s->set_up_failure : trec_prepare(s, true);
    if (s->state && s->state->engine != 0) return trec_check(s, result);
    if (result == 0) result = trec_engine_start(s);
    if (result == 0) result = launch(s, command, is_shell, rows, cols);
    if (result < 0) release(s);
    return trec_check(s, result);
}

int trec_session_start_shell(struct trec_session *s, uint16_t rows, uint16_t cols) {
    return start(s, NULL, true, rows, cols);
}

int trec_session_start(struct trec_session *s, const char *const command[], uint16_t rows, uint16_t cols) {
    return start(s, command, false, rows, cols);
}

int trec_session_close_within(struct trec_session *s, uint32_t grace_ms) {
    int result = 0;
    if (s->state && s->state->engine != 0) {
        struct trec_buffer *request = trec_begin(s, "close");
        if (request) trec_put_number(request, "graceMs", grace_ms);
        result = request ? trec_call(s) : TREC_CANNOT_RUN;
        if (result == 0) result = atoi(trec_reply(s, "result.exit.status"));
    }
    release(s);
    return trec_check(s, result);
}

int trec_session_close(struct trec_session *s) {
    return trec_session_close_within(s, CLOSE_GRACE_MS);
}

int trec_session_stop(struct trec_session *s) {
    int status = trec_call_settled(s, "show", NULL);
    if (status == 0) status = atoi(trec_reply(s, "result.exit.status"));
    int closed = trec_session_close_within(s, 0);
    return trec_check(s, closed < 0 ? closed : status);
}
