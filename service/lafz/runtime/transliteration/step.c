#include "runtime/transliteration/step.h"

#include "runtime/transliteration/outputs.h"

INLINE void read_history(const StepNetwork *network, const float *state, const int32_t *before,
                         float *hidden) {
    int width = network->last->weights->width, labels = network->last->weights->size;
    int32_t sums[width];
    memset(sums, 0, sizeof sums);
    for (int back = 0; back < network->history; back++) {
        const int8_t *row = network->written + (back * (labels + 1) + before[back]) * width;
        for (int i = 0; i < width; i++) sums[i] += row[i];
    }
    for (int i = 0; i < width; i++) {
        hidden[i] = rectified(state[i] + (float)sums[i] * network->written_scales[i]);
    }
}

INLINE void take_log_softmax(float *logits, int size) {
    float highest = highest_of(logits, size), powers[size];
    for (int i = 0; i < size; i++) powers[i] = exponential(logits[i] - highest);
    float log_total = highest + logf(sum_of(powers, size));
    for (int i = 0; i < size; i++) logits[i] -= log_total;
}

INLINE void step(const StepNetwork *network, int32_t letter, const float *state,
                 const int32_t *before, int rows, float *log_probabilities, Multiply *multiply) {
    const Int8Rows *labels = network->last->weights;
    const int32_t *choices = network->choices + network->bounds[letter];
    int width = labels->width, size = network->bounds[letter + 1] - network->bounds[letter];
    int8_t steps[size][width];
    float scales[size], biases[size], hidden[MAX_VECTORS * width], mixed[MAX_VECTORS * width];
    for (int i = 0; i < size; i++) {
        memcpy(steps[i], labels->steps + choices[i] * width, width);
        scales[i] = labels->scales[choices[i]];
        biases[i] = network->last->biases[choices[i]];
    }
    Outputs mixer = all_outputs(network->mixer);
    Outputs last = {steps[0], scales, biases, size, width};
    for (int first = 0; first < rows; first += MAX_VECTORS) {
        int count = lesser(MAX_VECTORS, rows - first);
        for (int i = 0; i < count; i++) {
            read_history(network, state, before + (first + i) * network->history,
                         hidden + i * width);
        }
        apply(mixer, hidden, count, mixed, multiply);
        for (int i = 0; i < count * width; i++) hidden[i] += rectified(mixed[i]);
        apply(last, hidden, count, log_probabilities + first * size, multiply);
    }
    for (int row = 0; row < rows; row++) take_log_softmax(log_probabilities + row * size, size);
}

WITH_AVX2 static void step_with_avx2(const StepNetwork *network, int32_t letter, const float *state,
                                     const int32_t *before, int rows, float *log_probabilities) {
    step(network, letter, state, before, rows, log_probabilities, multiply_with_avx2);
}

void take_step(const StepNetwork *network, int32_t letter, const float *state,
               const int32_t *before, int rows, float *log_probabilities) {
    if (has_avx2) {
        step_with_avx2(network, letter, state, before, rows, log_probabilities);
    } else {
        step(network, letter, state, before, rows, log_probabilities, multiply_plainly);
    }
}
