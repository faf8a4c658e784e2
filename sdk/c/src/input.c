/* Keys, text and the mouse. Each function sends a step as text, and the engine encodes it for the program. */

#include "internal.h"

#include <stdarg.h>
#include <strings.h>

#define SECRET "secret:"

/* The variable may have changed since the engine started, so its current value is sent with the step. */
static int put_secret(struct trec_session *s, struct trec_buffer *secrets, const char *variable) {
    const char *value = getenv(variable);
    trec_put_string(secrets, variable, value);
    if (value) return 0;
    /* The name is left out, since it may be the secret itself, given by mistake. */
    const char *hint = "Give the name of a variable that this process has.";
    return trec_fail(s, TREC_BAD_INPUT, "missing_secret", hint, "The environment variable of a secret is not set.");
}

/* Sends each of `values`, which end with NULL, as a step with `prefix` before it. */
static int send_all(struct trec_session *s, const char *prefix, const char *const values[]) {
    struct trec_buffer *request = trec_begin(s, "send");
    if (!request) return TREC_CANNOT_RUN;
    struct trec_buffer secrets = {0};
    int result = 0;
    trec_put(request, ",\"steps\":[");
    for (size_t i = 0; values && values[i] && result == 0; i++) {
        trec_put(request, i > 0 ? ",\"" : "\"");
        trec_put(request, prefix);
        trec_put_escaped(request, values[i]);
        trec_put(request, "\"");
        if (strcmp(prefix, SECRET) == 0) {
            result = put_secret(s, &secrets, values[i]);
        } else if (!*prefix && strncasecmp(values[i], SECRET, strlen(SECRET)) == 0) {
            result = put_secret(s, &secrets, values[i] + strlen(SECRET));
        }
    }
    if (!values) request->fault = BUFFER_BAD_TEXT;
    trec_put(request, secrets.length > 0 ? "],\"secrets\":{" : "]");
    trec_put_buffer(request, &secrets, 1);
    if (secrets.length > 0) trec_put(request, "}");
    free(secrets.data);
    trec_put_buffer(request, &s->state->timeout, 0);
    trec_put_buffer(request, &s->state->pace, 0);
    return result < 0 ? result : trec_call(s);
}

static int send_one(struct trec_session *s, const char *prefix, const char *value) {
    const char *const values[] = {value, NULL};
    return send_all(s, prefix, value ? values : NULL);
}

__attribute__((format(printf, 2, 3))) static int send_format(struct trec_session *s, const char *format, ...) {
    char step[80];
    va_list values;
    va_start(values, format);
    vsnprintf(step, sizeof step, format, values);
    va_end(values);
    return send_one(s, "", step);
}

int trec_send_step(struct trec_session *s, const char *step) {
    return trec_check(s, send_one(s, "", step));
}

int trec_send_steps(struct trec_session *s, const char *const steps[]) {
    return trec_check(s, send_all(s, "", steps));
}

int trec_send_text(struct trec_session *s, const char *text) {
    return trec_check(s, send_one(s, "text:", text));
}

int trec_send_key(struct trec_session *s, const char *key) {
    return trec_send_step(s, key);
}

int trec_send_bytes(struct trec_session *s, const void *bytes, size_t length) {
    if (length == 0) return 0;
    char *hex = calloc(length + 1, 2);
    if (!hex) return trec_check(s, trec_no_memory(s));
    for (size_t i = 0; i < length; i++) snprintf(hex + i * 2, 3, "%02x", ((const unsigned char *)bytes)[i]);
    int result = send_one(s, "bytes:", hex);
    free(hex);
    return trec_check(s, result);
}

int trec_send_secret(struct trec_session *s, const char *variable) {
    return trec_check(s, send_one(s, SECRET, variable));
}

int trec_paste(struct trec_session *s, const char *text) {
    return trec_check(s, send_one(s, "paste:", text));
}

int trec_resize(struct trec_session *s, uint16_t rows, uint16_t cols) {
    return trec_check(s, send_format(s, "resize:%dx%d", cols, rows));
}

int trec_sleep_ms(struct trec_session *s, uint32_t ms) {
    return trec_check(s, send_format(s, "sleep:%lu", (unsigned long)ms));
}

int trec_mark(struct trec_session *s, const char *name) {
    return trec_check(s, send_one(s, "mark:", name));
}

static int was_sent(struct trec_session *s, int result) {
    if (!s->exit_on_error && trec_failed_with(s, result, "mouse_off")) return 0;
    return result < 0 ? trec_check(s, result) : 1;
}

static const char *button_name(enum trec_mouse_button button) {
    static const char *const names[] = {"left", "middle", "right"};
    return (size_t)button < COUNT(names) ? names[button] : "?";
}

int trec_click_at(struct trec_session *s, uint16_t x, uint16_t y, enum trec_mouse_button button) {
    return was_sent(s, send_format(s, "click:%d,%d,%s", x, y, button_name(button)));
}

int trec_click_text(struct trec_session *s, const char *text) {
    return was_sent(s, send_one(s, "click-text:", text));
}

int trec_mouse_down(struct trec_session *s, uint16_t x, uint16_t y, enum trec_mouse_button button) {
    return was_sent(s, send_format(s, "mouse-down:%d,%d,%s", x, y, button_name(button)));
}

int trec_mouse_up(struct trec_session *s, uint16_t x, uint16_t y, enum trec_mouse_button button) {
    return was_sent(s, send_format(s, "mouse-up:%d,%d,%s", x, y, button_name(button)));
}

int trec_mouse_move(struct trec_session *s, uint16_t x, uint16_t y) {
    return was_sent(s, send_format(s, "move:%d,%d", x, y));
}

int trec_drag(struct trec_session *s, uint16_t x1, uint16_t y1, uint16_t x2, uint16_t y2,
              enum trec_mouse_button button) {
    return was_sent(s, send_format(s, "drag:%d,%d,%d,%d,%s", x1, y1, x2, y2, button_name(button)));
}

int trec_mouse_scroll(struct trec_session *s, uint16_t x, uint16_t y, enum trec_scroll_direction direction, int count) {
    static const char *const names[] = {"up", "down", "left", "right"};
    const char *name = (size_t)direction < COUNT(names) ? names[direction] : "?";
    return was_sent(s, send_format(s, "scroll:%d,%d,%s,%d", x, y, name, count));
}
