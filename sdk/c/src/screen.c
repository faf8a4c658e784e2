/* Reading the screen: where text is, and what each cell holds. */

#include "internal.h"

/* What follows `prefix` in `path`, or NULL. */
static const char *after(const char *path, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(path, prefix, length) == 0 ? path + length : NULL;
}

/* For `PREFIX12.x`, stores 12 and returns "x". NULL for any other path. */
static const char *item_field(const char *path, const char *prefix, size_t *index) {
    const char *digits = after(path, prefix);
    char *end = NULL;
    if (digits) *index = strtoul(digits, &end, 10);
    return end && *end == '.' ? end + 1 : NULL;
}

static bool is(const char *text, const char *other) {
    return strcmp(text, other) == 0;
}

static int find_all(struct trec_session *s, const char *text, bool regex, struct trec_position *places,
                    size_t capacity) {
    struct trec_buffer *request = trec_begin(s, "find");
    if (!request) return trec_check(s, TREC_CANNOT_RUN);
    trec_put_string(request, "text", text);
    trec_put_flag(request, "regex", regex);
    int result = trec_call(s);
    if (result < 0) return trec_check(s, result);
    for (const char *field = s->state->reply.data; *field; field = trec_next_field(field)) {
        size_t index = 0;
        const char *name = item_field(field, "result.matches.", &index);
        if (!name || index >= capacity) continue;
        if (is(name, "x")) places[index].x = (uint16_t)atoi(trec_value_of(field));
        if (is(name, "y")) places[index].y = (uint16_t)atoi(trec_value_of(field));
    }
    return atoi(trec_reply(s, "result.matches.length"));
}

int trec_find_all_text(struct trec_session *s, const char *text, struct trec_position *places, size_t capacity) {
    return find_all(s, text, false, places, capacity);
}

int trec_find_all_regex(struct trec_session *s, const char *pattern, struct trec_position *places, size_t capacity) {
    return find_all(s, pattern, true, places, capacity);
}

int trec_find_text(struct trec_session *s, const char *text, uint16_t *x, uint16_t *y) {
    struct trec_position first = {0, 0};
    int count = trec_find_all_text(s, text, &first, 1);
    if (count <= 0) return count;
    if (x) *x = first.x;
    if (y) *y = first.y;
    return 1;
}

int trec_call_settled(struct trec_session *s, const char *method, const char *out) {
    struct trec_buffer *request = trec_begin(s, method);
    if (!request) return TREC_CANNOT_RUN;
    trec_put_buffer(request, &s->state->settle, 0);
    if (out) trec_put_string(request, "out", out);
    if (out) trec_put_flag(request, "force", s->state->force);
    return trec_call(s);
}

char *trec_snapshot_text(struct trec_session *s) {
    if (trec_check(s, trec_call_settled(s, "show", NULL)) < 0) return NULL;
    char *text = strdup(trec_reply(s, "result.text"));
    if (!text) trec_check(s, trec_no_memory(s));
    return text;
}

int trec_save_snapshot(struct trec_session *s, const char *stem) {
    return trec_check(s, trec_call_settled(s, "snapshot", stem ? stem : "capture"));
}

static void read_color(struct trec_color *color, const char *channel, const char *value) {
    if (channel) *(*channel == 'r' ? &color->r : *channel == 'g' ? &color->g : &color->b) = (uint8_t)atoi(value);
}

static void read_attribute(struct trec_attributes *attributes, const char *name, const char *value) {
    static const char *const underlines[] = {"", "single", "double", "curly", "dotted", "dashed"};
    if (!name || is(value, "false")) return;
    if (is(name, "bold")) attributes->bold = true;
    if (is(name, "italic")) attributes->italic = true;
    if (is(name, "faint")) attributes->faint = true;
    if (is(name, "invisible")) attributes->invisible = true;
    if (is(name, "strikethrough")) attributes->strikethrough = true;
    if (is(name, "overline")) attributes->overline = true;
    for (size_t i = 0; is(name, "underline") && i < COUNT(underlines); i++) {
        if (is(value, underlines[i])) attributes->underline = (enum trec_underline)i;
    }
}

/* The reply leaves out blank cells. A cell's `x` and `y` come before its other fields. */
static void read_cells(struct trec_screen *screen) {
    size_t x = 0, y = 0, index;
    for (const char *field = screen->storage; *field; field = trec_next_field(field)) {
        const char *name = item_field(field, "result.frame.cells.", &index), *value = trec_value_of(field);
        if (!name) continue;
        if (is(name, "x")) x = (size_t)atoi(value);
        if (is(name, "y")) y = (size_t)atoi(value);
        if (x >= screen->cols || y >= screen->rows) continue;
        struct trec_cell *cell = &screen->cells[y * screen->cols + x];
        if (is(name, "text")) cell->text = value;
        if (is(name, "width")) cell->width = (uint8_t)atoi(value);
        read_color(&cell->foreground, after(name, "foreground."), value);
        read_color(&cell->background, after(name, "background."), value);
        read_attribute(&cell->attributes, after(name, "attributes."), value);
    }
    for (size_t i = 1; i < (size_t)screen->rows * screen->cols; i++) {
        if (screen->cells[i - 1].width != 2 || i % screen->cols == 0) continue;
        screen->cells[i] = screen->cells[i - 1];
        screen->cells[i].text = "";
        screen->cells[i].width = 0;
    }
}

static void read_head(struct trec_screen *screen, const char *fields) {
    for (const char *field = fields; *field; field = trec_next_field(field)) {
        const char *name = after(field, "result.frame."), *value = trec_value_of(field);
        if (is(field, "result.text")) screen->text = value;
        if (!name || after(name, "cells.")) continue;
        if (is(name, "title")) screen->title = value;
        if (is(name, "rows")) screen->rows = (uint16_t)atoi(value);
        if (is(name, "cols")) screen->cols = (uint16_t)atoi(value);
        if (is(name, "cursor.x")) screen->cursor.x = (uint16_t)atoi(value);
        if (is(name, "cursor.y")) screen->cursor.y = (uint16_t)atoi(value);
        if (after(name, "cursor.")) screen->cursor_visible = true;
        read_color(&screen->foreground, after(name, "foreground."), value);
        read_color(&screen->background, after(name, "background."), value);
    }
}

int trec_snapshot(struct trec_session *s, struct trec_screen *screen) {
    memset(screen, 0, sizeof *screen);
    int result = trec_call_settled(s, "snapshot", NULL);
    if (result < 0) return trec_check(s, result);
    screen->storage = trec_take_reply(s);
    read_head(screen, screen->storage);
    size_t count = (size_t)screen->rows * screen->cols;
    screen->cells = calloc(count, sizeof *screen->cells);
    if (!screen->cells) {
        trec_screen_free(screen);
        return trec_check(s, trec_no_memory(s));
    }
    struct trec_cell blank = {.text = " ", .width = 1};
    blank.foreground = screen->foreground;
    blank.background = screen->background;
    for (size_t i = 0; i < count; i++) screen->cells[i] = blank;
    read_cells(screen);
    return 0;
}

void trec_screen_free(struct trec_screen *screen) {
    free(screen->cells);
    free(screen->storage);
    memset(screen, 0, sizeof *screen);
}
