// One step of the search for the beginnings that a prefix with typos may stand for.
#pragma once

#include "runtime/words/prefixes.h"

enum { MAX_GUESSES = 32 };

typedef struct {
    uint64_t hash;
    float log_probability;
    float rank;  // with how common the likeliest word that begins so is
    // It is that guess for the prefix less its last `typed` letters, and then that arc.
    int32_t typed, stem, arc;
} Guess;

// What some typed letters may stand for, the likeliest first.
typedef struct {
    const Chunk *chunks;
    const float *log_probabilities;
    int count, typed;
} Arcs;

// Adds to the `size` guesses that are `found`, and gives their new number. Guesses are best first.
int extend_guesses(const Prefixes *prefixes, const Guess *before, int count, const Arcs *arcs,
                   float least_log_probability, Guess *found, int size);
