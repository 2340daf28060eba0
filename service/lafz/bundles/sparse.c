#include "bundles/sparse.h"

#include <string.h>

#include "kernels/numbers.h"

// Counts buckets in a hash table. `used` lists the entries that are taken.
typedef struct {
    GramCount *table;
    int32_t *used;
    int size, mask;
} Counter;

INLINE uint64_t extend(uint64_t hash, uint64_t symbol) {
    return (hash ^ hash >> 29 ^ symbol) * MIXER;
}

INLINE void count_bucket(const SparseWeights *model, Counter *counter, int32_t bucket) {
    if (!model->rarities[bucket]) return;
    __builtin_prefetch(model->weights + (int64_t)bucket * model->outputs);
    int slot = bucket & counter->mask;
    while (counter->table[slot].count && counter->table[slot].bucket != bucket)
        slot = (slot + 1) & counter->mask;
    if (!counter->table[slot].count++) counter->used[counter->size++] = slot;
    counter->table[slot].bucket = bucket;
}

// Adds the counted buckets' weights by TF-IDF, scaled to length 1, and empties the counter.
static void add_counted(const SparseWeights *model, Counter *counter, double *sums) {
    double squares = 0;
    for (int i = 0; i < counter->size; i++) {
        GramCount gram = counter->table[counter->used[i]];
        double value = (1 + log_count(gram.count - 1)) * model->rarities[gram.bucket];
        squares += value * value;
    }
    double scale = squares ? 1 / sqrt(squares) : 0;
    for (int i = 0; i < counter->size; i++) {
        GramCount *gram = counter->table + counter->used[i];
        double value = (1 + log_count(gram->count - 1)) * model->rarities[gram->bucket] * scale;
        const int8_t *weights = model->weights + (int64_t)gram->bucket * model->outputs;
        for (int output = 0; output < model->outputs; output++)
            sums[output] += value * weights[output];
        gram->count = 0;
    }
    counter->size = 0;
}

void score_runs(const SparseWeights *model, const uint32_t *letters, const int32_t *spaces,
                const uint32_t *words, const int32_t *runs, int count, GramCount *table,
                int32_t *used, int capacity, double *sums) {
    memset(table, 0, capacity * sizeof *table);
    memset(sums, 0, (size_t)count * model->outputs * sizeof *sums);
    Counter counter = {table, used, 0, capacity - 1};
    for (int run = 0; run < count; run++, sums += model->outputs) {
        int first = runs[2 * run], end = runs[2 * run + 1];
        for (int key = first; key < end; key++) {
            uint64_t hash = words[key] * MIXER;
            count_bucket(model, &counter, hash >> (64 - WORD_BITS));
            if (key + 1 == end) break;
            count_bucket(model, &counter, extend(hash, words[key + 1] * MIXER) >> (64 - WORD_BITS));
        }
        add_counted(model, &counter, sums);
        for (int start = spaces[first]; start < spaces[end]; start++) {
            uint64_t hash = letters[start] * MIXER;
            int last = lesser(start + LONGEST_GRAM - 1, spaces[end]);
            for (int next = start + 1; next <= last; next++) {
                hash = extend(hash, letters[next]);
                count_bucket(model, &counter, (1 << WORD_BITS) + (hash >> (64 - CHARACTER_BITS)));
            }
        }
        add_counted(model, &counter, sums);
    }
}
