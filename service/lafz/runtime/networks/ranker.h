// A small network that gives each of several candidates a logit, from its features.
#pragma once
#include "runtime/networks/layers.h"

// Two layers with tanh. The logit is a weighted sum of the second's outputs and of the features.
typedef struct {
    const Layer *first, *second;
    const float *of_hidden, *of_features;
    float bias;
} Ranker;

void rank_rows(const Ranker *ranker, const float *features, int count, float *logits);
