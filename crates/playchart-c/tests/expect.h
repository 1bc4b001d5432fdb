// Checks that go on after a failure, and a file to edit, for the tests in C and C++.
#pragma once

#include <playchart.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static int failures;

static inline void expect_at(bool holds, const char *what, int line) {
    if (!holds) {
        ++failures;
        fprintf(stderr, "line %d: %s\n    last message: %s\n", line, what, pc_message());
    }
}

#define EXPECT(...) expect_at((bool)(__VA_ARGS__), #__VA_ARGS__, __LINE__)
#define OK(call) EXPECT((call) == PC_OK)
#define FAILS(call, status, words) EXPECT((call) == (status) && strstr(pc_message(), words))

static inline void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0) abort();
}

// Waits a frame, and says whether to go on waiting. The limit is in frames, so a busy computer cannot run out of it.
static inline bool next_frame(int *frames) {
    struct timespec pause = {0, 10000000};
    nanosleep(&pause, NULL);
    return ++*frames < 1000;
}
