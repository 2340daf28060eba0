// What the corpus and the caller's text say of each shortlisted word.
#pragma once

#include "jobs/next_word/shortlist.h"

// Of a word, or of the rest. They are as if every weight of the prefix were 1.
// Bundles store the names of these fields, so they cannot be renamed.
typedef struct {
    float prior, rest, top_word, best_prior, prefix_chance, history_length, count;
    // How often the text uses the word: anywhere, after its last token, and after its last two.
    float uses, uses_after_1, uses_after_2;
    float recency;
} NextWordFeatures;

typedef struct {
    float count, total, share;
} SourceFeatures;

// Writes the reranker's features. A row is NextWordFeatures, and then SourceFeatures for each
// source.
void describe_words(const Batch *batch, float *rows);
