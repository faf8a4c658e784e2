/*
 * Drives a program in a terminal. Each session runs in a `trec driver` process of its own.
 * docs/reference/c.md is the manual.
 *
 * A call that fails returns a negative number, or NULL, and trec_session_error says why. Otherwise it returns 0,
 * unless its comment says more. Text is UTF-8, with "\300\200" for a NUL. Positions are cells from 0: column x,
 * then row y. A session must be used by one thread at a time.
 */

#ifndef TREC_H
#define TREC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "trec_keys.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Negated, these are the exit codes of the trec command. */
enum trec_failure { TREC_CHECK_FAILED = -1, TREC_BAD_INPUT = -2, TREC_CANNOT_RUN = -3 };

struct trec_error {
    char code[48];      /* Stable, such as "wait_timed_out". */
    char message[512];  /* What went wrong. */
    char hint[512];     /* What to try. */
    char report[16384]; /* The message, the hint and the screen, for a person to read. */
};

/* Start from `= {0}`. The fields are private. */
struct trec_session {
    struct trec_state *state;
    struct trec_error error;
    int set_up_failure;
    bool exit_on_error;
};

/* The session's last failure. It outlasts trec_session_close. Its strings are empty if there was none. */
const struct trec_error *trec_session_error(const struct trec_session *s);

/* Makes any failure close the session, print its report and exit. A mouse call fails where it would return 0. */
void trec_session_set_exit_on_error(struct trec_session *s, bool exit_on_error);

/* Options to set before the session starts. If setting one fails, starting fails too. */

/* Records the session to a .trec file. It may replace a script's recording, but not one that a person made. */
int trec_session_set_record_file(struct trec_session *s, const char *path);
/* Shows the session on stdout as it runs. */
int trec_session_set_display(struct trec_session *s, bool display);
int trec_session_set_cwd(struct trec_session *s, const char *path);
/* A NULL value removes the variable. */
int trec_session_set_env(struct trec_session *s, const char *name, const char *value);
/* The terminal to answer as, such as "kitty". */
int trec_session_set_host(struct trec_session *s, const char *profile);
int trec_session_set_theme(struct trec_session *s, const char *name_or_path);
/* Gives a shell a fixed prompt and no start-up files. */
int trec_session_set_clean(struct trec_session *s, bool clean);
/* Starts bash, zsh or fish without the hooks that tell trec_exec a command's status. */
int trec_session_set_plain_shell(struct trec_session *s, bool plain_shell);
/*
 * For steps that come from a recording. Waits look at the screen as it stands. A mouse release or move, a resize or
 * a Ctrl-D is skipped if the program has no more use for it.
 */
int trec_session_set_lenient(struct trec_session *s, bool lenient);
/*
 * Declares a variable for trec_send_secret. It must be set, the program does not inherit it, and it is typed only
 * once the program asks for it. `prompt` is a part of that prompt, and may be "".
 */
int trec_session_set_prompt(struct trec_session *s, const char *variable, const char *prompt);

/* Options that can change at any time. */

/* Lets the record file and saved snapshots replace files that trec would otherwise refuse to overwrite. */
int trec_session_set_force(struct trec_session *s, bool force);
/* The timeout of each step that waits, such as "wait:Saved". Default 5000. */
int trec_session_set_timeout(struct trec_session *s, uint32_t timeout_ms);
/* The pause after each character and key. Default 0. */
int trec_session_set_pace(struct trec_session *s, uint32_t pace_ms);
/* How long without output counts as quiet (default 250), and the longest that a snapshot waits for that (5000). */
int trec_session_set_settle(struct trec_session *s, uint32_t settle_ms, uint32_t deadline_ms);

/* Starting and ending. A size of 0 means the default, 24 rows of 80 columns. */

/* Starts $SHELL, else /bin/sh. */
int trec_session_start_shell(struct trec_session *s, uint16_t rows, uint16_t cols);
/* `command` ends with NULL. No shell reads it. */
int trec_session_start(struct trec_session *s, const char *const command[], uint16_t rows, uint16_t cols);
/*
 * Gives the program 2 s to read its input and exit, then stops it and all that it started. Returns its status:
 * 128 + N after signal N, and 0 if there was no program. The session can then be started again.
 */
int trec_session_close(struct trec_session *s);
int trec_session_close_within(struct trec_session *s, uint32_t grace_ms);
/* Waits until the program is quiet, and closes. Returns its status if it had already exited, and otherwise 0. */
int trec_session_stop(struct trec_session *s);

/* Commands, in a shell or a REPL. */

