// Apply an int8 layer of a transducer to a few rows at a time.
#pragma once
#include "runtime/networks/products.h"
#include "runtime/transliteration/step.h"

// Some outputs of a layer, with their weights side by side.
typedef struct {
    const int8_t *steps;
    const float *scales, *biases;
    int size, width;
} Outputs;

INLINE Outputs all_outputs(const StepLayer *layer) {
    const Int8Rows *rows = layer->weights;
    return (Outputs){rows->steps, rows->scales, layer->biases, rows->size, rows->width};
}

INLINE void apply(Outputs layer, const float *inputs, int rows, float *outputs,
                  Multiply *multiply) {
    int16_t steps[MAX_VECTORS][layer.width];
    int32_t products[MAX_VECTORS][layer.size];
    float units[MAX_VECTORS];
    for (int row = 0; row < rows; row++) {
        units[row] = round_vector(inputs + row * layer.width, layer.width, steps[row]);
    }
    multiply(layer.steps, layer.size, layer.width, steps[0], rows, products[0], layer.size);
    for (int row = 0; row < rows; row++, outputs += layer.size) {
        for (int i = 0; i < layer.size; i++) {
            outputs[i] = (float)products[row][i] * units[row] * layer.scales[i] + layer.biases[i];
        }
    }
}

INLINE float rectified(float value) { return value > 0 ? value : 0; }
