// The steps around the word ranker. `features` has a row of `width` numbers for each hypothesis.
#pragma once
#include "jobs/spelling/ranking/word_features.h"

// Marks as `always_flagged` the words that the lexicon lacks, its misspellings, and its rare
// spellings of common words, such as "elction". The features then show those as never seen.
// The ranker would let them pass, because it learns from dev text, whose own slips count as right.
void flag_unseen(const RareWords *batch, float *features, int width);
// Marks the candidates that have no cosine yet, and whose logit is near enough to the best to
// matter. Returns whether any candidate at all has no cosine.
bool choose_to_measure(const RareWords *batch, const float *logits, bool *wanted);
// Writes the cosines into the features again. One that is not known is taken to be `assumed`.
void update_cosines(const RareWords *batch, float assumed, float *features, int width);
void weigh_hypotheses(const RareWords *batch, const float *logits);
