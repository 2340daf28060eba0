#include "runtime/words/prefixes.h"

uint64_t extended(uint64_t hash, Chunk chunk) { return hash * chunk.factor + chunk.term; }

float commonness(const Prefixes *prefixes, uint64_t hash) {
    return (float)prefixes->table[(hash >> 32) * prefixes->size >> 32] / STEPS_PER_NAT;
}
