#include "runtime/words/int8_rows.h"

void expand_rows(const Int8Rows *rows, const int32_t *indices, int count, float *restrict vectors) {
    int width = rows->width;
    for (int row = 0; row < count; row++, vectors += width) {
        const int8_t *steps = rows->steps + (int64_t)indices[row] * width;
        float scale = rows->scales[indices[row]];
        for (int i = 0; i < width; i++) vectors[i] = steps[i] * scale;
        if (!rows->remainders) continue;
        const int8_t *remainders = rows->remainders + (int64_t)indices[row] * width;
        for (int i = 0; i < width; i++) vectors[i] += remainders[i] * (scale / PARTS_OF_A_STEP);
    }
}
