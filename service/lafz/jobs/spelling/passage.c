#include "jobs/spelling/passage.h"

int read_passage(const Passage *passage, const char *keys, const bool *is_trusted,
                 int32_t *doubted) {
    const Vocabulary *vocabulary = passage->ngrams->vocabulary;
    int size = 0;
    for (int32_t i = 0; i < passage->length; i++) {
        int64_t id = passage->ids[i] = token_id(vocabulary, passage->keys[i] = next_key(&keys));
        int32_t row = row_of_id(vocabulary, id);
        // A top word that has no row is a sign, or is in another script.
        if (row == ABSENT ? id == UNKNOWN_ID : !is_trusted[row]) doubted[size++] = i;
    }
    return size;
}

static int64_t id_at(const Passage *passage, int32_t i) {
    return i >= 0 && i < passage->length ? passage->ids[i] : UNKNOWN_ID;
}

Neighbours neighbours_of(const Passage *passage, int32_t start, int32_t end) {
    return (Neighbours){id_at(passage, start - 2), id_at(passage, start - 1), id_at(passage, end),
                        id_at(passage, end + 1)};
}

Lifts lifts_between(const Ngrams *ngrams, Neighbours around, int64_t first, int64_t last) {
    int64_t before[] = {around.far, around.near, first};
    int64_t after[] = {first == last ? around.near : first, last, around.following, around.further};
    return (Lifts){ngram_lift(ngrams, before, 3),
                   ngram_lift(ngrams, after, 3) + ngram_lift(ngrams, after + 1, 3)};
}
