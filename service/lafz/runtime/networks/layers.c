#include "runtime/networks/layers.h"

#include "kernels/numbers.h"
#include "kernels/processor.h"

enum { MOST_SUMS = 6 };

// Computes the outputs from `first` on, in blocks of `count` times LANES. With a constant count,
// the sums stay in registers. Returns the first output that is left.
INLINE int add_up(const Layer *layer, const float *inputs, int first, int count, float *outputs) {
    Lanes sums[MOST_SUMS];
    for (; first + count * LANES <= layer->padded; first += count * LANES) {
        for (int k = 0; k < count; k++) sums[k] = ((const Lanes *)(layer->biases + first))[k];
        for (int i = 0; i < layer->inputs; i++) {
            const Lanes *weights = (const Lanes *)(layer->weights + i * layer->padded + first);
#pragma clang loop unroll(full)
            for (int k = 0; k < count; k++) sums[k] += inputs[i] * weights[k];
        }
        for (int k = 0; k < count; k++) ((Lanes *)(outputs + first))[k] = sums[k];
    }
    return first;
}

INLINE void apply(const Layer *layer, const float *inputs, int count, float *outputs) {
    for (; count--; inputs += layer->inputs, outputs += layer->padded) {
        int done = add_up(layer, inputs, 0, MOST_SUMS, outputs);
        done = add_up(layer, inputs, done, MOST_SUMS / 2, outputs);
        add_up(layer, inputs, done, 1, outputs);
    }
}

WITH_AVX2 static void apply_with_avx2(const Layer *layer, const float *inputs, int count,
                                      float *outputs) {
    apply(layer, inputs, count, outputs);
}

void apply_layer(const Layer *layer, const float *inputs, int count, float *outputs) {
    if (has_avx2) {
        apply_with_avx2(layer, inputs, count, outputs);
    } else {
        apply(layer, inputs, count, outputs);
    }
}
