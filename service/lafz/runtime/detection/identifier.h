// What the words of a sentence say about each language of their script.
#pragma once

#include "bundles/word_counts.h"

// Each is a damped sum over the words. A vote is the log of the language's share of a word's
// probability among all languages. Its floor limits what one loan word or name can count against a
// language.
typedef struct {
    double soft_vote, vote, hard_vote;
    double soft_letter_vote, letter_vote;  // the same, by the word's letters alone
    double letter_fit;                     // the mean log probability of a letter, with a floor
    double seen;                           // 1 if the language's training text has the word
    double seen_long;                      // the same, weighted by the word's length
    double commonness;                     // from 0 for a rare or unseen word to about 1
    double unseen_short;                   // a language has few short words, and most are common
    // How much commoner than in the average language the word is, and its pair with the word
    // before. Only what a small training text could show counts, so a large one has no advantage.
    double common_word_vote, common_pair_vote;
    double words;
} LanguageFeatures;

typedef struct {
    const WordCounts *table;
    const double *weights;     // for each language, one for each feature
    const double *log_priors;  // the last is for any language that the table lacks
} Identifier;

// Reads a key as `identifier_key` gives it. `bytes` needs room for MAX_BYTES.
Key next_plain_key(const char **keys, char *bytes);

// `sizes` has each sentence's number of words. Writes a row of features for each sentence, with an
// item for each language.
void describe_sentences(const WordCounts *table, const char *words, const int32_t *sizes,
                        int sentences, LanguageFeatures *features);

// Reads one sentence of `size` words, and writes a probability for each of the log priors.
void identify(const Identifier *identifier, const char **words, int size, double *probabilities);
