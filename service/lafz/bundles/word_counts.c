#include "bundles/word_counts.h"

#include <math.h>

static const double NEW_WORD_CHANCE = 0.08, SMOOTHING = 4, LETTERS = 28;

// Null if there are none.
static const float *counts_of(const WordCounts *table, uint32_t hash) {
    const int32_t *bounds = table->directory + (hash >> DIRECTORY_SHIFT);
    for (int32_t at = bounds[0]; at < bounds[1]; at++) {
        if (table->hashes[at] == hash) return table->counts + (int64_t)at * table->languages;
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
    Window own;
    for (int at = 0; at < LONGEST_RUN; at++) {
        uint32_t context = at ? before->runs[at - 1] : 0;
        own.runs[at] = continue_crc(context, key);
        own.contexts[at] = continue_crc(context, (Key){"?", 1});
        __builtin_prefetch(table->directory + (own.runs[at] >> DIRECTORY_SHIFT));
        __builtin_prefetch(table->directory + (own.contexts[at] >> DIRECTORY_SHIFT));
    }
    return own;
}

static void chances_by_letters(const WordCounts *table, const Letters *word, double *chances) {
    Window windows[MOST_LETTERS + 1], window = {0};
    for (int at = 1; at < LONGEST_RUN; at++) window = next_window(table, &window, '^');
    for (int at = 0; at <= word->size; at++) {
        windows[at] = window = next_window(table, &window, at < word->size ? word->at[at] : '$');
    }
    // All are found before any is read, so that the processor fetches them together.
    const float *seen[MOST_LETTERS + 1][LONGEST_RUN], *totals[MOST_LETTERS + 1][LONGEST_RUN];
    for (int at = 0; at <= word->size; at++) {
        for (int run = 0; run < LONGEST_RUN; run++) {
            __builtin_prefetch(seen[at][run] = counts_of(table, windows[at].runs[run]));
            __builtin_prefetch(totals[at][run] = counts_of(table, windows[at].contexts[run]));
        }
    }
    for (int language = 0; language < table->languages; language++) {
        chances[language] = 1;
        for (int at = 0; at <= word->size; at++) {
            double chance = 1 / LETTERS;
            for (int run = 0; run < LONGEST_RUN; run++) {
                double count = seen[at][run] ? seen[at][run][language] : 0;
                double total = totals[at][run] ? totals[at][run][language] : 0;
                chance = (count + SMOOTHING * chance) / (total + SMOOTHING);
            }
            chances[language] = fmax(chances[language] * chance, 1e-290);
        }
    }
}

double new_word_probability(double by_letters) { return NEW_WORD_CHANCE * by_letters; }

void word_probabilities(const WordCounts *table, Key word, double *shares, double *by_letters) {
    const float *seen = counts_of(table, continue_crc(continue_crc(0, (Key){"=", 1}), word));
    for (int i = 0; i < table->languages; i++) shares[i] = seen ? seen[i] : 0;
    Letters letters;
    decode_key(word, &letters);
    chances_by_letters(table, &letters, by_letters);
}

void pair_shares(const WordCounts *table, Key first, Key second, double *shares) {
    uint32_t hash = continue_crc(continue_crc(0, (Key){"=", 1}), first);
    const float *seen = counts_of(table, continue_crc(continue_crc(hash, (Key){" ", 1}), second));
    for (int i = 0; i < table->languages; i++) shares[i] = seen ? seen[i] : 0;
}

void word_log_chances(const WordCounts *table, const char *words, int count, double *log_chances) {
    for (; count--; log_chances += 2 * table->languages) {
        double *by_letters = log_chances + table->languages;
        word_probabilities(table, next_key(&words), log_chances, by_letters);
        for (int at = 0; at < table->languages; at++) {
            log_chances[at] = log(log_chances[at] + new_word_probability(by_letters[at]));
            by_letters[at] = log(by_letters[at]);
        }
    }
}
