#include "runtime/classification/pooling.h"

#include <string.h>

static void add_state(const float *restrict state, int width, float *restrict highest,
                      float *restrict sums) {
    for (int i = 0; i < width; i++) {
        highest[i] = highest[i] > state[i] ? highest[i] : state[i];
        sums[i] += state[i];
    }
}

void pool_runs(const float *states, int width, const int32_t *runs, int count, float *pooled) {
    for (int run = 0; run < count; run++, pooled += 2 * width) {
        int64_t first = runs[2 * run], end = runs[2 * run + 1];
        memcpy(pooled, states + first * width, width * sizeof *states);
        memcpy(pooled + width, pooled, width * sizeof *states);
        for (int64_t key = first + 1; key < end; key++)
            add_state(states + key * width, width, pooled, pooled + width);
        for (int i = 0; i < width; i++) pooled[width + i] /= end - first;
    }
}
