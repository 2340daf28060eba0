// What the corpus and the caller's text say of each shortlisted word.
#pragma once

#include "jobs/next_word/shortlist.h"

// Of a word, or of the rest. They are as if every weight of the prefix were 1.
// Bundles store the names of these fields, so they cannot be renamed.
typedef struct {
    float prior, rest, top_word, best_prior, prefix_chance, history_length, count;
    float uses, uses_after_1, uses_after_2;  // in the text; after its last token; and its last two
    float recency;
} NextWordFeatures;

typedef struct {
    float count, total, share;
} SourceFeatures;

// A row is NextWordFeatures, and then SourceFeatures for each source. `totals` has the count of
// the followers of each source that reads no tokens.
void describe_words(const Batch *batch, const double *totals, float *rows);
