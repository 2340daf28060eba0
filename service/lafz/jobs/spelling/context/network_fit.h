// How well each open hypothesis fits its neighbours, by the language model.
#pragma once
#include "jobs/spelling/context/features.h"

// Each question asks for the log probability of a top word after a row of keys.
typedef struct {
    char *rows;  // as `packed_rows` gives them
    int64_t *owners;
    int32_t *ids;
    int32_t *cells;  // the index of the feature that each answer adds to
    int32_t bytes, row_count, count;
} Questions;

// Writes the questions. If `rows` is null, it only counts.
void ask_network(const Context *context, const Suspect *suspects, int count, Questions *questions);
// Writes the network's answers into the features. It takes each top word's log frequency off its
// score, since the word ranker has counted that already.
void add_fits(const Suspect *suspects, int count, const Questions *questions, const float *scores,
              const double *log_frequencies, float *features);
