// Choose the few words that are worth ranking from the hundreds with a similar phonetic key.
#pragma once

#include "jobs/spelling/candidates/phonetic.h"
#include "runtime/words/vocabulary.h"

typedef struct {
    uint64_t letters;  // a bit for each letter that the word has
    float log_count;
    int32_t length;
} Shape;

// Each array has an entry for each rank of the phonetic index, so the commonest word is first.
typedef struct {
    const WordList *lexicon;
    const PhoneticIndex *index;
    const int32_t *rows;
    const Shape *shapes;
    // `Search` in schema.py explains these two.
    float edit_cost, margin;
    int compared, kept;
} SimilarWords;

void measure_words(const char *keys, const int32_t *counts, int size, Shape *shapes);

// For each typed word, writes up to `kept` lexicon rows whose score is above its floor. The best is
// first, and ABSENT fills the rest.
void find_similar(const SimilarWords *words, const char *typed, int count, const double *floors,
                  int32_t *rows);
