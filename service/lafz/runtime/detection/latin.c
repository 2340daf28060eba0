#include "runtime/detection/latin.h"

#include <string.h>

#include "kernels/numbers.h"
#include "runtime/detection/identifier.h"

// A word may be a loan or a name, and so never decides alone.
static const double FLOORS[VOTE_FLOORS] = {0.1, 0.001};
static const double DAMPING = 0.4;  // neighbouring words are not independent witnesses

static void add_votes(const double *evidence, int languages, double *votes) {
    double shares[languages];
    memcpy(shares, evidence, sizeof shares);
    softmax(shares, languages);
    for (int i = 0; i < VOTE_FLOORS * languages; i++) {
        votes[i] += log(shares[i % languages] + FLOORS[i / languages]);
    }
}

static void damp_votes(int words, int count, double *votes) {
    for (int i = 0; i < count; i++) votes[i] /= pow(words, DAMPING);
    votes[count] = 1;
}

void describe_votes(const double *evidence, int words, int languages, double *features) {
    memset(features, 0, VOTE_FLOORS * languages * sizeof *features);
    for (int i = 0; i < words; i++) add_votes(evidence + 2 * i * languages, languages, features);
    damp_votes(words, VOTE_FLOORS * languages, features);
}

void weigh_latin(const LatinDetector *detector, const char **words, int size,
                 double *probabilities) {
    int languages = detector->table->languages, width = VOTE_FLOORS * languages + 1;
    double features[width], evidence[2 * languages];
    memset(features, 0, sizeof features);
    for (int i = 0; i < size; i++) {
        char bytes[MAX_BYTES];
        weigh_word(detector->table, next_plain_key(words, bytes), evidence);
        add_votes(evidence, languages, features);
    }
    damp_votes(size, width - 1, features);
    for (int i = 0; i < languages; i++) {
        probabilities[i] = 0;
        for (int k = 0; k < width; k++) {
            probabilities[i] += detector->weights[i * width + k] * features[k];
        }
    }
    softmax(probabilities, languages);
}
