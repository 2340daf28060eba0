#include "jobs/spelling/context/real_words.h"

#include <math.h>

static const double MIN_ODDS = 0.05;

static double fit_of(const Passage *passage, Neighbours around, int64_t id) {
    Lifts lifts = lifts_between(passage->ngrams, around, id, id);
    return lifts.before + lifts.after;
}

static bool is_misfit(const Confusions *confusions, const Passage *passage, int i, int32_t row) {
    Neighbours around = neighbours_of(passage, i, i + 1);
    // Take the text to begin a sentence, as nearly all do. Then a postposition is never suggested
    // as its first word.
    if (i < 2) *(i ? &around.far : &around.near) = confusions->line_start;
    double typed_fit = fit_of(passage, around, passage->ids[i]);
    for (int64_t rival = confusions->bounds[row]; rival < confusions->bounds[row + 1]; rival++) {
        double gain = fit_of(passage, around, confusions->ids[rival]) - typed_fit;
        if (gain > 0 && gain + confusions->log_odds[rival] > log(MIN_ODDS)) return true;
    }
    return false;
}

int find_misfits(const Confusions *confusions, const Passage *passage, const char *keys, int first,
                 int count, int32_t *misfits) {
    int size = 0;
    for (int i = first; i < first + count; i++) {
        int32_t row = find_word(confusions->typed, next_key(&keys));
        if (row != ABSENT && is_misfit(confusions, passage, i, row)) misfits[size++] = i;
    }
    return size;
}
