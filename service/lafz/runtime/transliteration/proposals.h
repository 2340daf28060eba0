// The ranker's features for each native spelling of a Roman word, and the choice among them.
#pragma once
#include "runtime/transliteration/context.h"

enum { NO_CAPITALS, SENTENCE_CAPITAL, NAME_CAPITAL, ALL_CAPITALS };

typedef struct {
    int32_t spellings, letters, capitals;
    float english;  // the log count of the English word that is spelt as typed
} RomanWord;

// What the network and the tables say of one spelling.
typedef struct {
    float probability, sightings;
    float by_sound;  // 1 for the English word's likeliest spelling, and less for its others
    bool in_chat, in_names, is_spelt_out;
    bool is_variant;  // the marked one of two accepted spellings
} Proposal;

// Bundles store the names of these fields, so they cannot be renamed.
typedef struct {
    float prior, best_prior, sightings, share_of_sightings, all_sightings, in_chat, spelt_out;
    float capitals, length, frequency, count, known, two_words, listed, validated, name, misspelt;
    float english, by_sound, in_names, titled, variant;
} SpellingFeatures;

// `keys` and `proposals` have all the words' spellings. `billions` is the corpus's size.
void describe_spellings(const Vocabulary *vocabulary, double billions, const RomanWord *words,
                        int count, const char *keys, const Proposal *proposals, float *features);
// For each word, writes the indices of its best spellings in order, with their probabilities.
// Each word gets MAX_SPELLINGS items. `fits` gets how often a corpus has a word that is typed so.
void choose_spellings(const RomanWord *words, int count, const float *features, const float *logits,
                      int32_t *best, double *probabilities, double *fits);
