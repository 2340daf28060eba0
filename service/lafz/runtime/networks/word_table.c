#include "runtime/networks/word_table.h"

#include "kernels/numbers.h"
#include "kernels/top_k.h"
#include "runtime/networks/products.h"

enum { WORDS_PER_BLOCK = 128 };  // a block's rows fit in the processor's L1 cache

typedef struct {
    TopK top_k;
    float step, highest;
    double sum;  // the sum of exp(score - highest)
} Search;

INLINE void take_block(const WordTable *table, int first, int size, const int32_t *products,
                       Search *search) {
    float scores[WORDS_PER_BLOCK], step = search->step;
    for (int i = 0; i < size; i++) {
        float scale = step * table->scales[first + i];
        scores[i] = (float)products[i] * scale + table->biases[first + i];
    }
    float highest = highest_of(scores, size);
    for (int i = 0; i < size && would_lead(&search->top_k, highest); i++) {
        offer(&search->top_k, scores[i] + table->mask[first + i], first + i);
    }
    if (highest > search->highest) {
        search->sum *= exp(search->highest - highest);
        search->highest = highest;
    }
    highest = search->highest;
    for (int i = 0; i < size; i++) scores[i] = exponential(scores[i] - highest);
    search->sum += sum_of(scores, size);
}

INLINE void scan_table(const WordTable *table, const int16_t *steps, int count, Search *searches,
                       Multiply *multiply) {
    int32_t products[MAX_VECTORS][WORDS_PER_BLOCK];
    for (int first = 0; first < table->size; first += WORDS_PER_BLOCK) {
        int size = lesser(WORDS_PER_BLOCK, table->size - first);
        const int8_t *rows = table->steps + (int64_t)first * table->width;
        multiply(rows, size, table->width, steps, count, products[0], WORDS_PER_BLOCK);
        for (int i = 0; i < count; i++) take_block(table, first, size, products[i], searches + i);
    }
}

WITH_AVX2 static void scan_with_avx2(const WordTable *table, const int16_t *steps, int count,
                                     Search *searches) {
    scan_table(table, steps, count, searches, multiply_with_avx2);
}

// For each of `count` vectors, writes its `wanted` best words in order, and the log-sum-exp of all
// its scores.
static void search_words(const WordTable *table, const float *vectors, int count, int wanted,
                         float *best, int32_t *best_ids, float *log_sums) {
    int16_t steps[MAX_VECTORS][table->width];
    Scored found[MAX_VECTORS][wanted + 1];
    Search searches[MAX_VECTORS];
    for (int first = 0; first < count; first += MAX_VECTORS) {
        int size = lesser(MAX_VECTORS, count - first);
        for (int i = 0; i < size; i++) {
            const float *vector = vectors + (first + i) * table->width;
            float step = round_vector(vector, table->width, steps[i]);
            searches[i] = (Search){{found[i], wanted, 0}, step, -INFINITY, 0};
        }
        if (has_avx2) {
            scan_with_avx2(table, steps[0], size, searches);
        } else {
            scan_table(table, steps[0], size, searches, multiply_plainly);
        }
        for (int i = 0; i < size; i++) {
            *log_sums++ = searches[i].highest + (float)log(searches[i].sum);
            for (int index = 0; index < wanted; index++) {
                // A damaged network may give NaN scores, which leave the list short.
                Scored one = index < searches[i].top_k.size ? found[i][index] : (Scored){NAN, 0};
                *best++ = (float)one.score;
                *best_ids++ = one.item;
            }
        }
    }
}

INLINE void score_each(const WordTable *table, const float *vectors, const int64_t *owners,
                       const int32_t *ids, int count, float *scores) {
    int width = table->width;
    int16_t steps[width];
    float step = 0;
    for (int i = 0; i < count; i++) {
        if (!i || owners[i] != owners[i - 1]) {
            step = round_vector(vectors + owners[i] * width, width, steps);
        }
        const int8_t *ahead = table->steps + (int64_t)ids[lesser(i + 8, count - 1)] * width;
        for (int index = 0; index < width; index += 64) __builtin_prefetch(ahead + index);
        int32_t id = ids[i], sum = product(table->steps + (int64_t)id * width, steps, width);
        scores[i] = (float)sum * (step * table->scales[id]) + table->biases[id];
    }
}

WITH_AVX2 static void score_with_avx2(const WordTable *table, const float *vectors,
                                      const int64_t *owners, const int32_t *ids, int count,
                                      float *scores) {
    score_each(table, vectors, owners, ids, count, scores);
}

void score_words(const WordTable *table, const float *vectors, const int64_t *owners,
                 const int32_t *ids, int count, float *scores) {
    if (has_avx2) {
        score_with_avx2(table, vectors, owners, ids, count, scores);
    } else {
        score_each(table, vectors, owners, ids, count, scores);
    }
}

void read_out_words(const WordTable *table, const WordTable *commonest, const float *vectors,
                    int count, const int64_t *owners, const int32_t *ids, int asked, float *scores,
                    int wanted, float *best, int32_t *best_ids) {
    float log_sums[count];
    search_words(commonest, vectors, count, wanted, best, best_ids, log_sums);
    score_words(table, vectors, owners, ids, asked, scores);
    for (int i = 0; i < asked; i++) {
        if (ids[i] >= commonest->size)
            log_sums[owners[i]] = log_sum(log_sums[owners[i]], scores[i]);
    }
    for (int i = 0; i < asked; i++) scores[i] -= log_sums[owners[i]];
    for (int i = 0; i < count * wanted; i++) best[i] -= log_sums[i / wanted];
}
