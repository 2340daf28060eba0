#include "runtime/networks/windows.h"

#include <string.h>

void trace_windows(const int32_t *parents, const int32_t *words, int size, int32_t *indices,
                   int count, int stages, int width, int capacity, int32_t *rows, int32_t *windows,
                   int32_t *sizes) {
    for (int stage = stages - 1; stage >= 0; stage--) {
        int32_t *cells = windows + stage * capacity * width;
        sizes[stage] = count;
        for (int i = 0; i < count; i++) {
            for (int32_t index = indices[i], cell = width - 1; cell >= 0; cell--) {
                cells[i * width + cell] = index;
                if (index >= 0) index = parents[index];
            }
        }
        memset(rows, 0, size * sizeof *rows);
        count = 0;
        for (int32_t *cell = cells; cell < cells + sizes[stage] * width; cell++) {
            int32_t index = *cell;
            if (index >= 0 && !rows[index]) {
                indices[count++] = index;
                rows[index] = stage ? count : words[index] + 1;
            }
            *cell = index < 0 ? 0 : rows[index];
        }
    }
}
