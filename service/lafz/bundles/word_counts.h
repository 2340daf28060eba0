// The probability of a word, and of its spelling, in each of several languages.
#pragma once

#include "kernels/hashed_ids.h"
#include "kernels/keys.h"

enum { LONGEST_RUN = 4 };

// Its entries are "=" and a word or a pair of words; runs of letters, with "^" before a word and
// "$" after it; and those runs with "?" for the last letter.
typedef struct {
    const HashedIds *rows;  // of `counts`; most entries are rare, and share their row with others
    // A column for each language; for a word, its share of running text. Each is the upper half of
    // a float, which is about as exact as the bundle's own numbers.
    const uint16_t *counts;
    int32_t languages;
} WordCounts;

// For each language: the word's share of running text, and the probability of its letters.
void word_probabilities(const WordCounts *table, Key word, double *shares, double *by_letters);

// For each language, the share of running text of two words in a row. Few tables hold any pairs.
void pair_shares(const WordCounts *table, Key first, Key second, double *shares);

// The probability that a word is new to a language, and is spelt with these letters.
double new_word_probability(double by_letters);

// Writes a row of log probabilities for the word, and one for its letters alone.
void weigh_word(const WordCounts *table, Key word, double *log_probabilities);

// Does `weigh_word` for each word.
void word_log_probabilities(const WordCounts *table, const char *words, int count,
                            double *log_probabilities);
