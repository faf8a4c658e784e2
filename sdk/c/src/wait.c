/* Waits. The trec_wait_ functions fail on a timeout, and the trec_expect functions return 0. */

#include "internal.h"

static int call_wait(struct trec_session *s, const struct trec_condition *condition, uint32_t timeout_ms) {
    struct trec_buffer *request = trec_begin(s, "wait");
    if (!request) return TREC_CANNOT_RUN;
    if (condition->text) trec_put_string(request, "text", condition->text);
    if (condition->regex) trec_put_flag(request, "regex", true);
    if (condition->gone) trec_put_flag(request, "gone", true);
    if (condition->change) trec_put_flag(request, "change", true);
    if (condition->idle) trec_put_flag(request, "idle", true);
    if (condition->exit) trec_put_flag(request, "exit", true);
    if (condition->visible) trec_put_flag(request, "visible", true);
    if (condition->prompt) trec_put_flag(request, "prompt", true);
    trec_put_number(request, "timeoutMs", timeout_ms);
    trec_put_buffer(request, &s->state->settle, 0);
    return trec_call(s);
}

int trec_wait_for(struct trec_session *s, const struct trec_condition *condition, uint32_t timeout_ms) {
    return trec_check(s, call_wait(s, condition, timeout_ms));
}

int trec_wait_for_text(struct trec_session *s, const char *text, uint32_t timeout_ms) {
    return trec_wait_for(s, &(struct trec_condition){.text = text}, timeout_ms);
}

int trec_wait_for_visible(struct trec_session *s, const char *text, uint32_t timeout_ms) {
    return trec_wait_for(s, &(struct trec_condition){.text = text, .visible = true}, timeout_ms);
}

int trec_wait_for_regex(struct trec_session *s, const char *pattern, uint32_t timeout_ms) {
    return trec_wait_for(s, &(struct trec_condition){.text = pattern, .regex = true}, timeout_ms);
}

int trec_wait_for_gone(struct trec_session *s, const char *text, uint32_t timeout_ms) {
    return trec_wait_for(s, &(struct trec_condition){.text = text, .gone = true}, timeout_ms);
}

int trec_wait_for_change(struct trec_session *s, uint32_t timeout_ms) {
    return trec_wait_for(s, &(struct trec_condition){.change = true}, timeout_ms);
}

int trec_wait_for_prompt(struct trec_session *s, uint32_t timeout_ms) {
    return trec_wait_for(s, &(struct trec_condition){.prompt = true}, timeout_ms);
}

int trec_wait_for_idle(struct trec_session *s, uint32_t timeout_ms) {
    return trec_wait_for(s, &(struct trec_condition){.idle = true}, timeout_ms);
}

int trec_wait_for_exit(struct trec_session *s, uint32_t timeout_ms) {
    int result = trec_wait_for(s, &(struct trec_condition){.exit = true}, timeout_ms);
    return result < 0 ? result : atoi(trec_reply(s, "result.exit.status"));
}

int trec_expect(struct trec_session *s, const struct trec_condition *condition, uint32_t timeout_ms) {
    struct trec_condition on_screen = *condition;
    on_screen.visible = true;
    int result = call_wait(s, &on_screen, timeout_ms);
    if (trec_failed_with(s, result, "wait_timed_out") || trec_failed_with(s, result, "program_exited")) return 0;
    return result < 0 ? trec_check(s, result) : 1;
}

int trec_expect_text(struct trec_session *s, const char *text, uint32_t timeout_ms) {
    return trec_expect(s, &(struct trec_condition){.text = text}, timeout_ms);
}
