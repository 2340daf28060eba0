// Products of int8 rows with int16 vectors. Every processor gives the same sums.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "kernels/numbers.h"
#include "kernels/processor.h"

enum { MAX_VECTORS = 3 };  // with four rows, their sums fill all of AVX2's registers

// Each vector's products are written `stride` items after those of the vector before.
typedef void Multiply(const int8_t *rows, int size, int width, const int16_t *vectors, int count,
                      int32_t *products, int stride);

// Rounds a vector to integers, and returns its scale. Integer sums are exact, so a result does not
// depend on the rest of its batch.
INLINE float round_vector(const float *vector, int width, int16_t *steps) {
    float sizes[width];
    for (int i = 0; i < width; i++) sizes[i] = fabsf(vector[i]);
    float most = (float)lesser(INT16_MAX, INT32_MAX / (128 * width));
    float step = fmaxf(highest_of(sizes, width), 1e-12f) / most;
    for (int i = 0; i < width; i++) {
        steps[i] = (int16_t)(vector[i] / step + copysignf(0.5f, vector[i]));
    }
    return step;
}

INLINE int32_t product(const int8_t *row, const int16_t *vector, int width) {
    int32_t sum = 0;
    for (int i = 0; i < width; i++) sum += row[i] * vector[i];
    return sum;
}

static void multiply_plainly(const int8_t *rows, int size, int width, const int16_t *vectors,
                             int count, int32_t *products, int stride) {
    for (int i = 0; i < count; i++) {
        for (int row = 0; row < size; row++) {
            products[i * stride + row] = product(rows + row * width, vectors + i * width, width);
        }
    }
}

#ifdef __x86_64__
WITH_AVX2 INLINE void multiply_four_rows(const int8_t *rows, int width, const int16_t *vectors,
                                         int count, int32_t *products, int stride) {
    __m256i sums[MAX_VECTORS][4] = {0};
    for (int i = 0; i < width; i += 16) {
#pragma clang loop unroll(full)
        for (int row = 0; row < 4; row++) {
            __m256i widened =
                _mm256_cvtepi8_epi16(_mm_loadu_si128((void *)(rows + row * width + i)));
#pragma clang loop unroll(full)
            for (int vector = 0; vector < count; vector++) {
                __m256i other = _mm256_loadu_si256((void *)(vectors + vector * width + i));
                sums[vector][row] =
                    _mm256_add_epi32(sums[vector][row], _mm256_madd_epi16(widened, other));
            }
        }
    }
#pragma clang loop unroll(full)
    for (int vector = 0; vector < count; vector++) {
        __m256i *partial_sums = sums[vector];
        __m256i halves = _mm256_hadd_epi32(_mm256_hadd_epi32(partial_sums[0], partial_sums[1]),
                                           _mm256_hadd_epi32(partial_sums[2], partial_sums[3]));
        __m128i whole =
            _mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1));
        _mm_storeu_si128((void *)(products + vector * stride), whole);
    }
}

WITH_AVX2 static void multiply_with_avx2(const int8_t *rows, int size, int width,
                                         const int16_t *vectors, int count, int32_t *products,
                                         int stride) {
    int row = 0;
    for (; row + 4 <= size && width % 16 == 0; row += 4) {
        // With a constant count, the sums stay in registers.
        const int8_t *row_steps = rows + row * width;
        if (count == 1) multiply_four_rows(row_steps, width, vectors, 1, products + row, stride);
        if (count == 2) multiply_four_rows(row_steps, width, vectors, 2, products + row, stride);
        if (count == 3) multiply_four_rows(row_steps, width, vectors, 3, products + row, stride);
    }
    multiply_plainly(rows + row * width, size - row, width, vectors, count, products + row, stride);
}
#else
#define multiply_with_avx2 multiply_plainly
#endif
