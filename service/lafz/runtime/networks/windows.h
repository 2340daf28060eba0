// Which places of a tree of tokens each stage of a coordinator must compute, and from which.
#pragma once

#include <stdint.h>

// `parents` has the place before each of `size` places, or -1, and `words` has each one's word.
// A window has `width` cells, which end with its own place. A cell is 0 for no token, or else one
// more than a row of the stage before, or than a word for the first stage.
//
// `places` starts with the `count` whose states are wanted. It, `rows`, and each stage's part of
// `windows` have `room` rows, which is enough for `size` and for `count`.
void trace_windows(const int32_t *parents, const int32_t *words, int size, int32_t *places,
                   int count, int stages, int width, int room, int32_t *rows, int32_t *windows,
                   int32_t *sizes);
