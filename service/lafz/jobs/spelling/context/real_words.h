// Suspect a common word when a word that is easily mistyped as it would fit better.
#pragma once

#include "jobs/spelling/context/token_ids.h"

// The words that typed word `i` may stand for lie from `bounds[i]` to `bounds[i + 1]`.
typedef struct {
    const WordList *typed;
    const int64_t *bounds, *ids;
    const double *log_odds;  // out of context
    int64_t line_start;
} Confusions;

// Writes the positions of the words that do not fit, and returns their number. `keys` are the
// passage's words from index `first` on.
int find_misfits(const Confusions *confusions, const Passage *passage, const char *keys, int first,
                 int count, int32_t *misfits);
