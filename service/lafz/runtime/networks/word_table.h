// Products of vectors with a table of int8 word vectors.
#pragma once

#include <stdint.h>

// A word's score is its row's product with the vector, times its scale, plus its bias.
typedef struct {
    const int8_t *steps;
    const float *scales, *biases;
    const float *mask;  // added to the scores, where the best are sought
    int32_t size, width;
} WordTable;

// The score of each id, for the vector that its owner names.
void score_words(const WordTable *table, const float *vectors, const int64_t *owners,
                 const int32_t *ids, int count, float *scores);

// For each of `count` vectors: its `wanted` best words in order, and, unless `log_sums` is null,
// the log of the sum of the exponentials of all scores.
void search_words(const WordTable *table, const float *vectors, int count, int wanted, float *best,
                  int32_t *best_ids, float *log_sums);
