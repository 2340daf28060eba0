#include "runtime/detection/identifier.h"

#include <string.h>

#include "kernels/numbers.h"

static const double RAREST_LOG_PROBABILITY = -11, MIN_LETTER_FIT = -5, RARE_SHARE = 3e-5;
static const double DAMPING = 0.3;  // the words of a text are not independent evidence
enum { SHORT_WORD = 3, LONG_WORD = 8, FEATURES = sizeof(LanguageFeatures) / sizeof(double) };

typedef union {
    LanguageFeatures named;
    double all[FEATURES];
} Features;

static double against_the_mean(double share, double mean) {
    return mean ? log((share + RARE_SHARE) / (mean + RARE_SHARE)) : 0;
}

static void add_word(const WordCounts *table, Key before, Key word, LanguageFeatures *features) {
    int languages = table->languages, letters = count_letters(word);
    double shares[languages], by_letters[languages], whole[languages], pairs[languages];
    pair_shares(table, before, word, pairs);
    word_probabilities(table, word, shares, by_letters);
    double total = 0, letter_total = 0, mean_share = 0, mean_pair = 0;
    for (int i = 0; i < languages; i++) {
        total += whole[i] = shares[i] + new_word_probability(by_letters[i]);
        letter_total += by_letters[i];
        mean_share += shares[i] / languages;
        mean_pair += pairs[i] / languages;
    }
    for (int i = 0; i < languages; i++) {
        LanguageFeatures *sums = features + i;
        double share = whole[i] / total, letter_share = by_letters[i] / letter_total;
        sums->soft_vote += log(share + 0.1);
        sums->vote += log(share + 1e-3);
        sums->hard_vote += log(share + 1e-6);
        sums->soft_letter_vote += log(letter_share + 0.05);
        sums->letter_vote += log(letter_share + 1e-4);
        sums->letter_fit += fmax(log(by_letters[i]) / (letters + 1), MIN_LETTER_FIT);
        if (shares[i] > 0) {
            sums->seen += 1;
            sums->seen_long += fmin(letters, LONG_WORD) / LONG_WORD;
            sums->commonness += fmax(0, log(shares[i]) - RAREST_LOG_PROBABILITY) / 8;
        } else {
            sums->unseen_short += letters <= SHORT_WORD;
        }
        sums->common_word_vote += against_the_mean(shares[i], mean_share);
        sums->common_pair_vote += against_the_mean(pairs[i], mean_pair);
        sums->words += 1;
    }
}

// Arabic vowel marks and tatweel are optional in every language.
static bool is_optional(uint32_t letter) {
    return letter == 0x640 || (letter >= 0x64B && letter <= 0x652) ||
           (letter >= 0x610 && letter <= 0x614);
}

Key next_plain_key(const char **keys, char *bytes) {
    Letters word;
    decode_key(next_key(keys), &word);
    char *end = bytes;
    for (const uint32_t *letter = word.items; letter < word.items + word.size; letter++) {
        bool is_stretched =
            letter + 2 < word.items + word.size && *letter == letter[1] && *letter == letter[2];
        if (!is_stretched && !is_optional(*letter)) end = encode_letters(letter, 1, end);
    }
    return (Key){bytes, (int)(end - bytes)};
}

static void describe_sentence(const WordCounts *table, const char **words, int size,
                              Features *features) {
    char bytes[2][MAX_BYTES];
    Key before = {"", 0};
    memset(features, 0, table->languages * sizeof *features);
    for (int i = 0; i < size; i++) {
        Key word = next_plain_key(words, bytes[i % 2]);
        // A word that is chanted over and over is one piece of evidence.
        if (!is_same_key(before, word) || !i) add_word(table, before, word, &features->named);
        before = word;
    }
    double damping = pow(features->named.words, DAMPING);
    for (int i = 0; i < table->languages; i++) {
        for (int k = 0; k < FEATURES; k++) features[i].all[k] /= damping;
    }
}

void describe_sentences(const WordCounts *table, const char *words, const int32_t *sizes,
                        int sentences, LanguageFeatures *features) {
    for (int i = 0; i < sentences; i++) {
        describe_sentence(table, &words, sizes[i], (Features *)features + i * table->languages);
    }
}

void identify(const Identifier *identifier, const char **words, int size, double *probabilities) {
    int languages = identifier->table->languages;
    Features features[languages];
    describe_sentence(identifier->table, words, size, features);
    memcpy(probabilities, identifier->log_priors, (languages + 1) * sizeof *probabilities);
    for (int i = 0; i < languages; i++) {
        for (int k = 0; k < FEATURES; k++) {
            probabilities[i] += identifier->weights[i * FEATURES + k] * features[i].all[k];
        }
    }
    softmax(probabilities, languages + 1);
}
