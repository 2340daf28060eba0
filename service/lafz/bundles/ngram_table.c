#include "bundles/ngram_table.h"

#include "kernels/numbers.h"

// Returns the top bits, which the entries of all the context's followers share.
static uint64_t context_hash(const int64_t *context, int length) {
    uint64_t hash = 0;
    for (int i = 0; i < length; i++) hash = (hash ^ hash >> 32 ^ (context[i] + 1)) * MIXER;
    return hash >> HASH_SHIFT << HASH_SHIFT;
}

void ngram_keys(const int64_t *ngrams, int64_t count, int length, uint64_t *keys) {
    for (int64_t i = 0; i < count; i++, ngrams += length) {
        keys[i] = context_hash(ngrams, length - 1) | (uint64_t)ngrams[length - 1] << ID_SHIFT;
    }
}

static double count_at(const NgramTable *table, int32_t index) {
    return index < 0 ? 0 : table->counts[table->levels[index]];
}

double ngram_count(const NgramTable *table, const int64_t *ngram, int length) {
    uint32_t hash = context_hash(ngram, length - 1) >> 32;
    return count_at(table, index_of_pair(table->followers, hash, (uint32_t)ngram[length - 1]));
}

Followers find_followers(const NgramTable *table, const int64_t *context, int length) {
    IdRun run = ids_of(table->followers, context_hash(context, length) >> 32);
    return (Followers){table, run, table->levels + (run.entries - table->followers->entries)};
}

double follower_count(const Followers *followers, int64_t id) {
    const NgramTable *table = followers->table;
    return count_at(table, index_in_run(table->followers, followers->run, (uint32_t)id));
}

double count_followers(const Followers *followers) {
    const double *counts = followers->table->counts;
    const uint8_t *level = followers->levels, *end = level + followers->run.size;
    double total = 0;
    // Four at a time, so that an addition need not wait for the one before.
    for (; end - level >= 4; level += 4) {
        total += (counts[level[0]] + counts[level[1]]) + (counts[level[2]] + counts[level[3]]);
    }
    while (level < end) total += counts[*level++];
    return total;
}

double count_unigrams(const NgramTable *table) {
    Followers unigrams = find_followers(table, 0, 0);
    return count_followers(&unigrams);
}
