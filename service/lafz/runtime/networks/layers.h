// Dense layers of the smallest networks. For those, to start ONNX Runtime costs more than the sums.
#pragma once

typedef struct {
    const float *weights, *biases;  // a row of weights for each input
    int inputs, outputs;
    int padded;  // the length of a row, which has zeros after its outputs
} Layer;

// Writes `padded` numbers for each of `count` rows of inputs.
void apply_layer(const Layer *layer, const float *inputs, int count, float *outputs);
