// Shortlists each suspect's hypotheses, and describes how each fits the text around it.
#pragma once
#include "jobs/spelling/context/suspects.h"

typedef struct {
    float prior, as_typed, not_found, rest, two_words, nearby, unseen_nearby, tokens_nearby;
    float alone, real_word, split, network_read, typed_misspelt, confused;
} SuspectFeatures;

typedef struct {
    float odds, count, greater_count, length, pair_within, pair_before, pair_after;
    float counts_before, counts_after;
    float network_before, network_after;  // `add_fits` fills these in
} ChoiceFeatures;

typedef struct {
    SuspectFeatures suspect;
    ChoiceFeatures typed, gain;  // of the typed words, and the hypothesis's gain over those
} ContextRow;

// Opens the suspects, and writes their rows of features. Returns the number of rows.
int describe_suspects(const Context *context, Suspect *suspects, int count, Hypothesis *hypotheses,
                      float *features);
// Revises the hypotheses by the reranker's logit for each row. By kind, `calibration` has what to
// add to the log-odds of an error.
void revise_suspects(Suspect *suspects, int count, const float *features, const float *logits,
                     const double *calibration);
