// The words of the lexicon that a prefix may become.
#pragma once

#include "runtime/words/vocabulary.h"

typedef struct {
    const Vocabulary *vocabulary;
    // For each lexicon row, its share of the probability that the network gives to all rare words
    // together. It is 0 for a top word.
    const float *shares;
    // The rows and ids of the top words that are in the lexicon, sorted by row.
    const int32_t *top_rows, *top_ids;
    int32_t top_count;
} Completer;

typedef struct {
    int32_t start, stop;          // rows of the lexicon
    int32_t top_start, top_stop;  // a range of indices into `top_rows`
    double weight;  // the probability of what was typed, if one of these words was meant
} Span;

// Finds the lexicon rows that the keys match. The first `beginnings` keys are prefixes, and the
// rest are whole words. Returns the number of spans, which is at most twice `count`. The spans are
// sorted. Where keys overlap, the greatest weight is used.
int find_spans(const Completer *completer, const char *keys, const double *weights, int count,
               int beginnings, Span *spans);

// Returns the weight of the span that holds the row, or 0 if none does.
double weight_of_row(const Span *spans, int count, int32_t row);
