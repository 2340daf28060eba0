#include "runtime/words/ngrams.h"

#include <math.h>

static double corpus_share(const Ngrams *ngrams, int64_t id) {
    return fmax(count_of_id(ngrams->vocabulary, id), ngrams->unseen_count) / ngrams->corpus_size;
}

double corpus_count(const Ngrams *ngrams, const int64_t *ngram, int length) {
    if (length == 1) return count_of_id(ngrams->vocabulary, *ngram);
    return ngram_count(ngrams->table, ngram, length);
}

double ngram_probability(const Ngrams *ngrams, const int64_t *ngram, int length) {
    double probability = corpus_share(ngrams, ngram[length - 1]);
    for (int order = 2; order <= length; order++) {
        const int64_t *end = ngram + length - order;
        double total = corpus_count(ngrams, end, order - 1);
        if (!total) continue;
        double left_over = pow(total + 1, -ngrams->back_off);
        probability =
            (1 - left_over) * corpus_count(ngrams, end, order) / total + left_over * probability;
    }
    return probability;
}

double ngram_lift(const Ngrams *ngrams, const int64_t *ngram, int length) {
    int64_t last = ngram[length - 1];
    if (last == UNKNOWN_ID) return 0;
    return log(ngram_probability(ngrams, ngram, length) / corpus_share(ngrams, last));
}

void ngram_lifts(const Ngrams *ngrams, const int64_t *runs, int count, int length, double *found) {
    for (int i = 0; i < count; i++) found[i] = ngram_lift(ngrams, runs + i * length, length);
}
