// Numeric helpers that many kernels share.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#define NO_PROBABILITY 1e-30  // stands for 0, and has a finite log
#define MIXER 0x9E3779B97F4A7C15u

static inline int lesser(int a, int b) { return a < b ? a : b; }

static inline int greater(int a, int b) { return a > b ? a : b; }

// Returns log(1 + count), with a shortcut for 0, which most counts are.
static inline double log_count(double count) { return count ? log(1 + count) : 0; }

// Returns log(exp(a) + exp(b)).
static inline double log_sum(double a, double b) { return fmax(a, b) + log1p(exp(-fabs(a - b))); }

static inline void normalise(double *odds, int size) {
    double total = 0;
    for (int i = 0; i < size; i++) total += odds[i];
    for (int i = 0; i < size; i++) odds[i] /= total;
}

static inline void softmax(double *logits, int size) {
    double highest = -INFINITY;
    for (int i = 0; i < size; i++) highest = fmax(highest, logits[i]);
    for (int i = 0; i < size; i++) logits[i] = exp(logits[i] - highest);
    normalise(logits, size);
}

// Defines a search for the first of `size` sorted numbers that is at least `wanted`.
#define LOWER_BOUND(name, type)                                                 \
    static inline int64_t name(const type *sorted, int64_t size, type wanted) { \
        int64_t first = 0;                                                      \
        while (size > 0) {                                                      \
            int64_t half = size / 2;                                            \
            __builtin_prefetch(sorted + first + half / 2);                      \
            __builtin_prefetch(sorted + first + half + half / 2);               \
            first += sorted[first + half] < wanted ? size - half : 0;           \
            size = half;                                                        \
        }                                                                       \
        return first;                                                           \
    }

LOWER_BOUND(search_rows, int32_t)
LOWER_BOUND(search_hashes, uint32_t)

// A compiler may not reorder a sum or a maximum of floats, so these functions keep eight partial
// results to let it vectorise.
enum { LANES = 8 };
typedef float Lanes __attribute__((ext_vector_type(LANES), aligned(sizeof(float))));

INLINE float highest_of(const float *values, int size) {
    Lanes lanes = -INFINITY;
    int i = 0;
    for (; i + LANES <= size; i += LANES) {
        Lanes next = *(const Lanes *)(values + i);
        lanes = lanes > next ? lanes : next;
    }
    float highest = -INFINITY;
    for (int lane = 0; lane < LANES; lane++)
        highest = highest > lanes[lane] ? highest : lanes[lane];
    for (; i < size; i++) highest = highest > values[i] ? highest : values[i];
    return highest;
}

INLINE float sum_of(const float *values, int size) {
    Lanes lanes = 0;
    int i = 0;
    for (; i + LANES <= size; i += LANES) lanes += *(const Lanes *)(values + i);
    float sum = 0;
    for (int lane = 0; lane < LANES; lane++) sum += lanes[lane];
    for (; i < size; i++) sum += values[i];
    return sum;
}

// Returns exp(value) for a value that is at most 0. Unlike expf, it can be vectorised.
INLINE float exponential(float value) {
    float power = (value > -80 ? value : -80) * 1.44269504f;
    int32_t whole = (int32_t)(power - 0.5f), bits = (whole + 127) << 23;
    float rest = (power - (float)whole) * 0.69314718f, factor;
    memcpy(&factor, &bits, sizeof factor);
    float high = 1.f / 6 + rest * (1.f / 24 + rest * (1.f / 120 + rest * (1.f / 720)));
    return factor * (1 + rest * (1 + rest * (0.5f + rest * high)));
}

INLINE float product_of(const float *one, const float *other, int size) {
    Lanes lanes = 0;
    int i = 0;
    for (; i + LANES <= size; i += LANES) {
        lanes += *(const Lanes *)(one + i) * *(const Lanes *)(other + i);
    }
    float sum = 0;
    for (int lane = 0; lane < LANES; lane++) sum += lanes[lane];
    for (; i < size; i++) sum += one[i] * other[i];
    return sum;
}
