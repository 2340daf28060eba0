// Looks up the CNNvecs that are stored. The Vocabulary Learner must compute the others.
#pragma once
#include "runtime/words/int8_rows.h"
#include "runtime/words/vocabulary.h"

// `stored` has the CNNvecs of the first top words. Writes each key's top id, or UNKNOWN_ID, and its
// CNNvec. Lists in `missing` the indices of the keys that have none, and returns their number.
int look_up_cnnvecs(const WordList *top_words, const Int8Rows *stored, const char *keys, int count,
                    int32_t *ids, float *cnnvecs, int32_t *missing);
