// The votes of a text's words for each language.
#pragma once

// `evidence` comes from `word_log_probabilities`. For each floor, `votes` gets a row with each
// language's sum, over the words, of log(its share of the word's probability + the floor).
void count_votes(const double *evidence, int words, int languages, const double *floors, int count,
                 double *votes);
