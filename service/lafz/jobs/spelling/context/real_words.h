// Suspects a common word when a word that is easily mistyped as it would fit better.
#pragma once
#include "jobs/spelling/hypotheses.h"
#include "jobs/spelling/passage.h"

// The words that typed word `i` may stand for lie from `bounds[i]` to `bounds[i + 1]`.
typedef struct {
    const WordList *typed, *rivals;
    const int64_t *bounds, *ids;
    const double *log_odds;  // out of context
    int64_t line_start;
} Confusions;

bool is_misfit(const Confusions *confusions, const Passage *passage, int32_t position);
// Returns the hypotheses about a word that is a misfit.
Hypotheses rivals_of(const Confusions *confusions, Key typed, Hypothesis *items);
