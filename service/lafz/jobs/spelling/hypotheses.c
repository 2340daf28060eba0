#include "jobs/spelling/hypotheses.h"

#include "kernels/numbers.h"

// The log-odds of NOT_FOUND, for a kind of suspect that has all of its candidates.
static const double IMPOSSIBLE = -12;

Hypotheses hypotheses_about(Key typed, Key second, Hypothesis *items) {
    items[AS_TYPED] = (Hypothesis){typed, second, 1, 0};
    items[NOT_FOUND] = (Hypothesis){typed, second, 1, IMPOSSIBLE};
    return (Hypotheses){.items = items, .size = FIRST_CANDIDATE};
}

Hypothesis *add_hypothesis(Hypotheses *list, Key word, float similarity, double log_odds) {
    list->items[list->size] = (Hypothesis){word, {0}, similarity, log_odds};
    return list->items + list->size++;
}

void normalise_hypotheses(Hypotheses *list) {
    Hypothesis *first = list->items, *end = first + list->size;
    double highest = -INFINITY, total = 0;
    for (Hypothesis *one = first; one < end; one++) highest = fmax(highest, one->log_probability);
    for (Hypothesis *one = first; one < end; one++) total += exp(one->log_probability - highest);
    double log_total = highest + log(total);
    for (Hypothesis *one = first; one < end; one++) one->log_probability -= log_total;
    list->error_probability = 1 - exp(first[AS_TYPED].log_probability);
}

int measure_hypotheses(const Hypotheses *list) {
    int size = 0;
    for (const Hypothesis *one = list->items; one < list->items + list->size; one++) {
        size += one->word.size + 1 + (one->second.size ? one->second.size + 1 : 0);
    }
    return size;
}

void write_hypotheses(const Hypotheses *list, char *keys, double *probabilities,
                      double *similarities) {
    for (const Hypothesis *one = list->items; one < list->items + list->size; one++) {
        keys = write_key(one->word, keys);
        if (one->second.size) {
            keys[-1] = ' ';
            keys = write_key(one->second, keys);
        }
        *probabilities++ = exp(one->log_probability);
        *similarities++ = one->similarity;
    }
}
