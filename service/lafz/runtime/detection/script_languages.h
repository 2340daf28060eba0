// Each stretch's language, among those of one script.
#pragma once

#include "runtime/detection/identifier.h"
#include "runtime/detection/latin.h"

// Either model may be null. `latin` divides what `identifier` gives to the first few languages,
// which it knows better.
typedef struct {
    const Identifier *identifier;
    const LatinDetector *latin;
    const int32_t *columns;  // for each of the identifier's languages, its index among all
    const double *priors;    // that the models assume
    int32_t languages;
} ScriptLanguages;

// Writes a row for each stretch: how likely its own words are in each language, to any scale.
// `unaccented` has the same words for `latin`.
void weigh_stretches(const ScriptLanguages *script, const char *words, const char *unaccented,
                     const int32_t *sizes, int count, double *likelihoods);

// Turns each row of likelihoods into probabilities. A text seldom changes its language, so each
// stretch also learns from the others. `copies` says how many stretches have each one's words.
// `scratch` needs 2 * count + 1 rows.
void among_neighbours(double *rows, int count, int languages, const double *priors,
                      const int32_t *sizes, const int32_t *copies, double *scratch);
