// Probabilities of words, from the corpus's n-gram counts.
#pragma once

#include "bundles/ngram_table.h"
#include "runtime/words/vocabulary.h"

typedef struct {
    const Vocabulary *vocabulary;
    const NgramTable *table;
    double corpus_size, back_off, unseen_count;
} Ngrams;

double corpus_count(const Ngrams *ngrams, const int64_t *ngram, int length);

// Returns the probability of the last token, given the others. UNKNOWN_ID stands for no token.
double ngram_probability(const Ngrams *ngrams, const int64_t *ngram, int length);

// Returns log(P(last token | context) / P(last token)), or 0 if the last token is UNKNOWN_ID.
double ngram_lift(const Ngrams *ngrams, const int64_t *ngram, int length);

void ngram_lifts(const Ngrams *ngrams, const int64_t *runs, int count, int length, double *found);