enum trec_command_state {
    TREC_COMMAND_DONE,    /* The program is at its prompt. */
    TREC_COMMAND_RUNNING, /* It is not. */
    TREC_COMMAND_ENDED    /* The program itself has exited. */
};

enum trec_waits_for {
    TREC_WAITS_FOR_UNKNOWN,
    TREC_WAITS_FOR_INPUT,
    TREC_WAITS_FOR_REST_OF_LINE,
    TREC_WAITS_FOR_FULL_SCREEN
};

#define TREC_EXIT_UNKNOWN (-1)

/* It outlasts the session. Free it with trec_output_free. After a failure it is empty. */
struct trec_output {
    const char *text; /* Without prompts and echo. Wrapped rows are joined, and a redrawn row is in its last state. */
    int exit;         /* The command's status, or the program's once it has ended, or TREC_EXIT_UNKNOWN. */
    enum trec_command_state state;
    enum trec_waits_for waits_for; /* What a command that is running waits for. */
    const char *prompt;            /* Text that was taken for a prompt although it had not been seen before, or "". */
    size_t omitted_lines;          /* Lines before `text` that are left out, past max_lines or the scrollback. */
    size_t untyped_lines;          /* The command's last lines that were not typed, since their prompt did not come. */
    char *storage;                 /* Private. */
};

/* In both, a field that is 0 or NULL has no effect. */
struct trec_exec_options {
    const char *prompt; /* A JavaScript regular expression for the end of a prompt that is not recognized without it. */
    size_t max_lines;   /* At most this many lines, the last ones. */
};

struct trec_read_options {
    bool all;         /* All that the terminal holds, with prompts and commands. */
    size_t tail;      /* Only the last lines, this many. */
    const char *grep; /* Only the lines that match this JavaScript regular expression. */
    size_t max_lines; /* As `tail`, but the lines that are left out count in omitted_lines. */
};

/*
 * Types the line and Enter, and fills in its output once the prompt is back. `output` may be NULL. A command that
 * fails, or is still running at the timeout, is not a failure: see `exit` and `state`.
 */
int trec_exec(struct trec_session *s, const char *line, struct trec_output *output, uint32_t timeout_ms);
int trec_exec_with(struct trec_session *s, const char *line, const struct trec_exec_options *options,
                   struct trec_output *output, uint32_t timeout_ms);
/* Fills in the output that no trec_exec or trec_read has returned yet. It does not wait. */
int trec_read(struct trec_session *s, struct trec_output *output);
int trec_read_with(struct trec_session *s, const struct trec_read_options *options, struct trec_output *output);
void trec_output_free(struct trec_output *output);

/* Input. */

/* Any step, such as "ctrl-click:3,4" or "wait:Saved". */
int trec_send_step(struct trec_session *s, const char *step);
/* Sends a NULL-terminated array of steps in one request. If any step is invalid, none is sent. */
int trec_send_steps(struct trec_session *s, const char *const steps[]);
int trec_send_text(struct trec_session *s, const char *text);
/* A TREC_KEY_ constant, or any key by name, such as "ctrl-alt-up". */
int trec_send_key(struct trec_session *s, const char *key);
int trec_send_bytes(struct trec_session *s, const void *bytes, size_t length);
/* Types the value that the environment variable has now. It is never recorded or shown. */
int trec_send_secret(struct trec_session *s, const char *variable);
int trec_paste(struct trec_session *s, const char *text);
int trec_resize(struct trec_session *s, uint16_t rows, uint16_t cols);
int trec_sleep_ms(struct trec_session *s, uint32_t ms);
/* Puts a marker in the recording. */
int trec_mark(struct trec_session *s, const char *name);

/* The mouse. Each returns 1 if it was sent, and 0 if the program has not turned the mouse on. */

enum trec_mouse_button { TREC_MOUSE_LEFT, TREC_MOUSE_MIDDLE, TREC_MOUSE_RIGHT };
enum trec_scroll_direction { TREC_SCROLL_UP, TREC_SCROLL_DOWN, TREC_SCROLL_LEFT, TREC_SCROLL_RIGHT };

int trec_click_at(struct trec_session *s, uint16_t x, uint16_t y, enum trec_mouse_button button);
/* Waits for the text, and clicks it. Several matches are a failure. */
int trec_click_text(struct trec_session *s, const char *text);
int trec_mouse_down(struct trec_session *s, uint16_t x, uint16_t y, enum trec_mouse_button button);
int trec_mouse_up(struct trec_session *s, uint16_t x, uint16_t y, enum trec_mouse_button button);
int trec_mouse_move(struct trec_session *s, uint16_t x, uint16_t y);
int trec_drag(struct trec_session *s, uint16_t x1, uint16_t y1, uint16_t x2, uint16_t y2,
              enum trec_mouse_button button);
