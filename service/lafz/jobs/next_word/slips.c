#include "jobs/next_word/slips.h"

#include <stdbool.h>

static bool has_capacity(const Guess *found, int size, float rank) {
    return size < MAX_GUESSES || rank > found[size - 1].rank;
}

// Adds a guess. If two paths lead to the same string, the likelier one is kept.
static int add_guess(Guess *found, int size, Guess guess) {
    int index = 0;
    while (index < size && found[index].hash != guess.hash) index++;
    if (index < size && found[index].rank >= guess.rank) return size;
    if (index == MAX_GUESSES) index--;
    size += index == size;
    for (; index && found[index - 1].rank < guess.rank; index--) found[index] = found[index - 1];
    found[index] = guess;
    return size;
}

int extend_guesses(const Prefixes *prefixes, const Guess *before, int count, const Arcs *arcs,
                   float least_log_probability, Guess *found, int size) {
    for (int stem = 0; stem < count; stem++) {
        // An extension of a prefix is never more common than the prefix itself.
        float ceiling = commonness(prefixes, before[stem].hash);
        for (int arc = 0; arc < arcs->count; arc++) {
            float log_probability = before[stem].log_probability + arcs->log_probabilities[arc];
            if (log_probability <= least_log_probability ||
                !has_capacity(found, size, log_probability + ceiling))
                break;
            uint64_t hash = extended(before[stem].hash, arcs->chunks[arc]);
            float prefix_commonness = commonness(prefixes, hash);
            Guess guess = {
                hash, log_probability, log_probability + prefix_commonness, arcs->typed, stem, arc};
            if (prefix_commonness && has_capacity(found, size, guess.rank))
                size = add_guess(found, size, guess);
        }
    }
    return size;
}
