// Scores runs of keys with a sparse linear classifier. text/grams.py defines its features.
#pragma once

#include <stdint.h>

enum { WORD_BITS = 17, CHARACTER_BITS = 18, LONGEST_GRAM = 5 };

typedef struct {
    const uint8_t *rarities;
    const int8_t *weights;  // a row for each bucket
    int outputs;
} SparseWeights;

typedef struct {
    int32_t bucket, count;
} GramCount;

// `letters` has the keys, with a space before and after each. `spaces` has the index of the space
// before each key, and then that of the last space. `words` has each key's CRC-32. Each of `count`
// runs is a pair in `runs`: its first key, and the one after its last. `sums` gets a row for each.
// `table` has `capacity` entries, a power of two that is at least 8 times the letters of any run,
// and `used` has as many.
void score_runs(const SparseWeights *model, const uint32_t *letters, const int32_t *spaces,
                const uint32_t *words, const int32_t *runs, int count, GramCount *table,
                int32_t *used, int capacity, double *sums);
