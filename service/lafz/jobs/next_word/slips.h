// One step of the search for the beginnings that a prefix with typos may stand for.
#pragma once

#include "runtime/words/prefixes.h"

enum { MAX_GUESSES = 32 };

typedef struct {
    uint64_t hash;
    float log_probability;
    float rank;  // the log probability, plus the commonness of the best word with this prefix
    // This guess extends guess number `stem`, of the prefix without its last `typed` letters, by
    // arc number `arc`.
    int32_t typed, stem, arc;
} Guess;

// What some typed letters may stand for, the likeliest first.
typedef struct {
    const Chunk *chunks;
    const float *log_probabilities;
    int count, typed;
} Arcs;

// Adds guesses to the `size` that are already in `found`, best first, and returns their new number.
int extend_guesses(const Prefixes *prefixes, const Guess *before, int count, const Arcs *arcs,
                   float least_log_probability, Guess *found, int size);
