#include "runtime/networks/word_table.h"

#include <string.h>

#include "kernels/leaders.h"
#include "kernels/numbers.h"
#include "runtime/networks/products.h"

enum { WORDS_A_BLOCK = 128 };  // their rows stay in the processor's nearest cache

// Sums of whole numbers are exact, so no score depends on its batch mates. Gives a step's size.
static float round_vector(const float *vector, int width, int16_t *steps) {
    float largest = 1e-12f;
    for (int at = 0; at < width; at++) largest = fmaxf(largest, fabsf(vector[at]));
    float step = largest / (float)lesser(INT16_MAX, INT32_MAX / (128 * width));
    for (int at = 0; at < width; at++) {
        steps[at] = (int16_t)(vector[at] / step + copysignf(0.5f, vector[at]));
    }
    return step;
}

// For a number that is not above 0. Unlike expf, it runs on several at once.
INLINE float exponential(float value) {
    float power = (value > -80 ? value : -80) * 1.44269504f;
    int32_t whole = (int32_t)(power - 0.5f), bits = (whole + 127) << 23;
    float rest = (power - (float)whole) * 0.69314718f, factor;
    memcpy(&factor, &bits, sizeof factor);
    float high = 1.f / 6 + rest * (1.f / 24 + rest * (1.f / 120 + rest * (1.f / 720)));
    return factor * (1 + rest * (1 + rest * (0.5f + rest * high)));
}

typedef struct {
    Leaders leaders;
    float step, highest;
    double sum;  // of the exponentials, each less `highest`
    bool is_summed;
} Search;

INLINE void take_block(const WordTable *table, int first, int size, const int32_t *products,
                       Search *search) {
    float scores[WORDS_A_BLOCK], step = search->step;
    for (int at = 0; at < size; at++) {
        float scale = step * table->scales[first + at];
        scores[at] = (float)products[at] * scale + table->biases[first + at];
    }
    float highest = highest_of(scores, size);
    for (int at = 0; at < size && would_lead(&search->leaders, highest); at++) {
        offer(&search->leaders, scores[at] + table->mask[first + at], first + at);
    }
    if (!search->is_summed) return;
    if (highest > search->highest) {
        search->sum *= exp(search->highest - highest);
        search->highest = highest;
    }
    highest = search->highest;
    for (int at = 0; at < size; at++) scores[at] = exponential(scores[at] - highest);
    search->sum += sum_of(scores, size);
}

INLINE void scan_table(const WordTable *table, const int16_t *steps, int count, Search *searches,
                       Multiply *multiply) {
    int32_t products[MOST_VECTORS][WORDS_A_BLOCK];
    for (int first = 0; first < table->size; first += WORDS_A_BLOCK) {
        int size = lesser(WORDS_A_BLOCK, table->size - first);
        const int8_t *rows = table->steps + (int64_t)first * table->width;
        multiply(rows, size, table->width, steps, count, products[0], WORDS_A_BLOCK);
        for (int at = 0; at < count; at++)
            take_block(table, first, size, products[at], searches + at);
    }
}

WITH_AVX2 static void scan_with_avx2(const WordTable *table, const int16_t *steps, int count,
                                     Search *searches) {
    scan_table(table, steps, count, searches, multiply_with_avx2);
}

void search_words(const WordTable *table, const float *vectors, int count, int wanted, float *best,
                  int32_t *best_ids, float *log_sums) {
    int16_t steps[MOST_VECTORS][table->width];
    Scored found[MOST_VECTORS][wanted + 1];
    Search searches[MOST_VECTORS];
    for (int first = 0; first < count; first += MOST_VECTORS) {
        int size = lesser(MOST_VECTORS, count - first);
        for (int at = 0; at < size; at++) {
            const float *vector = vectors + (first + at) * table->width;
            float step = round_vector(vector, table->width, steps[at]);
            searches[at] = (Search){{found[at], wanted, 0}, step, -INFINITY, 0, log_sums};
        }
        if (has_avx2) {
            scan_with_avx2(table, steps[0], size, searches);
        } else {
            scan_table(table, steps[0], size, searches, multiply_plainly);
        }
        for (int at = 0; at < size; at++) {
            if (log_sums) *log_sums++ = searches[at].highest + (float)log(searches[at].sum);
            for (int place = 0; place < wanted; place++) {
                // Scores that are no numbers lead nowhere, and a damaged network may give them.
                Scored one =
                    place < searches[at].leaders.size ? found[at][place] : (Scored){NAN, 0};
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
    for (int at = 0; at < count; at++) {
        if (!at || owners[at] != owners[at - 1]) {
            step = round_vector(vectors + owners[at] * width, width, steps);
        }
        const int8_t *ahead = table->steps + (int64_t)ids[lesser(at + 8, count - 1)] * width;
        for (int place = 0; place < width; place += 64) __builtin_prefetch(ahead + place);
        int32_t id = ids[at], sum = product(table->steps + (int64_t)id * width, steps, width);
        scores[at] = (float)sum * (step * table->scales[id]) + table->biases[id];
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
