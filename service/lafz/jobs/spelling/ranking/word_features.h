// The word ranker's features for each hypothesis about a typed word.
#pragma once

#include "jobs/spelling/candidates/phonetic.h"
#include "jobs/spelling/ranking/edit_costs.h"

// A suspect's hypotheses, in the order of a ranker's rows.
enum { AS_TYPED, NOT_FOUND, FIRST_CANDIDATE };

typedef struct {
    const Vocabulary *vocabulary;
    const PhoneticEncoder *encoder;
    const EditCosts *edit_costs;
    int32_t trusted_count;
} WordDescriber;

typedef struct {
    float count, per_billion, listed, validated, length;
} LexiconFeatures;

typedef struct {
    float as_typed, not_found;
    float typed_lemma_count, typed_compound_count, typed_misspelt;
    float similarity;  // the caller fills this in
    float distance, phonetic_distance, edits, same_start, same_end;
} PairFeatures;

// A row is PairFeatures, the hypothesis's LexiconFeatures, the typed word's, and then the cost
// under each error model. `analyses` has each typed word's lemma count and compound count.
void describe_hypotheses(const WordDescriber *describer, const char *keys, const int64_t *rows,
                         const bool *are_known, const int64_t *bounds, const double *analyses,
                         int words, float *features);
