// How two words differ, and how unlikely it is that one is typed as the other.
#pragma once

#include "runtime/words/vocabulary.h"

typedef struct {
    const WordList *rules;        // each is what was meant, a tab, and what was typed
    const double *probabilities;  // a row for each rule, a column for each error model
    int models;
} EditCosts;

// These return the lengths of the two words' common prefix and common suffix.
int common_start(const Letters *a, const Letters *b);
int common_end(const Letters *a, const Letters *b);

// Optimal string alignment: a swap of two neighbours is one edit.
int osa_distance(const Letters *a, const Letters *b);

// Writes the cost under each error model, and returns the number of edits. The edits are those of
// `find_edits`.
int cost_edits(const EditCosts *model, const Letters *meant, const Letters *typed, double *costs);

void cost_pairs(const EditCosts *model, const char *meant, const char *typed, int count,
                int64_t *edits, double *costs);
