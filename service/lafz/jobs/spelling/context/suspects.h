// The spans of a text that are read in their context.
#pragma once
#include "jobs/spelling/context/real_words.h"
#include "jobs/spelling/context/splits_and_joins.h"

enum { RARE_WORD, REAL_WORD, SPLIT };

// A suspect's rows of features are AS_TYPED, NOT_FOUND, its best candidates, and one for all other
// candidates. That last row is a copy of NOT_FOUND's, whose prior includes the unlisted candidates.
enum { CANDIDATES_LISTED = 5, MAX_ROWS = FIRST_CANDIDATE + CANDIDATES_LISTED + 1 };

typedef struct {
    const Spaces *spaces;
    const Confusions *confusions;
    const WordList *confused;  // pairs of words that the rules list, each with a space
    int32_t words_before;      // how many the language model reads
    double margin;             // where the n-grams' log-odds are beyond it, they decide alone
} Context;

typedef struct {
    // The caller fills in these.
    const Passage *passage;
    int32_t position, kind;
    const Hypotheses *ranked;  // of a rare word

    Hypotheses hypotheses;
    int32_t rows, listed[MAX_ROWS];  // for each row, the index of its hypothesis
    bool
        is_open[MAX_ROWS];  // whether the n-grams leave it open, so that the network should read it
} Suspect;

// Writes the position and the kind of each suspect that is no rare word, from `first` to `end`.
// Returns how many numbers that is. `found` needs room for four numbers a token.
int find_suspects(const Context *context, const Passage *passage, int32_t first, int32_t end,
                  int32_t *found);
// Fills in the suspect's hypotheses, with their probabilities out of context.
void open_suspect(const Context *context, Suspect *suspect, Hypothesis *items);
// Returns the position after the suspect's last token.
int32_t end_of(const Suspect *suspect);
