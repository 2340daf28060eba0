// Pools runs of a network's states, for a classifier's head.
#pragma once

#include <stdint.h>

// `states` has a row of `width` numbers for each key. Each of `count` runs is a pair in `runs`: its
// first key, and the one after its last. `pooled` gets a row for each run: the maximum of its
// states, and then their mean.
void pool_runs(const float *states, int width, const int32_t *runs, int count, float *pooled);
