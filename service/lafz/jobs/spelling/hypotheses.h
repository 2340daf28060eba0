// The things that a span of text may stand for, each with its probability.
#pragma once
#include "kernels/keys.h"

// A suspect's hypotheses, in the order of a ranker's rows.
enum { AS_TYPED, NOT_FOUND, FIRST_CANDIDATE };

// Its keys point into the text, the lexicon or another word list.
typedef struct {
    Key word, second;  // `second` is empty unless it is two words
    float similarity;  // NaN where none has been needed yet
    double log_probability;
} Hypothesis;

typedef struct {
    Hypothesis *items;
    int32_t size;
    bool always_flagged;
    double error_probability;
} Hypotheses;

// Starts a list in `items`. The first two hypotheses are the typed words themselves.
Hypotheses hypotheses_about(Key typed, Key second, Hypothesis *items);
Hypothesis *add_hypothesis(Hypotheses *list, Key word, float similarity, double log_odds);
// Turns the log-odds into log probabilities, and sets `error_probability`.
void normalise_hypotheses(Hypotheses *list);
// Returns the number of bytes that `write_hypotheses` needs.
int measure_hypotheses(const Hypotheses *list);
// Writes the packed keys, with a space between two words, and two numbers for each.
void write_hypotheses(const Hypotheses *list, char *keys, double *probabilities,
                      double *similarities);
