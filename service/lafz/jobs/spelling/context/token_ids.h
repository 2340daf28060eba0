// How well a word fits between its neighbours, by the corpus's counts.
#pragma once

#include "runtime/words/ngrams.h"

typedef struct {
    const Ngrams *ngrams;
    const int64_t *ids;
    int32_t length;
} Passage;

// The two tokens on either side of a span.
typedef struct {
    int64_t far, near, following, further;
} Neighbours;

typedef struct {
    double before, after;
} Lifts;

// A text may begin and end in mid-sentence, so UNKNOWN_ID stands for all that lies beyond it.
Neighbours neighbours_of(const Passage *passage, int32_t start, int32_t end);

// Returns the lifts of the n-grams that lead into a candidate, and of those that lead out of it.
// `first` and `last` differ if the candidate is two words.
Lifts lifts_between(const Ngrams *ngrams, Neighbours neighbours, int64_t first, int64_t last);
