# `make` builds libtrec.a and libtrec.so. `make test` runs the tests under the sanitizers.

CFLAGS ?= -O2 -g
WARNINGS = -std=c11 -Wall -Wextra -Wpedantic
SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all
SOURCES = $(wildcard src/*.c)
HEADERS = $(wildcard include/*.h src/*.h)
OBJECTS = $(SOURCES:src/%.c=build/%.o)

# A program records this name and loads the library by it, so it needs no library path. Set it when you install.
SONAME ?= $(CURDIR)/libtrec.so
ifeq ($(shell uname),Darwin)
NAME_FLAG = -install_name
else
NAME_FLAG = -soname
endif

all: libtrec.a libtrec.so

libtrec.a: $(OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

libtrec.so: $(OBJECTS)
	$(CC) -shared $(LDFLAGS) -Xlinker $(NAME_FLAG) -Xlinker "$(SONAME)" -o $@ $^

# The source's absolute path tells the library where its package's engine is.
build/%.o: src/%.c $(HEADERS) build/place
	$(CC) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -fPIC -c -o $@ "$(CURDIR)/$<"

# Holds this folder's path, so that everything is rebuilt when the folder moves.
build/place: FORCE
	@mkdir -p build
	@echo "$(CURDIR) $(SONAME)" | cmp -s - $@ || echo "$(CURDIR) $(SONAME)" > $@

build/tests: test/tests.c $(SOURCES) $(HEADERS) build/place
	$(CC) $(WARNINGS) -Werror -g $(SANITIZERS) -Iinclude -o $@ $< $(SOURCES:%="$(CURDIR)/%")

test: build/tests
	build/tests

clean:
	rm -rf build libtrec.a libtrec.so demo

.PHONY: all test clean FORCE
