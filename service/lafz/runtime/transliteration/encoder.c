#include "runtime/transliteration/encoder.h"

#include "runtime/transliteration/outputs.h"

INLINE void apply_norm(const LetterEncoder *encoder, int index, const float *state,
                       float *restrict normal) {
    int width = encoder->width;
    float mean = sum_of(state, width) / width;
    for (int i = 0; i < width; i++) normal[i] = state[i] - mean;
    float spread = 1 / sqrtf(product_of(normal, normal, width) / width + encoder->epsilon);
    const float *scales = encoder->norm_scales + index * width;
    const float *biases = encoder->norm_biases + index * width;
    for (int i = 0; i < width; i++) normal[i] = normal[i] * spread * scales[i] + biases[i];
}

INLINE Outputs block_at(const LetterEncoder *encoder, int index) {
    Outputs all = all_outputs(encoder->blocks);
    int size = 2 * encoder->width, first = index * size;
    const int8_t *steps = all.steps + (int64_t)first * all.width;
    return (Outputs){steps, all.scales + first, all.biases + first, size, all.width};
}

INLINE void add_gated(float *restrict sum, const float *outputs, int width) {
    for (int i = 0; i < width; i++) sum[i] += outputs[i] * rectified(outputs[width + i]);
}

INLINE void apply_first_block(const LetterEncoder *encoder, const int32_t *stream, int cell,
                              float *sum) {
    int width = encoder->width;
    float outputs[2 * width];
    memcpy(outputs, encoder->blocks->biases, sizeof outputs);
    for (int place = cell ? 0 : 1; place < 3; place++) {
        const float *row = encoder->first_sums + (stream[cell + place - 1] * 3 + place) * 2 * width;
        for (int i = 0; i < 2 * width; i++) outputs[i] += row[i];
    }
    memcpy(sum, encoder->letters + stream[cell] * width, width * sizeof *sum);
    add_gated(sum, outputs, width);
}

// Lists the next few cells that hold a letter, from `*next` on. Returns their number.
INLINE int next_letters(const int32_t *stream, int size, int *next, int64_t *cells) {
    int count = 0;
    for (; *next < size && count < MAX_VECTORS; ++*next) {
        if (stream[*next]) cells[count++] = *next;
    }
    return count;
}

INLINE void encode(const LetterEncoder *encoder, const int32_t *stream, int size, float *scratch,
                   float *states, Multiply *multiply) {
    int64_t width = encoder->width, cells[MAX_VECTORS];
    // `normal` has an empty row at each end and between words, so a window is three adjacent rows.
    float *sums = scratch, *normal = scratch + (size + 1) * width;
    float inputs[MAX_VECTORS * 3 * width], outputs[MAX_VECTORS * 2 * width];
    for (int i = 0; i < size; i++) {
        if (stream[i]) apply_first_block(encoder, stream, i, sums + i * width);
    }
    for (int block = 1; block < encoder->block_count; block++) {
        for (int i = 0; i < size; i++) {
            if (stream[i]) apply_norm(encoder, block, sums + i * width, normal + i * width);
        }
        for (int next = 0, count; (count = next_letters(stream, size, &next, cells));) {
            for (int i = 0; i < count; i++) {
                const float *window = normal + (cells[i] - 1) * width;
                memcpy(inputs + i * 3 * width, window, 3 * width * sizeof *window);
            }
            apply(block_at(encoder, block), inputs, count, outputs, multiply);
            for (int i = 0; i < count; i++) {
                add_gated(sums + cells[i] * width, outputs + i * 2 * width, width);
            }
        }
    }
    Outputs projection = all_outputs(encoder->projection);
    float projected[MAX_VECTORS][projection.size];
    for (int next = 0, count; (count = next_letters(stream, size, &next, cells));) {
        for (int i = 0; i < count; i++) {
            apply_norm(encoder, encoder->block_count, sums + cells[i] * width, inputs + i * width);
        }
        apply(projection, inputs, count, projected[0], multiply);
        for (int i = 0; i < count; i++) {
            memcpy(states + cells[i] * projection.size, projected[i], sizeof projected[i]);
        }
    }
}

WITH_AVX2 static void encode_with_avx2(const LetterEncoder *encoder, const int32_t *stream,
                                       int size, float *scratch, float *states) {
    encode(encoder, stream, size, scratch, states, multiply_with_avx2);
}

void encode_stream(const LetterEncoder *encoder, const int32_t *stream, int size, float *scratch,
                   float *states) {
    if (has_avx2) {
        encode_with_avx2(encoder, stream, size, scratch, states);
    } else {
        encode(encoder, stream, size, scratch, states, multiply_plainly);
    }
}
