#include "bundles/word_counts.h"

#include <math.h>
#include <string.h>

static const double NEW_WORD_PROBABILITY = 0.08;
static const float SMOOTHING = 4, LETTERS = 28;

// Returns the entry's row of counts, or null if the table lacks it.
static const uint16_t *counts_of(const WordCounts *table, uint32_t hash) {
    int32_t row = first_id_of(table->rows, hash);
    return row < 0 ? 0 : table->counts + (int64_t)row * table->languages;
}

static float widened(uint16_t upper_half) {
    uint32_t bits = (uint32_t)upper_half << 16;
    float count;
    memcpy(&count, &bits, sizeof count);
    return count;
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
        __builtin_prefetch(part_of(table->rows, window.runs[k]));
        __builtin_prefetch(part_of(table->rows, window.contexts[k]));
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
    const uint16_t *seen[MAX_LETTERS + 1][LONGEST_RUN], *totals[MAX_LETTERS + 1][LONGEST_RUN];
    for (int k = 0; k <= word->size; k++) {
        for (int run = 0; run < LONGEST_RUN; run++) {
            __builtin_prefetch(seen[k][run] = counts_of(table, windows[k].runs[run]));
            __builtin_prefetch(totals[k][run] = counts_of(table, windows[k].contexts[run]));
        }
    }
    // The languages are the innermost loop, so that the compiler can vectorise it.
    int languages = table->languages;
    uint16_t none[languages];
    for (int i = 0; i < languages; i++) probabilities[i] = 1, none[i] = 0;
    for (int k = 0; k <= word->size; k++) {
        float of_letter[languages];
        for (int i = 0; i < languages; i++) of_letter[i] = 1 / LETTERS;
        for (int run = 0; run < LONGEST_RUN; run++) {
            const uint16_t *count = seen[k][run] ? seen[k][run] : none;
            const uint16_t *total = totals[k][run] ? totals[k][run] : none;
            for (int i = 0; i < languages; i++) {
                of_letter[i] = (widened(count[i]) + SMOOTHING * of_letter[i]) /
                               (widened(total[i]) + SMOOTHING);
            }
        }
        for (int i = 0; i < languages; i++) {
            probabilities[i] = fmax(probabilities[i] * of_letter[i], 1e-290);
        }
    }
}

double new_word_probability(double by_letters) { return NEW_WORD_PROBABILITY * by_letters; }

void word_probabilities(const WordCounts *table, Key word, double *shares, double *by_letters) {
    const uint16_t *seen = counts_of(table, continue_crc(continue_crc(0, (Key){"=", 1}), word));
    for (int i = 0; i < table->languages; i++) shares[i] = seen ? widened(seen[i]) : 0;
    Letters letters;
    decode_key(word, &letters);
    probabilities_by_letters(table, &letters, by_letters);
}

void pair_shares(const WordCounts *table, Key first, Key second, double *shares) {
    uint32_t hash = continue_crc(continue_crc(0, (Key){"=", 1}), first);
    const uint16_t *seen =
        counts_of(table, continue_crc(continue_crc(hash, (Key){" ", 1}), second));
    for (int i = 0; i < table->languages; i++) shares[i] = seen ? widened(seen[i]) : 0;
}

void weigh_word(const WordCounts *table, Key word, double *log_probabilities) {
    double *by_letters = log_probabilities + table->languages;
    word_probabilities(table, word, log_probabilities, by_letters);
    for (int k = 0; k < table->languages; k++) {
        log_probabilities[k] = log(log_probabilities[k] + new_word_probability(by_letters[k]));
        by_letters[k] = log(by_letters[k]);
    }
}

void word_log_probabilities(const WordCounts *table, const char *words, int count,
                            double *log_probabilities) {
    for (; count--; log_probabilities += 2 * table->languages) {
        weigh_word(table, next_key(&words), log_probabilities);
    }
}
