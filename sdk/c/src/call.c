/* One call to the engine: its request, the fields of its flat reply, and its failure. */

#include "internal.h"

#include <stdarg.h>

#include "constants.h"

/* Copies text. If it does not fit, truncates it at a UTF-8 character boundary. */
static void copy_text(char *target, size_t size, const char *text) {
    size_t length = strlen(text);
    if (length >= size) {
        length = size - 1;
        while (length > 0 && (text[length] & 0xc0) == 0x80) length--;
    }
    memcpy(target, text, length);
    target[length] = '\0';
}

int trec_fail(struct trec_session *s, int failure, const char *code, const char *hint, const char *format, ...) {
    struct trec_error *error = &s->error;
    va_list values;
    va_start(values, format);
    vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
    copy_text(error->code, sizeof error->code, code);
    copy_text(error->hint, sizeof error->hint, hint);
    snprintf(error->report, sizeof error->report, "%s\n%s", error->message, error->hint);
    return failure;
}

int trec_no_memory(struct trec_session *s) {
    return trec_fail(s, TREC_CANNOT_RUN, "no_memory", "Free some, or ask for less.", "The process is out of memory.");
}

int trec_buffer_failure(struct trec_session *s, const struct trec_buffer *buffer) {
    if (buffer->fault != BUFFER_BAD_TEXT) return buffer->fault ? trec_no_memory(s) : 0;
    const char *hint = "To type other bytes, use trec_send_bytes.";
    return trec_fail(s, TREC_BAD_INPUT, "bad_text", hint, "A string is NULL, or is not UTF-8.");
}

static struct trec_buffer *begin_request(struct trec_state *state, const char *method) {
    struct trec_buffer *request = &state->request;
    request->length = 0;
    request->fault = BUFFER_SOUND;
    trec_put(request, "{\"jsonrpc\":\"2.0\",\"protocol\":" PROTOCOL ",\"id\":1");
    trec_put_string(request, "method", method);
    trec_put(request, ",\"params\":{");
    return request;
}

struct trec_buffer *trec_begin_launch(struct trec_state *state) {
    return begin_request(state, "launch");
}

struct trec_buffer *trec_begin(struct trec_session *s, const char *method) {
    if (s->state && s->state->engine < 0) {
        const char *hint = "Close the session and start another.";
        trec_fail(s, TREC_CANNOT_RUN, "engine_died", hint, "The trec engine has gone.");
        return NULL;
    }
    if (!s->state || s->state->engine == 0) {
        const char *hint = "Call trec_session_start or trec_session_start_shell first.";
        trec_fail(s, TREC_CANNOT_RUN, "no_session", hint, "The session is not running.");
        return NULL;
    }
    struct trec_buffer *request = begin_request(s->state, method);
    trec_put(request, "\"session\":\"");
    trec_put_escaped(request, s->state->session);
    trec_put(request, "\"");
    return request;
}

/* Turns `path=value` lines into `path\0value\0` pairs with unescaped values, in place. Drops any other line. */
static void split_fields(struct trec_buffer *reply) {
    char *to = reply->data, *end = reply->data + reply->length;
    for (char *line = reply->data, *line_end; line < end; line = line_end + 1) {
        line_end = memchr(line, '\n', (size_t)(end - line));
        size_t length = (size_t)(line_end - line);
        char *equals = memchr(line, '=', length);
        if (!equals || equals == line || memchr(line, '\0', length)) continue;
        *equals = *line_end = '\0';
        for (char *from = line; from <= line_end; from++) {
            bool is_escape = *from == '\\' && from > equals && from[1];
            if (is_escape) from++;
            /* The escape `\0` is dropped, because a C string cannot hold a NUL. */
            if (!is_escape || *from != '0') *to++ = is_escape && *from == 'n' ? '\n' : *from;
        }
    }
    *to = '\0';
}

const char *trec_value_of(const char *field) {
    return field + strlen(field) + 1;
}

const char *trec_next_field(const char *field) {
    return trec_value_of(trec_value_of(field));
}

const char *trec_reply(const struct trec_session *s, const char *path) {
    for (const char *field = s->state->reply.data; *field; field = trec_next_field(field)) {
        if (strcmp(field, path) == 0) return trec_value_of(field);
    }
    return "";
}

char *trec_take_reply(struct trec_session *s) {
    char *fields = s->state->reply.data;
    memset(&s->state->reply, 0, sizeof s->state->reply);
    return fields;
}

int trec_call(struct trec_session *s) {
    trec_put(&s->state->request, "}}\n");
    int result = trec_buffer_failure(s, &s->state->request);
    if (result == 0) result = trec_engine_exchange(s);
    if (result < 0) return result;
    split_fields(&s->state->reply);
    int exit_code = atoi(trec_reply(s, "error.exitCode"));
    if (exit_code == 0) return 0;
    struct trec_error *error = &s->error;
    copy_text(error->code, sizeof error->code, trec_reply(s, "error.code"));
    copy_text(error->message, sizeof error->message, trec_reply(s, "error.message"));
    copy_text(error->hint, sizeof error->hint, trec_reply(s, "error.hint"));
    copy_text(error->report, sizeof error->report, trec_reply(s, "error.report"));
    return -exit_code;
}

bool trec_failed_with(const struct trec_session *s, int result, const char *code) {
    return result < 0 && strcmp(s->error.code, code) == 0;
}
