// Suspect a common word where one that is easily mistyped as it would fit better.
#pragma once

#include "jobs/spelling/context/token_ids.h"

// Those that may have been meant by typed word `i` lie from `bounds[i]` to `bounds[i + 1]`.
typedef struct {
    const WordList *typed;
    const int64_t *bounds, *ids;
    const double *log_odds;  // out of context
    int64_t line_start;
} Confusions;

// `keys` are the passage's from `first` on. Gives the number of misfits, and writes their
// positions.
int find_misfits(const Confusions *confusions, const Passage *passage, const char *keys, int first,
                 int count, int32_t *misfits);
