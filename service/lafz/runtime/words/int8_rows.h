// A table of vectors, each stored as int8 steps and a scale.
#pragma once
#include <stdint.h>

enum { PARTS_OF_A_STEP = 254 };

typedef struct {
    const int8_t *steps;
    const int8_t *remainders;  // what the steps leave out, in parts of a step; or NULL
    const float *scales;
    int32_t size, width;
} Int8Rows;

void expand_rows(const Int8Rows *rows, const int32_t *indices, int count, float *vectors);
