#include "jobs/spelling/context/token_ids.h"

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
