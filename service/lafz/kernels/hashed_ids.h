// A sorted table of pairs, each of a hash and an id, in four bytes a pair.
//
// A hash's top bits choose a part of the table, so a search reads little memory. An entry then need
// hold only the rest of the hash, above its id.
#pragma once
#include <stdint.h>

typedef struct {
    const int32_t *starts;  // each part's first index, and then the table's size
    const uint32_t *entries;
    int part_bits;
    uint32_t id_mask;
} HashedIds;

// The entries that have one hash, in the order of their ids.
typedef struct {
    const uint32_t *entries;
    int32_t size;
} IdRun;

// Returns the first index of the part that has `hash`, and then that of the next part.
const int32_t *part_of(const HashedIds *table, uint32_t hash);
IdRun ids_of(const HashedIds *table, uint32_t hash);
// Returns the least id that the hash has, or -1.
int32_t first_id_of(const HashedIds *table, uint32_t hash);
// Returns the index of a pair in the table, or -1.
int32_t index_of_pair(const HashedIds *table, uint32_t hash, uint32_t id);
// Does the same within a run of the table.
int32_t index_in_run(const HashedIds *table, IdRun run, uint32_t id);
