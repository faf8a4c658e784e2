/* Running lines in a shell or REPL, and reading what they print. */

#include "internal.h"

/* The index of `name` in `names`, or 0 if it is not there. */
static int index_of(const char *name, const char *const names[], size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(name, names[i]) == 0) return (int)i;
    }
    return 0;
}

static size_t reply_count(const struct trec_session *s, const char *path) {
    return strtoul(trec_reply(s, path), NULL, 10);
}

/* Makes the call that has been begun. The engine's names for the states are in the order of their enums. */
static int call_for_output(struct trec_session *s, struct trec_output *output) {
    static const char *const states[] = {"done", "running", "ended"};
    static const char *const awaited[] = {"", "input", "rest-of-line", "full-screen"};
    int result = trec_call(s);
    if (result < 0 || !output) return trec_check(s, result);
    const char *status = trec_reply(s, "result.exit");
    output->text = trec_reply(s, "result.output");
    output->exit = *status ? atoi(status) : TREC_EXIT_UNKNOWN;
    output->state = (enum trec_command_state)index_of(trec_reply(s, "result.state"), states, COUNT(states));
    output->waits_for = (enum trec_waits_for)index_of(trec_reply(s, "result.waitsFor"), awaited, COUNT(awaited));
    output->prompt = trec_reply(s, "result.prompt");
    output->omitted_lines = reply_count(s, "result.omittedLines");
    output->untyped_lines = reply_count(s, "result.untypedLines");
    output->storage = trec_take_reply(s);
    return 0;
}

/* Leaves the output empty, so that it is safe to read and to free after a failure. */
static void clear(struct trec_output *output) {
    if (output) *output = (struct trec_output){.text = "", .prompt = "", .exit = TREC_EXIT_UNKNOWN};
}

int trec_exec_with(struct trec_session *s, const char *line, const struct trec_exec_options *options,
                   struct trec_output *output, uint32_t timeout_ms) {
    clear(output);
    struct trec_buffer *request = trec_begin(s, "exec");
    if (!request) return trec_check(s, TREC_CANNOT_RUN);
    trec_put_string(request, "line", line);
    trec_put_number(request, "timeoutMs", timeout_ms);
    if (options && options->prompt) trec_put_string(request, "prompt", options->prompt);
    if (options && options->max_lines) trec_put_number(request, "maxLines", options->max_lines);
    return call_for_output(s, output);
}

int trec_exec(struct trec_session *s, const char *line, struct trec_output *output, uint32_t timeout_ms) {
    return trec_exec_with(s, line, NULL, output, timeout_ms);
}

int trec_read_with(struct trec_session *s, const struct trec_read_options *options, struct trec_output *output) {
    clear(output);
    struct trec_buffer *request = trec_begin(s, "read");
    if (!request) return trec_check(s, TREC_CANNOT_RUN);
    if (options && options->all) trec_put_flag(request, "all", true);
    if (options && options->tail) trec_put_number(request, "tail", options->tail);
    if (options && options->grep) trec_put_string(request, "grep", options->grep);
    if (options && options->max_lines) trec_put_number(request, "maxLines", options->max_lines);
    return call_for_output(s, output);
}

int trec_read(struct trec_session *s, struct trec_output *output) {
    return trec_read_with(s, NULL, output);
}

void trec_output_free(struct trec_output *output) {
    free(output->storage);
    clear(output);
}
