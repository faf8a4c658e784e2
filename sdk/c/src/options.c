/* A session's options, kept as the JSON that later requests carry. */

#include "internal.h"

/* Remembers a failure so that starting fails too. The program must not run without an option that was asked for. */
static int finish(struct trec_session *s, int result) {
    if (result < 0 && (!s->state || s->state->engine == 0)) s->set_up_failure = result;
    return trec_check(s, result);
}

static int set_string(struct trec_session *s, const char *name, const char *value) {
    int result = trec_prepare(s, true);
    if (result == 0 && value) trec_put_string(&s->state->options, name, value);
    return finish(s, result);
}

static int set_flag(struct trec_session *s, const char *name, bool value) {
    int result = trec_prepare(s, true);
    if (result == 0) trec_put_flag(&s->state->options, name, value);
    return finish(s, result);
}

int trec_session_set_record_file(struct trec_session *s, const char *path) {
    return set_string(s, "record", path);
}

int trec_session_set_cwd(struct trec_session *s, const char *path) {
    return set_string(s, "cwd", path);
}

int trec_session_set_host(struct trec_session *s, const char *profile) {
    return set_string(s, "host", profile);
}

int trec_session_set_theme(struct trec_session *s, const char *name_or_path) {
    return set_string(s, "theme", name_or_path);
}

int trec_session_set_clean(struct trec_session *s, bool clean) {
    return set_flag(s, "clean", clean);
}

int trec_session_set_plain_shell(struct trec_session *s, bool plain_shell) {
    return set_flag(s, "plainShell", plain_shell);
}

int trec_session_set_lenient(struct trec_session *s, bool lenient) {
    return set_flag(s, "lenient", lenient);
}

int trec_session_set_display(struct trec_session *s, bool display) {
    int result = trec_prepare(s, true);
    if (result == 0) s->state->display = display;
    return finish(s, result);
}

int trec_session_set_env(struct trec_session *s, const char *name, const char *value) {
    int result = trec_prepare(s, true);
    if (result == 0) trec_put_string(&s->state->env, name, value);
    return finish(s, result);
}

int trec_session_set_prompt(struct trec_session *s, const char *variable, const char *prompt) {
    int result = trec_prepare(s, true);
    if (result == 0) trec_put_string(&s->state->prompts, variable, prompt);
    return finish(s, result);
}

int trec_session_set_force(struct trec_session *s, bool force) {
    int result = trec_prepare(s, false);
    if (result == 0) s->state->force = force;
    return finish(s, result);
}

static void replace(struct trec_buffer *members, const char *name, uint32_t value) {
    members->length = 0;
    trec_put_number(members, name, value);
}

int trec_session_set_timeout(struct trec_session *s, uint32_t timeout_ms) {
    int result = trec_prepare(s, false);
    if (result == 0) replace(&s->state->timeout, "timeoutMs", timeout_ms);
    return finish(s, result);
}

int trec_session_set_pace(struct trec_session *s, uint32_t pace_ms) {
    int result = trec_prepare(s, false);
    if (result == 0) replace(&s->state->pace, "paceMs", pace_ms);
    return finish(s, result);
}

int trec_session_set_settle(struct trec_session *s, uint32_t settle_ms, uint32_t deadline_ms) {
    int result = trec_prepare(s, false);
    if (result == 0) {
        replace(&s->state->settle, "settleMs", settle_ms);
        trec_put_number(&s->state->settle, "deadlineMs", deadline_ms);
    }
    return finish(s, result);
}
