// A transducer's step: from a letter's state and the labels before it to the next label.
#pragma once
#include "runtime/words/int8_rows.h"

// Its weights have a row for each output.
typedef struct {
    const Int8Rows *weights;
    const float *biases;
} StepLayer;

typedef struct {
    const int8_t *written;  // for each of the last `history` labels, a table with a row for each
    const float *written_scales;
    const StepLayer *mixer, *last;
    // Letter `i` may write the `choices` from `bounds[i]` to `bounds[i + 1]`. That is about a
    // sixth of all the labels, and the others are not scored.
    const int32_t *bounds, *choices;
    int history;
} StepNetwork;

// For each of `rows` histories in `before`, writes the log probability of the letter's choices.
void take_step(const StepNetwork *network, int32_t letter, const float *state,
               const int32_t *before, int rows, float *log_probabilities);
