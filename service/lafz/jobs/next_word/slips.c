#include "jobs/next_word/slips.h"

#include <stdbool.h>

static bool has_room(const Guess *found, int size, float rank) {
    return size < MOST_GUESSES || rank > found[size - 1].rank;
}

// Of two ways to one string, the likelier stays.
static int add_guess(Guess *found, int size, Guess guess) {
    int place = 0;
    while (place < size && found[place].hash != guess.hash) place++;
    if (place < size && found[place].rank >= guess.rank) return size;
    if (place == MOST_GUESSES) place--;
    size += place == size;
    for (; place && found[place - 1].rank < guess.rank; place--) found[place] = found[place - 1];
    found[place] = guess;
    return size;
}

int extend_guesses(const Prefixes *prefixes, const Guess *before, int count, const Arcs *arcs,
                   float least_log_chance, Guess *found, int size) {
    for (int stem = 0; stem < count; stem++) {
        float ceiling = commonness(prefixes, before[stem].hash);  // no longer string is commoner
        for (int arc = 0; arc < arcs->count; arc++) {
            float log_chance = before[stem].log_chance + arcs->log_chances[arc];
            if (log_chance <= least_log_chance || !has_room(found, size, log_chance + ceiling))
                break;
            uint64_t hash = extended(before[stem].hash, arcs->chunks[arc]);
            float own = commonness(prefixes, hash);
            Guess guess = {hash, log_chance, log_chance + own, arcs->typed, stem, arc};
            if (own && has_room(found, size, guess.rank)) size = add_guess(found, size, guess);
        }
    }
    return size;
}
