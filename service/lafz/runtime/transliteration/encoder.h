// A transducer's encoder: gated convolutions that give each letter of a word a state.
#pragma once
#include "runtime/transliteration/step.h"

typedef struct {
    const float *letters;  // a row of `width` for each letter
    // The first block reads only letters, so its sums are looked up. Each letter has a row for each
    // of a window's three places.
    const float *first_sums;
    const float *norm_scales, *norm_biases;  // a row before each block, and one after the last
    const StepLayer *blocks;                 // the outputs of every block, one after another
    const StepLayer *projection;
    int width, block_count;
    float epsilon;
} LetterEncoder;

// `stream` has a 0 after each word, and no state is written there. `scratch` must be zeroed, and
// have `2 * size + 2` rows of `width`.
void encode_stream(const LetterEncoder *encoder, const int32_t *stream, int size, float *scratch,
                   float *states);
