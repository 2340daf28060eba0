// Choose the few words that are worth ranking from the hundreds with a similar phonetic key.
#pragma once

#include "jobs/spelling/candidates/phonetic.h"
#include "runtime/words/vocabulary.h"

typedef struct {
    uint64_t letters;  // a bit for each letter that the word has, above a byte for its length
    float log_count;
    int32_t row;  // in the lexicon
} Shape;

// `shapes` has an entry for each rank of the phonetic index, so the commonest word is first.
typedef struct {
    const WordList *lexicon;
    const PhoneticIndex *index;
    const Shape *shapes;
    // `Search` in schema.py explains these two.
    float edit_cost, margin;
    int compared, kept;
} SimilarWords;

void measure_words(const char *keys, const int32_t *rows, const int32_t *counts, int size,
                   Shape *shapes);

// Writes up to `kept` lexicon rows whose score is above `floor`, best first. Returns their number.
int find_similar(const SimilarWords *words, Key typed, double floor, int32_t *rows);
