#include "runtime/words/ngrams.h"

#include <math.h>

static double corpus_share(const Ngrams *ngrams, int64_t id) {
    return fmax(count_of_id(ngrams->vocabulary, id), ngrams->unseen_count) / ngrams->corpus_size;
}

double corpus_count(const Ngrams *ngrams, const int64_t *ngram, int length) {
    if (length == 1) return count_of_id(ngrams->vocabulary, *ngram);
    return ngram_count(ngrams->table, ngram, length);
}

double ngram_chance(const Ngrams *ngrams, const int64_t *ngram, int length) {
    double chance = corpus_share(ngrams, ngram[length - 1]);
    for (int own = 2; own <= length; own++) {
        const int64_t *end = ngram + length - own;
        double total = corpus_count(ngrams, end, own - 1);
        if (!total) continue;
        double left_over = pow(total + 1, -ngrams->back_off);
        chance = (1 - left_over) * corpus_count(ngrams, end, own) / total + left_over * chance;
    }
    return chance;
}

double ngram_lift(const Ngrams *ngrams, const int64_t *ngram, int length) {
    int64_t last = ngram[length - 1];
    if (last == UNKNOWN_ID) return 0;
    return log(ngram_chance(ngrams, ngram, length) / corpus_share(ngrams, last));
}

void ngram_chances(const Ngrams *ngrams, const int64_t *runs, int count, int length,
                   double *found) {
    for (int at = 0; at < count; at++) found[at] = ngram_chance(ngrams, runs + at * length, length);
}

void ngram_lifts(const Ngrams *ngrams, const int64_t *runs, int count, int length, double *found) {
    for (int at = 0; at < count; at++) found[at] = ngram_lift(ngrams, runs + at * length, length);
}
