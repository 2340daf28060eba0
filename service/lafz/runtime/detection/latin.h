// The votes of a text's words for each language.
#pragma once

// `evidence` is what `word_log_chances` gave. `votes` gets a row for each floor: the sum of the
// logs of each word's share among the languages, to which that floor is added.
void count_votes(const double *evidence, int words, int languages, const double *floors, int count,
                 double *votes);
