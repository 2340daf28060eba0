#include "jobs/spelling/candidates/similar_words.h"

#include <stdlib.h>

#include "jobs/spelling/ranking/edit_costs.h"
#include "kernels/numbers.h"
#include "kernels/top_k.h"

enum { LENGTH_BITS = 8, LENGTH_MASK = (1 << LENGTH_BITS) - 1 };

static uint64_t letter_bits(const Letters *word) {
    uint64_t bits = 0;
    for (int i = 0; i < word->size; i++) bits |= 1ull << (LENGTH_BITS + word->items[i] % 53);
    return bits;
}

void measure_words(const char *keys, const int32_t *rows, const int32_t *counts, int size,
                   Shape *shapes) {
    for (int i = 0; i < size; i++) {
        Letters word;
        decode_key(next_key(&keys), &word);
        shapes[i] = (Shape){letter_bits(&word) | word.size, log_count(counts[rows[i]]), rows[i]};
    }
}

static float promise_of(const SimilarWords *words, int32_t index, int edits) {
    return words->shapes[index].log_count - words->edit_cost * (float)edits;
}

// Where two words score nearly the same, the commoner one wins.
static double score_of(float promise, int32_t index) {
    return -((double)(int)((32 - promise) * 128) * INT32_MAX + index);
}

static void offer_once(TopK *top_k, double score, int32_t index) {
    if (!would_lead(top_k, score)) return;
    for (int i = 0; i < top_k->size; i++) {
        if (top_k->items[i].item == index) return;
    }
    offer(top_k, score, index);
}

// Chooses the words worth comparing letter by letter. One edit changes a word's length, and its set
// of letters, by at most one, which gives a cheap lower bound on the edits.
static void choose_to_compare(const SimilarWords *words, const Letters *typed, double floor,
                              TopK *top_k) {
    Bucket buckets[MAX_BUCKETS];
    int count = find_buckets(words->index, typed, buckets);
    uint64_t typed_bits = letter_bits(typed);
    for (const Bucket *bucket = buckets; bucket < buckets + count; bucket++) {
        const uint32_t *entries = bucket->run.entries;
        for (int i = 0; i < bucket->run.size; i++) {
            int32_t index = entries[i] & bucket->rank_mask;
            int32_t ahead = entries[lesser(i + 8, bucket->run.size - 1)] & bucket->rank_mask;
            __builtin_prefetch(words->shapes + ahead);
            float at_best = promise_of(words, index, 1);
            if (at_best <= floor || !would_lead(top_k, score_of(at_best, index))) break;
            int length = words->shapes[index].letters & LENGTH_MASK;
            uint64_t other = words->shapes[index].letters ^ length;
            int fewest = greater(greater(__builtin_popcountll(typed_bits & ~other),
                                         __builtin_popcountll(other & ~typed_bits)),
                                 greater(abs(typed->size - length), 1));
            float promise = promise_of(words, index, fewest);
            if (promise > floor) offer_once(top_k, score_of(promise, index), index);
        }
    }
}

static void choose_to_keep(const SimilarWords *words, const Letters *typed, double floor,
                           const TopK *compared, TopK *kept) {
    float promises[compared->size + 1];
    // Fetching all the words in a separate loop lets the processor wait for their memory together.
    Key keys[compared->size + 1];
    for (int i = 0; i < compared->size; i++) {
        keys[i] = word_at(words->lexicon, words->shapes[compared->items[i].item].row);
        __builtin_prefetch(keys[i].bytes);
    }
    for (int i = 0; i < compared->size; i++) {
        int32_t index = compared->items[i].item;
        promises[i] = -INFINITY;
        if (promise_of(words, index, 1) <= floor) continue;
        Letters other;
        decode_key(keys[i], &other);
        int edits = osa_distance(typed, &other);
        if (edits) promises[i] = promise_of(words, index, edits);
        floor = fmax(floor, promises[i] - words->margin);
    }
    for (int i = 0; i < compared->size; i++) {
        int32_t index = compared->items[i].item;
        if (promises[i] > floor) offer(kept, score_of(promises[i], index), index);
    }
}

int find_similar(const SimilarWords *words, Key typed, double floor, int32_t *rows) {
    Scored first[words->compared], second[words->kept];
    TopK compared = {first, words->compared, 0}, kept = {second, words->kept, 0};
    Letters word;
    decode_key(typed, &word);
    choose_to_compare(words, &word, floor, &compared);
    choose_to_keep(words, &word, floor, &compared, &kept);
    for (int i = 0; i < kept.size; i++) rows[i] = words->shapes[second[i].item].row;
    return kept.size;
}
