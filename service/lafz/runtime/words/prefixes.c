#include "runtime/words/prefixes.h"

#include "kernels/numbers.h"

uint64_t extended(uint64_t hash, Chunk chunk) { return hash * chunk.factor + chunk.term; }

float commonness(const Prefixes *prefixes, uint64_t hash) {
    return (float)greater(first_id_of(prefixes, hash >> 32), 0) / STEPS_PER_NAT;
}
