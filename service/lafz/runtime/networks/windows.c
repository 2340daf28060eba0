#include "runtime/networks/windows.h"

#include <string.h>

void trace_windows(const int32_t *parents, const int32_t *words, int size, int32_t *places,
                   int count, int stages, int width, int room, int32_t *rows, int32_t *windows,
                   int32_t *sizes) {
    for (int stage = stages - 1; stage >= 0; stage--) {
        int32_t *cells = windows + stage * room * width;
        sizes[stage] = count;
        for (int at = 0; at < count; at++) {
            for (int32_t place = places[at], cell = width - 1; cell >= 0; cell--) {
                cells[at * width + cell] = place;
                if (place >= 0) place = parents[place];
            }
        }
        memset(rows, 0, size * sizeof *rows);
        count = 0;
        for (int32_t *cell = cells; cell < cells + sizes[stage] * width; cell++) {
            int32_t place = *cell;
            if (place >= 0 && !rows[place]) {
                places[count++] = place;
                rows[place] = stage ? count : words[place] + 1;
            }
            *cell = place < 0 ? 0 : rows[place];
        }
    }
}
