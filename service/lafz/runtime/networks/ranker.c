#include "runtime/networks/ranker.h"

#include "kernels/numbers.h"
#include "kernels/processor.h"

INLINE void take_tanh(float *values, int size) {
    for (int i = 0; i < size; i++) {
        float power = exponential(-2 * fabsf(values[i]));
        values[i] = copysignf((1 - power) / (1 + power), values[i]);
    }
}

INLINE void rank(const Ranker *ranker, const float *features, int count, float *logits) {
    const Layer *first = ranker->first, *second = ranker->second;
    float inner[first->padded], outer[second->padded];
    for (; count--; features += first->inputs) {
        apply_layer(first, features, 1, inner);
        take_tanh(inner, first->padded);
        apply_layer(second, inner, 1, outer);
        take_tanh(outer, second->padded);
        *logits++ = ranker->bias + product_of(outer, ranker->of_hidden, second->outputs) +
                    product_of(features, ranker->of_features, first->inputs);
    }
}

WITH_AVX2 static void rank_with_avx2(const Ranker *ranker, const float *features, int count,
                                     float *logits) {
    rank(ranker, features, count, logits);
}

void rank_rows(const Ranker *ranker, const float *features, int count, float *logits) {
    if (has_avx2) {
        rank_with_avx2(ranker, features, count, logits);
    } else {
        rank(ranker, features, count, logits);
    }
}
