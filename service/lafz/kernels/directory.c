#include "kernels/directory.h"

const int32_t *bounds_of(const Directory *directory, uint32_t hash) {
    return directory->starts + (hash * directory->parts >> 32);
}
