// The word ranker's features for each hypothesis about a typed word.
#pragma once

#include "jobs/spelling/candidates/finder.h"
#include "jobs/spelling/ranking/edit_costs.h"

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
    float similarity;
    float distance, phonetic_distance, edits, same_start, same_end;
} PairFeatures;

// A row of features. The cost under each error model follows it.
typedef struct {
    PairFeatures pair;
    LexiconFeatures described, typed;
} WordFeatures;

// Writes a row for each hypothesis. A cosine that is not known is taken to be `assumed`.
void describe_hypotheses(const WordDescriber *describer, const RareWords *batch, float assumed,
                         float *features);
