#include "runtime/detection/script_languages.h"

#include "kernels/numbers.h"

enum { REACH = 2 };                           // stretches on each side that count in full
static const double STRETCHES_FROM_AFAR = 6;  // all the others together count as at most so many
// The probability that a stretch is in a language of its own, for each of its first words.
static const double CHANGE_PER_WORD = 0.015;
enum { MAX_WORDS = 10 };

static void weigh_stretch(const ScriptLanguages *script, const char **words,
                          const char **unaccented, int size, double *row) {
    for (int i = 0; i < script->languages; i++) row[i] = !script->identifier;
    if (script->identifier) {
        int known = script->identifier->table->languages + 1;
        double probabilities[known];
        identify(script->identifier, words, size, probabilities);
        for (int i = 0; i < known; i++) row[script->columns[i]] = probabilities[i];
    }
    if (script->latin) {
        double total = 0;
        for (int i = 0; i < script->latin->table->languages; i++) total += row[i];
        weigh_latin(script->latin, unaccented, size, row);
        for (int i = 0; i < script->latin->table->languages; i++) row[i] *= fmin(total, 1);
    }
    for (int i = 0; i < script->languages; i++) row[i] /= script->priors[i];
}

void weigh_stretches(const ScriptLanguages *script, const char *words, const char *unaccented,
                     const int32_t *sizes, int count, double *likelihoods) {
    for (int i = 0; i < count; i++) {
        weigh_stretch(script, &words, &unaccented, sizes[i], likelihoods + i * script->languages);
    }
}

static double chance_of_change(int size) { return CHANGE_PER_WORD * lesser(size, MAX_WORDS); }

void among_neighbours(double *rows, int count, int languages, const double *priors,
                      const int32_t *sizes, const int32_t *copies, double *scratch) {
    double (*likelihoods)[languages] = (void *)rows;
    // What each stretch says about the language around it, and the running sums of that.
    double (*evidence)[languages] = (void *)scratch, (*sums)[languages] = evidence + count;
    double usual[languages], distinct = 0;
    for (int k = 0; k < languages; k++) usual[k] = priors[k], sums[0][k] = 0;
    normalise(usual, languages);
    for (int i = 0; i < count; i++) {
        double change = chance_of_change(sizes[i]), expected = 0;
        for (int k = 0; k < languages; k++) expected += likelihoods[i][k] * usual[k];
        for (int k = 0; k < languages; k++) {
            evidence[i][k] = log((1 - change) * likelihoods[i][k] / expected + change);
            // A repeated stretch is no new evidence.
            sums[i + 1][k] = sums[i][k] + evidence[i][k] / copies[i];
        }
        distinct += 1.0 / copies[i];
    }
    double far_weight = fmin(1, STRETCHES_FROM_AFAR / distinct);
    for (int i = 0; i < count; i++) {
        double around[languages], change = chance_of_change(sizes[i]);
        for (int k = 0; k < languages; k++) {
            double near = sums[lesser(i + REACH + 1, count)][k] - sums[greater(i - REACH, 0)][k];
            around[k] = log(usual[k]) + (1 - far_weight) * (near - evidence[i][k] / copies[i]) +
                        far_weight * (sums[count][k] - evidence[i][k]);
        }
        softmax(around, languages);
        for (int k = 0; k < languages; k++) {
            likelihoods[i][k] *= (1 - change) * around[k] + change * usual[k];
        }
        normalise(likelihoods[i], languages);
    }
}
