// Suspects the spaces: a word that may be two, and two words that may be one.
#pragma once
#include "jobs/spelling/candidates/finder.h"
#include "jobs/spelling/passage.h"

typedef struct {
    const Ngrams *ngrams;
    const WordList *corrections;  // the listed misspellings
    double error_probability;     // of a wrong space. At 0, spaces are left alone.
} Spaces;

bool is_misspelt(const Spaces *spaces, Key key);
// Adds to each word's hypotheses the likeliest ways to read it as two words.
void add_cuts(const Spaces *spaces, const RareWords *batch);
// Returns whether the token at `position` and the next may be one word. If so, it fills `list`,
// whose items need room for one candidate.
bool read_as_one(const Spaces *spaces, const Passage *passage, int32_t position, Hypotheses *list);
