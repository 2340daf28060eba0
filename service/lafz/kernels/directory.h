// A shortcut into a sorted array of hashes. A search of the whole would miss the processor's cache
// at most of its steps.
#pragma once

#include <stdint.h>

typedef struct {
    const int32_t *starts;  // for each equal part of the range of hashes, its first index
    uint64_t parts;
} Directory;

// Returns the index of the first hash in the part that has `hash`, and then that of the next part.
const int32_t *bounds_of(const Directory *directory, uint32_t hash);
