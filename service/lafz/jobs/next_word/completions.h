// The words of the lexicon that a prefix may become.
#pragma once

#include "runtime/words/vocabulary.h"

typedef struct {
    const Vocabulary *vocabulary;
    // For each lexicon row, its share of the probability that the network gives to all rare words
    // together. It is 0 for a top word.
    const float *shares;
    const int32_t *top_rows, *top_ids;  // of the top words that are in the lexicon, by row
    int32_t top_count;
} Completer;

typedef struct {
    int32_t start, stop;          // rows of the lexicon
    int32_t top_start, top_stop;  // a range of indices into `top_rows`
    double weight;                // how likely what was typed is, if one of them was meant
} Span;

// `keys` are `beginnings` beginnings of words, and then whole words. Gives the number of spans,
// at most twice `count`, which are in order. Where keys overlap, the greatest weight holds.
int find_spans(const Completer *completer, const char *keys, const double *weights, int count,
               int beginnings, Span *spans);

// 0 for a row in none of them.
double weight_of_row(const Span *spans, int count, int32_t row);
