#include "runtime/networks/learner.h"

#include "kernels/numbers.h"

int look_up_cnnvecs(const WordList *top_words, const Int8Rows *stored, const char *keys, int count,
                    int32_t *ids, float *cnnvecs, int32_t *missing) {
    int size = 0;
    for (int i = 0; i < count; i++) {
        ids[i] = greater(find_word(top_words, next_key(&keys)), UNKNOWN_ID);
        if (ids[i] == UNKNOWN_ID || ids[i] >= stored->size) {
            missing[size++] = i;
        } else {
            expand_rows(stored, ids + i, 1, cnnvecs + (int64_t)i * stored->width);
        }
    }
    return size;
}
