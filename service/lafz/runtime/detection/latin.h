// Tell apart English and the romanised languages, by the votes of a text's words.
#pragma once

#include "bundles/word_counts.h"

enum { VOTE_FLOORS = 2 };

typedef struct {
    const WordCounts *table;
    const double *weights;  // for each language, one for each feature
} LatinDetector;

// `evidence` comes from `word_log_probabilities`. For each floor, `features` gets each language's
// damped sum, over the words, of log(its share of the word's probability + the floor). Then
// comes 1.
void describe_votes(const double *evidence, int words, int languages, double *features);

// Reads one text of `size` words, and writes each language's probability.
void weigh_latin(const LatinDetector *detector, const char **words, int size,
                 double *probabilities);
