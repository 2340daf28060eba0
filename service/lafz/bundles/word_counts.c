#include "bundles/word_counts.h"

#include <math.h>

static const double NEW_WORD_PROBABILITY = 0.08, SMOOTHING = 4, LETTERS = 28;

// Returns the entry's row of counts, or null if the table lacks it.
static const float *counts_of(const WordCounts *table, uint32_t hash) {
    const int32_t *bounds = table->directory + (hash >> DIRECTORY_SHIFT);
    for (int32_t k = bounds[0]; k < bounds[1]; k++) {
        if (table->hashes[k] == hash) return table->counts + (int64_t)k * table->languages;
    }
    return 0;
}

// The hashes of the runs that end with one letter, shortest first, and of their contexts.
typedef struct {
    uint32_t runs[LONGEST_RUN], contexts[LONGEST_RUN];
} Window;

static Window next_window(const WordCounts *table, const Window *before, uint32_t letter) {
    char bytes[4];
    Key key = {bytes, (int)(encode_letters(&letter, 1, bytes) - bytes)};
    Window window;
    for (int k = 0; k < LONGEST_RUN; k++) {
        uint32_t context = k ? before->runs[k - 1] : 0;
        window.runs[k] = continue_crc(context, key);
        window.contexts[k] = continue_crc(context, (Key){"?", 1});
        __builtin_prefetch(table->directory + (window.runs[k] >> DIRECTORY_SHIFT));
        __builtin_prefetch(table->directory + (window.contexts[k] >> DIRECTORY_SHIFT));
    }
    return window;
}

static void probabilities_by_letters(const WordCounts *table, const Letters *word,
                                     double *probabilities) {
    Window windows[MAX_LETTERS + 1], window = {0};
    for (int k = 1; k < LONGEST_RUN; k++) window = next_window(table, &window, '^');
    for (int k = 0; k <= word->size; k++) {
        windows[k] = window = next_window(table, &window, k < word->size ? word->items[k] : '$');
    }
    // All counts are looked up before any is read, so that the processor fetches them together.
    const float *seen[MAX_LETTERS + 1][LONGEST_RUN], *totals[MAX_LETTERS + 1][LONGEST_RUN];
    for (int k = 0; k <= word->size; k++) {
        for (int run = 0; run < LONGEST_RUN; run++) {
            __builtin_prefetch(seen[k][run] = counts_of(table, windows[k].runs[run]));
            __builtin_prefetch(totals[k][run] = counts_of(table, windows[k].contexts[run]));
        }
    }
    for (int language = 0; language < table->languages; language++) {
        probabilities[language] = 1;
        for (int k = 0; k <= word->size; k++) {
            double probability = 1 / LETTERS;
            for (int run = 0; run < LONGEST_RUN; run++) {
                double count = seen[k][run] ? seen[k][run][language] : 0;
                double total = totals[k][run] ? totals[k][run][language] : 0;
                probability = (count + SMOOTHING * probability) / (total + SMOOTHING);
            }
            probabilities[language] = fmax(probabilities[language] * probability, 1e-290);
        }
    }
}

double new_word_probability(double by_letters) { return NEW_WORD_PROBABILITY * by_letters; }

void word_probabilities(const WordCounts *table, Key word, double *shares, double *by_letters) {
    const float *seen = counts_of(table, continue_crc(continue_crc(0, (Key){"=", 1}), word));
    for (int i = 0; i < table->languages; i++) shares[i] = seen ? seen[i] : 0;
    Letters letters;
    decode_key(word, &letters);
    probabilities_by_letters(table, &letters, by_letters);
}

void pair_shares(const WordCounts *table, Key first, Key second, double *shares) {
    uint32_t hash = continue_crc(continue_crc(0, (Key){"=", 1}), first);
    const float *seen = counts_of(table, continue_crc(continue_crc(hash, (Key){" ", 1}), second));
    for (int i = 0; i < table->languages; i++) shares[i] = seen ? seen[i] : 0;
}

void word_log_probabilities(const WordCounts *table, const char *words, int count,
                            double *log_probabilities) {
    for (; count--; log_probabilities += 2 * table->languages) {
        double *by_letters = log_probabilities + table->languages;
        word_probabilities(table, next_key(&words), log_probabilities, by_letters);
        for (int k = 0; k < table->languages; k++) {
            log_probabilities[k] = log(log_probabilities[k] + new_word_probability(by_letters[k]));
            by_letters[k] = log(by_letters[k]);
        }
    }
}
