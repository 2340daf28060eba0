// Whether words begin with a string, which is given as its rolling hash.
#pragma once

#include "kernels/hashed_ids.h"

enum { STEPS_PER_NAT = 8 };

typedef HashedIds Prefixes;  // a prefix's id is its commonness, in steps

// A string that a kernel appends to a prefix.
typedef struct {
    uint64_t factor, term;
} Chunk;

uint64_t extended(uint64_t hash, Chunk chunk);

// Returns 0 if no word has this prefix, or else 1 plus the log count of the commonest that has.
float commonness(const Prefixes *prefixes, uint64_t hash);
