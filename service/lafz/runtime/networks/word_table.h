// Products of vectors with a table of int8 word vectors.
#pragma once

#include <stdint.h>

// A word's score is its row's product with the vector, times its scale, plus its bias.
typedef struct {
    const int8_t *steps;
    const float *scales, *biases;
    const float *mask;  // added to the scores in a search for the best words
    int32_t size, width;
} WordTable;

// Writes the score of each id. `owners` says which vector each id is scored against.
void score_words(const WordTable *table, const float *vectors, const int64_t *owners,
                 const int32_t *ids, int count, float *scores);

// Writes the log probability of each id, and of each vector's `wanted` best words in order. Only
// `commonest`, which is the start of `table`, is searched. So a vector's softmax is over those
// words and the ids that it is asked for.
void read_out_words(const WordTable *table, const WordTable *commonest, const float *vectors,
                    int count, const int64_t *owners, const int32_t *ids, int asked, float *scores,
                    int wanted, float *best, int32_t *best_ids);
