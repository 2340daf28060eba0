// Finds which nodes of a tree of tokens each stage of the sequence model must compute.
#pragma once

#include <stdint.h>

// `parents` has each of `size` nodes' parent, or -1, and `words` has each node's word. A window has
// `width` cells, and ends with its own node. A cell is 0 for no token. Otherwise it is one more
// than a row of the stage before or, in the first stage, than a word. `indices` starts with the
// `count` nodes whose states are wanted. It, `rows`, and each stage's part of `windows` have
// `capacity` rows, which must be at least `size` and `count`.
void trace_windows(const int32_t *parents, const int32_t *words, int size, int32_t *indices,
                   int count, int stages, int width, int capacity, int32_t *rows, int32_t *windows,
                   int32_t *sizes);