int trec_mouse_scroll(struct trec_session *s, uint16_t x, uint16_t y, enum trec_scroll_direction direction, int count);

/* Waits. trec_wait_for and its short forms fail, with the screen, if the time runs out or the program ends first. */

/*
 * All that is set must hold at once. After Enter on the main screen, a match of `text` must include something that
 * was printed since, and may have scrolled off.
 */
struct trec_condition {
    const char *text; /* Text that must show, or NULL. */
    bool regex;       /* `text` is a JavaScript regular expression. */
    bool gone;        /* `text` is absent instead. */
    bool change;      /* The screen is unlike the one before the last input. */
    bool idle;        /* The program is quiet. */
    bool exit;        /* The program has ended. */
    bool visible;     /* Any `text` on the screen will do, also after Enter. */
    bool prompt;      /* A shell or REPL is back at its prompt. */
};

int trec_wait_for(struct trec_session *s, const struct trec_condition *condition, uint32_t timeout_ms);
int trec_wait_for_text(struct trec_session *s, const char *text, uint32_t timeout_ms);
int trec_wait_for_visible(struct trec_session *s, const char *text, uint32_t timeout_ms);
int trec_wait_for_regex(struct trec_session *s, const char *pattern, uint32_t timeout_ms);
int trec_wait_for_gone(struct trec_session *s, const char *text, uint32_t timeout_ms);
int trec_wait_for_change(struct trec_session *s, uint32_t timeout_ms);
int trec_wait_for_prompt(struct trec_session *s, uint32_t timeout_ms);
int trec_wait_for_idle(struct trec_session *s, uint32_t timeout_ms);
/* Returns the program's status. */
int trec_wait_for_exit(struct trec_session *s, uint32_t timeout_ms);

/*
 * These wait too, but return 1 if the condition was met and 0 if not. After 0, trec_session_error has the screen.
 * They look at the screen as it stands, as if `visible` were set.
 */
int trec_expect(struct trec_session *s, const struct trec_condition *condition, uint32_t timeout_ms);
int trec_expect_text(struct trec_session *s, const char *text, uint32_t timeout_ms);

/* The screen. */

struct trec_position {
    uint16_t x, y;
};

/* Does not wait. Returns 1 and stores the first match if the text is on the screen, else 0. x and y may be NULL. */
int trec_find_text(struct trec_session *s, const char *text, uint16_t *x, uint16_t *y);
/* Stores the first `capacity` matches, in reading order. Returns how many there are in all. */
int trec_find_all_text(struct trec_session *s, const char *text, struct trec_position *places, size_t capacity);
int trec_find_all_regex(struct trec_session *s, const char *pattern, struct trec_position *places, size_t capacity);

struct trec_color {
    uint8_t r, g, b;
};

enum trec_underline {
    TREC_UNDERLINE_NONE,
    TREC_UNDERLINE_SINGLE,
    TREC_UNDERLINE_DOUBLE,
    TREC_UNDERLINE_CURLY,
    TREC_UNDERLINE_DOTTED,
    TREC_UNDERLINE_DASHED
};

struct trec_attributes {
    bool bold, italic, faint, invisible, strikethrough, overline;
    enum trec_underline underline;
};

struct trec_cell {
    const char *text; /* " " for a blank, and "" for the second half of a wide character. */
    uint8_t width;    /* 1 or 2, and 0 for such a half. */
    struct trec_color foreground, background; /* With inverse applied. */
    struct trec_attributes attributes;
};

struct trec_screen {
    uint16_t rows, cols;
    bool cursor_visible;
    struct trec_position cursor; /* 0,0 while it is hidden. */
    struct trec_color foreground, background;
    const char *title;
    const char *text;        /* As from trec_snapshot_text. */
    struct trec_cell *cells; /* The cell at x, y is cells[y * cols + x]. */
    char *storage;           /* Private. */
};

/* The settled screen's rows, right-trimmed, without blank ones at the end. Free it with free. */
char *trec_snapshot_text(struct trec_session *s);
/* Fills in the settled screen, which outlasts the session. Free it with trec_screen_free. */
int trec_snapshot(struct trec_session *s, struct trec_screen *screen);
void trec_screen_free(struct trec_screen *screen);
/* Writes STEM.svg, .png, .json, .txt and .ansi; with one of those extensions, that file only. */
int trec_save_snapshot(struct trec_session *s, const char *stem);

#ifdef __cplusplus
}
#endif

#endif
