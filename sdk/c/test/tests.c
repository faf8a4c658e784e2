/* Runs the library against the real engine. `make test` builds it under the sanitizers. */

#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <trec.h>
#include <unistd.h>

#define PATIENCE_MS 20000
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
/* Shows each byte that it is sent. */
#define ECHO_INPUT "stty raw -echo; printf 'ready '; cat -v"

#define CHECK(condition)                                                                                              \
    do {                                                                                                              \
        if (!(condition)) {                                                                                           \
            fprintf(stderr, "%s:%d: %s\n%s\n", __FILE__, __LINE__, #condition, trec_session_error(s)->report);        \
            exit(1);                                                                                                  \
        }                                                                                                             \
    } while (0)
#define SHOWS(text) CHECK(trec_wait_for_text(s, text, PATIENCE_MS) == 0)
#define PRINTED(out, lines, status, how) CHECK(!strcmp((out).text, lines) && (out).exit == (status) && (out).state == (how))
#define FAILS(call, failure, name) CHECK((call) == (failure) && strcmp(trec_session_error(s)->code, name) == 0)

static void run(struct trec_session *s, const char *script) {
    CHECK(trec_session_start(s, WORDS("sh", "-c", script), 10, 200) == 0);
}

static void types_into_a_shell(struct trec_session *s) {
    trec_session_set_clean(s, true);
    trec_session_set_env(s, "GREETING", "say \"é\"\t\\");
    trec_session_set_env(s, "HOME", NULL);
    trec_session_set_cwd(s, "/");
    trec_session_set_record_file(s, "run.trec");
    CHECK(trec_session_start_shell(s, 12, 70) == 0);
    CHECK(trec_send_text(s, "printf '%s|' \"$GREETING\" \"$HOME\" \"$PWD\" \"$(stty size)\"") == 0);
    CHECK(trec_send_key(s, TREC_KEY_ENTER) == 0);
    SHOWS("\\||/|12 70|");
    CHECK(trec_resize(s, 20, 90) == 0 && trec_mark(s, "resized") == 0 && trec_sleep_ms(s, 1) == 0);
    CHECK(trec_send_steps(s, WORDS("text:stty size", "enter", "wait:20 90", "text:exit 7", "enter")) == 0);
    CHECK(trec_session_close_within(s, PATIENCE_MS) == 7);
    CHECK(access("run.trec", R_OK) == 0);
}

static void sends_every_kind_of_input(struct trec_session *s) {
    run(s, "printf '\\033[?2004h\\033[?1003h\\033[?1006h'; " ECHO_INPUT);
    SHOWS("ready");
    CHECK(trec_send_key(s, TREC_KEY_CTRL_A) == 0 && trec_send_key(s, "ctrl-up") == 0 && trec_paste(s, "p") == 0);
    CHECK(trec_send_bytes(s, "\0\xff", 2) == 0);
    SHOWS("^A^[[1;5A^[[200~p^[[201~^@M-^?");
    CHECK(trec_click_at(s, 3, 4, TREC_MOUSE_RIGHT) == 1 && trec_click_text(s, "ready") == 1);
    SHOWS("^[[<2;4;5M^[[<2;4;5m^[[<0;3;1M^[[<0;3;1m");
    CHECK(trec_mouse_down(s, 0, 1, TREC_MOUSE_MIDDLE) == 1 && trec_mouse_move(s, 1, 1) == 1);
    CHECK(trec_mouse_up(s, 1, 1, TREC_MOUSE_MIDDLE) == 1);
    SHOWS("^[[<1;1;2M^[[<33;2;2M^[[<1;2;2m");
    CHECK(trec_drag(s, 5, 6, 6, 7, TREC_MOUSE_LEFT) == 1 && trec_mouse_scroll(s, 1, 2, TREC_SCROLL_DOWN, 2) == 1);
    SHOWS("^[[<0;6;7M^[[<32;7;8M^[[<0;7;8m^[[<65;2;3M^[[<65;2;3M");
    CHECK(trec_session_close_within(s, 0) == 128 + SIGHUP);
}

static void reads_the_screen(struct trec_session *s) {
    run(s, "printf '\\033]2;a=b\\007\\033[1;4:3;38;2;1;2;3m漢\\033[0m a\\\\n a\\n\\033[7mb\\033[0m a'; exec cat");
    SHOWS("b a");
    uint16_t x = 9, y = 9;
    struct trec_position places[2];
    CHECK(trec_find_text(s, "none", &x, &y) == 0 && x == 9);
    CHECK(trec_find_text(s, "a", &x, &y) == 1 && x == 3 && y == 0);
    CHECK(trec_find_all_text(s, "a", places, 2) == 3 && places[1].x == 7 && places[1].y == 0);
    CHECK(trec_find_all_regex(s, "^b", places, 2) == 1 && places[0].y == 1);
    char *text = trec_snapshot_text(s);
    CHECK(text && strcmp(text, "漢 a\\n a\nb a\n") == 0);
    struct trec_screen screen;
    CHECK(trec_snapshot(s, &screen) == 0);
    CHECK(trec_save_snapshot(s, "shot.txt") == 0 && access("shot.txt", R_OK) == 0);
    FILE *notes = fopen("notes.json", "w");
    CHECK(notes && fputs("[1]", notes) >= 0 && fclose(notes) == 0);
    FAILS(trec_save_snapshot(s, "notes"), TREC_BAD_INPUT, "file_exists");
    CHECK(trec_session_set_force(s, true) == 0 && trec_save_snapshot(s, "notes") == 0 && system("rm notes.*") == 0);
    CHECK(trec_session_stop(s) == 0);

    CHECK(screen.rows == 10 && screen.cols == 200 && strcmp(screen.title, "a=b") == 0 && !strcmp(screen.text, text));
    CHECK(screen.cursor_visible && screen.cursor.x == 3 && screen.cursor.y == 1);
    const struct trec_cell *wide = screen.cells, *blank = wide + 2, *inverse = wide + screen.cols;
    CHECK(strcmp(wide->text, "漢") == 0 && wide->width == 2 && wide[1].width == 0 && *wide[1].text == '\0');
    CHECK(wide->foreground.r == 1 && wide->foreground.g == 2 && wide->foreground.b == 3);
    CHECK(wide->attributes.bold && !wide->attributes.italic && wide->attributes.underline == TREC_UNDERLINE_CURLY);
    CHECK(strcmp(blank->text, " ") == 0 && blank->background.b == 0x17 && inverse->background.b == 0xd9);
    trec_screen_free(&screen);
    free(text);
}

static void waits_in_both_forms(struct trec_session *s) {
    run(s, "stty -echo; echo one 12; read x; printf '\\033[H\\033[2Jtwo'; read x; kill -TERM $$");
    CHECK(trec_wait_for_regex(s, "one \\d+", PATIENCE_MS) == 0 && trec_wait_for_idle(s, PATIENCE_MS) == 0);
    CHECK(trec_expect_text(s, "one", 0) == 1 && trec_expect_text(s, "two", 10) == 0);
    FAILS(trec_wait_for_text(s, "two", 10), TREC_CHECK_FAILED, "wait_timed_out");
    CHECK(strcmp(trec_session_error(s)->message, "\"two\" did not appear within 10 ms.") == 0);
    CHECK(strstr(trec_session_error(s)->report, "\n│ one 12"));
    FAILS(trec_wait_for_exit(s, 10), TREC_CHECK_FAILED, "wait_timed_out");
    CHECK(trec_expect(s, &(struct trec_condition){.text = "(", .regex = true}, 10) == TREC_BAD_INPUT);
    trec_session_set_timeout(s, 10);
    CHECK(trec_click_at(s, 1, 1, TREC_MOUSE_LEFT) == 0);
    CHECK(trec_send_key(s, TREC_KEY_ENTER) == 0 && trec_wait_for_change(s, PATIENCE_MS) == 0);
    CHECK(trec_wait_for_gone(s, "one", PATIENCE_MS) == 0 && trec_send_key(s, TREC_KEY_ENTER) == 0);
    CHECK(trec_wait_for_exit(s, PATIENCE_MS) == 128 + SIGTERM && trec_expect_text(s, "three", PATIENCE_MS) == 0);
    CHECK(trec_session_close(s) == 128 + SIGTERM);
}

static void waits_for_the_answer_after_enter(struct trec_session *s) {
    run(s, "echo old; read x; echo first; seq 30; echo last; read x; echo new; exec cat");
    SHOWS("old");
    CHECK(trec_send_key(s, TREC_KEY_ENTER) == 0);
    SHOWS("last");
    SHOWS("first");
    CHECK(trec_expect_text(s, "first", 10) == 0);
    CHECK(trec_send_steps(s, WORDS("text:typed", "enter", "wait:new")) == 0);
    const char *const stale[] = {"last", "typed"};
    for (size_t i = 0; i < sizeof stale / sizeof *stale; i++) {
        FAILS(trec_wait_for_text(s, stale[i], 10), TREC_CHECK_FAILED, "wait_timed_out");
        CHECK(trec_wait_for_visible(s, stale[i], 0) == 0 && trec_expect_text(s, stale[i], 0) == 1);
    }
    CHECK(trec_wait_for(s, &(struct trec_condition){.text = "^l.st", .regex = true, .visible = true}, 0) == 0);
    CHECK(trec_expect(s, &(struct trec_condition){.text = "^l.st", .regex = true}, 0) == 1);
    CHECK(trec_session_close_within(s, 0) == 128 + SIGHUP);
}

static void runs_commands(struct trec_session *s) {
    struct trec_output first, out;
    trec_session_set_clean(s, true);
    CHECK(trec_session_start(s, WORDS("bash"), 10, 40) == 0);
    CHECK(trec_exec(s, "printf 'a=\\\\é\\nb\\n'; (exit 3)", &first, PATIENCE_MS) == 0);
    CHECK(trec_exec(s, "word=kept", NULL, PATIENCE_MS) == 0);
    CHECK(trec_exec_with(s, "seq 50; echo $word", &(struct trec_exec_options){.max_lines = 2}, &out, PATIENCE_MS) == 0);
    PRINTED(out, "50\nkept\n", 0, TREC_COMMAND_DONE);
    CHECK(out.omitted_lines == 49);
    trec_output_free(&out);

    CHECK(trec_exec(s, "echo 'open", &out, PATIENCE_MS) == 0);
    CHECK(out.state == TREC_COMMAND_RUNNING && out.waits_for == TREC_WAITS_FOR_REST_OF_LINE);
    trec_output_free(&out);
    CHECK(trec_exec(s, "'; read x; seq $x", &out, 10) == 0);
    CHECK(out.state == TREC_COMMAND_RUNNING && out.exit == TREC_EXIT_UNKNOWN);
    trec_output_free(&out);
    FAILS(trec_wait_for_prompt(s, 10), TREC_CHECK_FAILED, "wait_timed_out");
    CHECK(trec_send_steps(s, WORDS("text:12", "enter")) == 0 && trec_wait_for_prompt(s, PATIENCE_MS) == 0);
    CHECK(trec_read_with(s, &(struct trec_read_options){.grep = "^1[01]$", .tail = 1}, &out) == 0);
    PRINTED(out, "11\n", 0, TREC_COMMAND_DONE);
    trec_output_free(&out);
    CHECK(trec_read(s, &out) == 0 && *out.text == '\0');
    trec_output_free(&out);
    CHECK(trec_read_with(s, &(struct trec_read_options){.all = true}, &out) == 0 && strstr(out.text, "word=kept"));
    trec_output_free(&out);

    CHECK(trec_exec(s, "exit 4", &out, PATIENCE_MS) == 0 && out.state == TREC_COMMAND_ENDED && out.exit == 4);
    trec_output_free(&out);
    CHECK(trec_session_close(s) == 4);
    PRINTED(first, "a=\\é\nb\n", 3, TREC_COMMAND_DONE);
    trec_output_free(&first);
    FAILS(trec_exec(s, "true", &out, 0), TREC_CANNOT_RUN, "no_session");
    CHECK(*out.text == '\0');
    trec_output_free(&out);
}

static void runs_lines_at_a_given_prompt(struct trec_session *s) {
    struct trec_output out;
    run(s, "for n in ann bo cy; do printf '%s says ' $n; read x; echo got $x; done");
    CHECK(trec_exec_with(s, "one", &(struct trec_exec_options){.prompt = "says "}, &out, PATIENCE_MS) == 0);
    PRINTED(out, "got one\n", TREC_EXIT_UNKNOWN, TREC_COMMAND_DONE);
    trec_output_free(&out);
    FAILS(trec_exec_with(s, "two", &(struct trec_exec_options){.prompt = "("}, &out, 10), TREC_BAD_INPUT, "bad_regex");
    CHECK(trec_exec(s, NULL, &out, 10) == TREC_BAD_INPUT);
    CHECK(trec_session_close_within(s, 0) == 128 + SIGHUP);
}

static void takes_a_secret_at_the_call(struct trec_session *s) {
    setenv("WORD", "old", 1);
    run(s, "stty -echo; echo ready; read a; read b; echo ${#a} and ${#b}");
    SHOWS("ready");
    unsetenv("WORD");
    FAILS(trec_send_secret(s, "WORD"), TREC_BAD_INPUT, "missing_secret");
    setenv("WORD", "a-newer-one", 1);
    CHECK(trec_send_secret(s, "WORD") == 0 && trec_send_steps(s, WORDS("enter", "Secret:WORD", "enter")) == 0);
    SHOWS("11 and 11");
    CHECK(trec_session_close(s) == 0);
}

static void refuses_misuse(struct trec_session *s) {
    FAILS(trec_send_text(s, "x"), TREC_CANNOT_RUN, "no_session");
    CHECK(trec_snapshot_text(s) == NULL && trec_session_close(s) == 0);
    CHECK(trec_session_start(s, WORDS("no-such-program"), 0, 0) == TREC_CANNOT_RUN);
    CHECK(strstr(trec_session_error(s)->message, "no-such-program"));
    trec_session_set_cwd(s, "\xff");
    FAILS(trec_session_start_shell(s, 0, 0), TREC_BAD_INPUT, "bad_text");
    run(s, ECHO_INPUT);
    FAILS(trec_session_start_shell(s, 0, 0), TREC_BAD_INPUT, "usage");
    FAILS(trec_session_set_record_file(s, "late.trec"), TREC_BAD_INPUT, "usage");
    FAILS(trec_send_key(s, "entre"), TREC_BAD_INPUT, "bad_step");
    FAILS(trec_click_at(s, 0, 0, (enum trec_mouse_button)3), TREC_BAD_INPUT, "bad_step");
    const char *const bad[] = {NULL, "\x80", "\xc0\x81", "a\xc3", "\xe2\x82", "\xed\xa0\x80", "\xf4\x90\x80\x80"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) FAILS(trec_send_text(s, bad[i]), TREC_BAD_INPUT, "bad_text");
    CHECK(trec_send_text(s, "\xf4\x8f\xbf\xbf") == 0);
    SHOWS("ready M-tM-^OM-?M-?");
    CHECK(trec_session_close_within(s, 0) == 128 + SIGHUP);
}

static void survives_its_engine(struct trec_session *s) {
    run(s, "read x; kill -KILL $PPID; cat");
    trec_send_key(s, TREC_KEY_ENTER);
    FAILS(trec_wait_for_text(s, "never", 600000), TREC_CANNOT_RUN, "engine_died");
    FAILS(trec_send_text(s, "x"), TREC_CANNOT_RUN, "engine_died");
    FAILS(trec_session_close(s), TREC_CANNOT_RUN, "engine_died");

    /* More than a socket holds, so that the write itself fails. */
    char *large = calloc(1 << 22, 1);
    trec_session_set_env(s, "LARGE", memset(large, 'x', (1 << 22) - 1));
    free(large);
    setenv("TREC_BIN", "false", 1);
    FAILS(trec_session_start_shell(s, 0, 0), TREC_CANNOT_RUN, "engine_died");
    setenv("TREC_BIN", "/no/such/trec", 1);
    FAILS(trec_session_start_shell(s, 0, 0), TREC_CANNOT_RUN, "no_engine");
    unsetenv("TREC_BIN");
}

int main(void) {
    void (*const tests[])(struct trec_session *) = {
        types_into_a_shell,
        sends_every_kind_of_input,
        reads_the_screen,
        waits_in_both_forms,
        waits_for_the_answer_after_enter,
        runs_commands,
        runs_lines_at_a_given_prompt,
        takes_a_secret_at_the_call,
        refuses_misuse,
        survives_its_engine,
    };
    char folder[4096];
    snprintf(folder, sizeof folder, "%s/trec-c-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    if (!mkdtemp(folder) || chdir(folder) < 0) return 1;
    signal(SIGPIPE, SIG_DFL);
    setenv("SHELL", "/bin/sh", 1);
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) tests[i](&(struct trec_session){0});
    printf("%zu tests passed.\n", sizeof tests / sizeof *tests);
    return unlink("run.trec") || unlink("shot.txt") || rmdir(folder);
}
