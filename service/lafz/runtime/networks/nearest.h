// Finds the top words whose CNNvecs are nearest to a given one, by cosine.
//
// Near vectors lie on the same side of the mean in most dimensions. So a bit for each dimension
// picks the few words whose cosine is worth computing.
#pragma once
#include "runtime/words/int8_rows.h"

typedef struct {
    const Int8Rows *cnnvecs;
    const float *lengths;   // of each row's steps
    const float *centre;    // the mean of the CNNvecs at unit length
    const int32_t *ids;     // of the top words that may be found
    const uint64_t *sides;  // for each of those, `blocks` times 64 bits
    int32_t size, blocks;
} Nearest;

typedef struct {
    int32_t index, distance;
} Compared;

// Returns the cosine of a top word's CNNvec with a vector of unit length.
float cosine_with(const Nearest *nearest, int32_t id, const float *direction);
// Writes the ids of the `wanted` nearest words in order, and returns their number. It computes
// about `compared` cosines. `scratch` needs room for `size` items.
int find_nearest(const Nearest *nearest, const float *direction, int compared, int wanted,
                 Compared *scratch, int32_t *ids);
