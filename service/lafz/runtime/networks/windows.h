// Lays rows of keys out for the sequence model, so that a shared beginning is computed only once.
#pragma once
#include "kernels/keys.h"

enum { SCRATCH_PER_KEY = 9 };

// `rows` comes from `packed_rows`, and has `size` keys. Each stage gets `size` rows of `windows`,
// of which it uses as many as `sizes` says. The last has a window for each row's last key, or for
// `every` key.
//
// A window has `width` cells, and ends with its own token. A cell is 0 for no token. Otherwise it
// is one more than a row of the stage before or, in the first stage, than the index of a key in
// `distinct`. Returns the number of bytes in those packed keys. `scratch` must be zeros.
int lay_out(const char *rows, int size, bool every, int stages, int width, int32_t *scratch,
            int32_t *windows, int32_t *sizes, char *distinct);
