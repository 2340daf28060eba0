// A text as the kernels read it, and how well a word fits between its neighbours there.
#pragma once
#include "runtime/words/ngrams.h"

typedef struct {
    const Ngrams *ngrams;
    Key *keys;
    int64_t *ids;
    int32_t length;
    bool is_one_word;
} Passage;

// The two tokens on either side of a span.
typedef struct {
    int64_t far, near, following, further;
} Neighbours;

typedef struct {
    double before, after;
} Lifts;

// Fills in the passage from its packed keys. Writes the positions of the tokens that may be rare
// words, and returns their number. `is_trusted` has an item for each row of the lexicon.
int read_passage(const Passage *passage, const char *keys, const bool *is_trusted,
                 int32_t *doubted);
// A text may begin and end in mid-sentence, so UNKNOWN_ID stands for all that lies beyond it.
Neighbours neighbours_of(const Passage *passage, int32_t start, int32_t end);
// Returns the lifts of the n-grams that lead into a candidate, and of those that lead out of it.
// `first` and `last` differ if the candidate is two words.
Lifts lifts_between(const Ngrams *ngrams, Neighbours neighbours, int64_t first, int64_t last);
