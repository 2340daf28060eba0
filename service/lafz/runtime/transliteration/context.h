// Let the neighbours of each word choose among its spellings.
#pragma once

#include "runtime/words/ngrams.h"

enum { MAX_SPELLINGS = 8 };

// Revises the probability of each token's spellings, by forward-backward on n-grams of at most
// `order` tokens. `sizes` has each token's number of spellings, and `keys` and `probabilities` have
// all of them, end to end. `scratch` needs MAX_SPELLINGS ** 3 + MAX_SPELLINGS ** 2 for each token.
void weigh_spellings(const Ngrams *ngrams, int order, double weight, const char *keys,
                     const int32_t *sizes, int count, double *probabilities, double *scratch);
