// Shortlist each suspect's hypotheses, with what the text round it says of each.
#pragma once

#include "jobs/spelling/context/token_ids.h"
#include "jobs/spelling/ranking/word_features.h"

// A suspect's rows are AS_TYPED, NOT_FOUND, its best candidates, and one for the rest. That last
// repeats NOT_FOUND's, whose prior includes the candidates that are not listed.
enum { CANDIDATES_LISTED = 5, MOST_ROWS = FIRST_CANDIDATE + CANDIDATES_LISTED + 1 };

typedef struct {
    int32_t start, end, hypotheses;
    bool is_alone, is_real_word, is_misspelt;
} SuspectSpan;

typedef struct {
    int32_t hypothesis;  // of its suspect
    bool is_open;        // then the network should read it
} ListedRow;

typedef struct {
    float prior, as_typed, not_found, rest, two_words, nearby, unseen_nearby, tokens_nearby;
    float alone, real_word, split, network_read, typed_misspelt;
    float confused;  // left for the caller
} SuspectFeatures;

typedef struct {
    float odds, count, greater_count, length, pair_within, pair_before, pair_after;
    float counts_before, counts_after;
    float network_before, network_after;  // left for the caller
} ChoiceFeatures;

// `keys` and `log_chances` are of all hypotheses. A row of features is SuspectFeatures, the typed
// word's ChoiceFeatures, and what its own gain on those. `bounds` gets each suspect's first row,
// and the number of rows. Where the counts' log-odds are beyond `margin`, no row is open.
void describe_suspects(const Passage *passage, const SuspectSpan *suspects, int count,
                       const char *keys, const double *log_chances, double margin, int32_t *bounds,
                       ListedRow *listed, float *features);
