#include "jobs/spelling/candidates/similar_words.h"

#include <stdlib.h>

#include "jobs/spelling/ranking/edit_costs.h"
#include "kernels/leaders.h"
#include "kernels/numbers.h"

static uint64_t letter_bits(const Letters *word) {
    uint64_t bits = 0;
    for (int at = 0; at < word->size; at++) bits |= 1ull << word->at[at] % 61;
    return bits;
}

void measure_words(const char *keys, const int32_t *counts, int size, Shape *shapes) {
    for (int at = 0; at < size; at++) {
        Letters word;
        decode_key(next_key(&keys), &word);
        shapes[at] = (Shape){letter_bits(&word), log_count(counts[at]), word.size};
    }
}

static float promise_of(const SimilarWords *words, int32_t place, int edits) {
    return words->shapes[place].log_count - words->edit_cost * (float)edits;
}

// Of two that are nearly level, the commoner leads.
static double score_of(float promise, int32_t place) {
    return -((double)(int)((32 - promise) * 128) * INT32_MAX + place);
}

static void offer_once(Leaders *leaders, double score, int32_t place) {
    if (!would_lead(leaders, score)) return;
    for (int at = 0; at < leaders->size; at++) {
        if (leaders->at[at].item == place) return;
    }
    offer(leaders, score, place);
}

// One edit changes a word's length by one at most, and its set of letters too.
static void choose_to_compare(const SimilarWords *words, const Letters *typed, double floor,
                              Leaders *leaders) {
    Bucket buckets[MOST_BUCKETS];
    int count = find_buckets(words->index, typed, buckets);
    uint64_t own = letter_bits(typed);
    for (const Bucket *bucket = buckets; bucket < buckets + count; bucket++) {
        for (int at = 0; at < bucket->size; at++) {
            int32_t place = bucket->places[at];
            __builtin_prefetch(words->shapes + bucket->places[lesser(at + 8, bucket->size - 1)]);
            float at_best = promise_of(words, place, 1);
            if (at_best <= floor || !would_lead(leaders, score_of(at_best, place))) break;
            uint64_t other = words->shapes[place].letters;
            int fewest = greater(
                greater(__builtin_popcountll(own & ~other), __builtin_popcountll(other & ~own)),
                greater(abs(typed->size - words->shapes[place].length), 1));
            float promise = promise_of(words, place, fewest);
            if (promise > floor) offer_once(leaders, score_of(promise, place), place);
        }
    }
}

static void choose_to_keep(const SimilarWords *words, const Letters *typed, double floor,
                           const Leaders *compared, Leaders *kept) {
    float promises[compared->size + 1];
    // A loop of its own waits for all of the words at once, and not for each in turn.
    Key keys[compared->size + 1];
    for (int at = 0; at < compared->size; at++) {
        keys[at] = word_at(words->lexicon, words->rows[compared->at[at].item]);
        __builtin_prefetch(keys[at].bytes);
    }
    for (int at = 0; at < compared->size; at++) {
        int32_t place = compared->at[at].item;
        promises[at] = -INFINITY;
        if (promise_of(words, place, 1) <= floor) continue;
        Letters other;
        decode_key(keys[at], &other);
        int edits = osa_distance(typed, &other);
        if (edits) promises[at] = promise_of(words, place, edits);
        floor = fmax(floor, promises[at] - words->margin);
    }
    for (int at = 0; at < compared->size; at++) {
        int32_t place = compared->at[at].item;
        if (promises[at] > floor) offer(kept, score_of(promises[at], place), place);
    }
}

void find_similar(const SimilarWords *words, const char *typed, int count, const double *floors,
                  int32_t *rows) {
    Scored first[words->compared], second[words->kept];
    for (int owner = 0; owner < count; owner++) {
        Letters word;
        decode_key(next_key(&typed), &word);
        Leaders compared = {first, words->compared, 0}, kept = {second, words->kept, 0};
        choose_to_compare(words, &word, floors[owner], &compared);
        choose_to_keep(words, &word, floors[owner], &compared, &kept);
        for (int at = 0; at < words->kept; at++) {
            *rows++ = at < kept.size ? words->rows[second[at].item] : ABSENT;
        }
    }
}
