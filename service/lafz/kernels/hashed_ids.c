#include "kernels/hashed_ids.h"

#include "kernels/numbers.h"

const int32_t *part_of(const HashedIds *table, uint32_t hash) {
    return table->starts + (hash >> (32 - table->part_bits));
}

static IdRun whole_part(const HashedIds *table, uint32_t hash) {
    const int32_t *bounds = part_of(table, hash);
    return (IdRun){table->entries + bounds[0], bounds[1] - bounds[0]};
}

static uint32_t rest_of(const HashedIds *table, uint32_t hash) {
    return hash << table->part_bits & ~table->id_mask;
}

// Drops the entries that are less than `least`.
static IdRun from(IdRun run, uint32_t least) {
    int32_t skipped = (int32_t)search_hashes(run.entries, run.size, least);
    return (IdRun){run.entries + skipped, run.size - skipped};
}

IdRun ids_of(const HashedIds *table, uint32_t hash) {
    IdRun run = from(whole_part(table, hash), rest_of(table, hash));
    run.size -= from(run, rest_of(table, hash) | table->id_mask).size;
    return run;
}

int32_t first_id_of(const HashedIds *table, uint32_t hash) {
    uint32_t rest = rest_of(table, hash);
    IdRun run = from(whole_part(table, hash), rest);
    return run.size && (*run.entries ^ rest) < table->id_mask ? (int32_t)(*run.entries ^ rest) : -1;
}

static int32_t index_of(const HashedIds *table, IdRun run, uint32_t rest, uint32_t id) {
    if (id >= table->id_mask) return -1;
    run = from(run, rest | id);
    return run.size && *run.entries == (rest | id) ? (int32_t)(run.entries - table->entries) : -1;
}

int32_t index_of_pair(const HashedIds *table, uint32_t hash, uint32_t id) {
    return index_of(table, whole_part(table, hash), rest_of(table, hash), id);
}

int32_t index_in_run(const HashedIds *table, IdRun run, uint32_t id) {
    return run.size ? index_of(table, run, *run.entries & ~table->id_mask, id) : -1;
}
