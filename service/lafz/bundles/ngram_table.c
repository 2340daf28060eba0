#include "bundles/ngram_table.h"

#include "kernels/numbers.h"

static const uint64_t BELOW_HASH = (1ull << HASH_SHIFT) - 1;

// Returns the top bits, which the entries of all the context's followers share.
static uint64_t context_hash(const int64_t *context, int length) {
    uint64_t hash = 0;
    for (int i = 0; i < length; i++) hash = (hash ^ hash >> 32 ^ (context[i] + 1)) * MIXER;
    return hash & ~BELOW_HASH;
}

static uint64_t ngram_key(const int64_t *ngram, int length) {
    return context_hash(ngram, length - 1) | (uint64_t)ngram[length - 1] << ID_SHIFT;
}

static int64_t first_from(const NgramTable *table, uint64_t key) {
    if (!table->directory) return search_entries(table->entries, table->size, key);
    const int32_t *bounds = bounds_of(table->directory, key >> 32);
    return bounds[0] + search_entries(table->entries + bounds[0], bounds[1] - bounds[0], key);
}

static double count_of_key(const NgramTable *table, uint64_t key) {
    int64_t i = first_from(table, key);
    if (i == table->size || (table->entries[i] ^ key) > COUNT_MASK) return 0;
    return table->counts[table->entries[i] & COUNT_MASK];
}

void ngram_keys(const int64_t *ngrams, int64_t count, int length, uint64_t *keys) {
    for (int64_t i = 0; i < count; i++) keys[i] = ngram_key(ngrams + i * length, length);
}

double ngram_count(const NgramTable *table, const int64_t *ngram, int length) {
    return count_of_key(table, ngram_key(ngram, length));
}

NgramTable find_followers(const NgramTable *table, const int64_t *context, int length) {
    uint64_t hash = context_hash(context, length), last = hash | BELOW_HASH;
    int64_t start = first_from(table, hash);
    const uint64_t *entries = table->entries + start;
    // Most contexts have few followers, so the search for the end starts nearby.
    int64_t left = table->size - start, past = 1;
    while (past < left && entries[past] < last) past *= 4;
    return (NgramTable){entries, search_entries(entries, past < left ? past : left, last),
                        table->counts, 0};
}

double follower_count(const NgramTable *followers, int64_t id) {
    if (!followers->size) return 0;
    return count_of_key(followers, (followers->entries[0] & ~BELOW_HASH) | id << ID_SHIFT);
}

double count_followers(const NgramTable *followers) {
    double totals[4] = {0};  // four sums, so that an addition need not wait for the one before
    for (int64_t i = 0; i < followers->size; i++) {
        totals[i % 4] += followers->counts[followers->entries[i] & COUNT_MASK];
    }
    return totals[0] + totals[1] + totals[2] + totals[3];
}

double count_unigrams(const NgramTable *table) {
    NgramTable unigrams = find_followers(table, 0, 0);
    return count_followers(&unigrams);
}
