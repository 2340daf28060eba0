// Shortlist each suspect's hypotheses, and describe how each fits the text around it.
#pragma once

#include "jobs/spelling/context/token_ids.h"
#include "jobs/spelling/ranking/word_features.h"

// A suspect's rows are AS_TYPED, NOT_FOUND, its best candidates, and one for all other candidates.
// That last row is a copy of NOT_FOUND's, whose prior includes the unlisted candidates.
enum { CANDIDATES_LISTED = 5, MAX_ROWS = FIRST_CANDIDATE + CANDIDATES_LISTED + 1 };

typedef struct {
    int32_t start, end, hypotheses;
    bool is_alone, is_real_word, is_misspelt;
} SuspectSpan;

typedef struct {
    int32_t hypothesis;  // an index among its suspect's hypotheses
    bool is_open;  // whether the n-grams leave the choice open, so that the network should read it
} ListedRow;

typedef struct {
    float prior, as_typed, not_found, rest, two_words, nearby, unseen_nearby, tokens_nearby;
    float alone, real_word, split, network_read, typed_misspelt;
    float confused;  // the caller fills this in
} SuspectFeatures;

typedef struct {
    float odds, count, greater_count, length, pair_within, pair_before, pair_after;
    float counts_before, counts_after;
    float network_before, network_after;  // the caller fills these in
} ChoiceFeatures;

// Writes the context features of the suspects. `keys` and `log_probabilities` cover all hypotheses.
// A row holds SuspectFeatures, the typed word's ChoiceFeatures, and the hypothesis's gain over
// those. `bounds` gets each suspect's first row, and then the number of rows. Where the n-grams'
// log-odds are beyond `margin`, no row is open.
void describe_suspects(const Passage *passage, const SuspectSpan *suspects, int count,
                       const char *keys, const double *log_probabilities, double margin,
                       int32_t *bounds, ListedRow *listed, float *features);
