#include "jobs/spelling/context/real_words.h"

#include <math.h>

static const double MIN_ODDS = 0.05;

static double fit_of(const Passage *passage, Neighbours around, int64_t id) {
    Lifts lifts = lifts_between(passage->ngrams, around, id, id);
    return lifts.before + lifts.after;
}

bool is_misfit(const Confusions *confusions, const Passage *passage, int32_t i) {
    int32_t row = find_word(confusions->typed, passage->keys[i]);
    if (row == ABSENT || passage->is_one_word) return false;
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

Hypotheses rivals_of(const Confusions *confusions, Key typed, Hypothesis *items) {
    Hypotheses list = hypotheses_about(typed, (Key){0}, items);
    const int64_t *bounds = confusions->bounds + find_word(confusions->typed, typed);
    for (int32_t rival = (int32_t)bounds[0]; rival < bounds[1]; rival++) {
        add_hypothesis(&list, word_at(confusions->rivals, rival), NAN, confusions->log_odds[rival]);
    }
    normalise_hypotheses(&list);
    return list;
}
