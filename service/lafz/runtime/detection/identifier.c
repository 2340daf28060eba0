#include "runtime/detection/identifier.h"

#include <math.h>
#include <string.h>

static const double RAREST_LOG_PROBABILITY = -11, MIN_LETTER_FIT = -5, RARE_SHARE = 3e-5;
enum { SHORT_WORD = 3, LONG_WORD = 8 };

static double against_the_mean(const double *shares, int languages, int language) {
    double total = 0;
    for (int i = 0; i < languages; i++) total += shares[i];
    return total ? log((shares[language] + RARE_SHARE) / (total / languages + RARE_SHARE)) : 0;
}

static bool is_same(Key one, Key other) {
    return one.size == other.size && !memcmp(one.bytes, other.bytes, one.size);
}

static void add_word(const WordCounts *table, Key before, Key word, LanguageFeatures *features) {
    int languages = table->languages, letters = count_letters(word);
    double shares[languages], by_letters[languages], whole[languages], pairs[languages];
    pair_shares(table, before, word, pairs);
    word_probabilities(table, word, shares, by_letters);
    double total = 0, letter_total = 0;
    for (int i = 0; i < languages; i++) {
        total += whole[i] = shares[i] + new_word_probability(by_letters[i]);
        letter_total += by_letters[i];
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
        sums->common_word_vote += against_the_mean(shares, languages, i);
        sums->common_pair_vote += against_the_mean(pairs, languages, i);
        sums->words += 1;
    }
}

void add_language_features(const WordCounts *table, const char *words, const int32_t *sizes,
                           int sentences, LanguageFeatures *features) {
    for (int sentence = 0; sentence < sentences; sentence++, features += table->languages) {
        Key before = {"", 0};
        for (int i = 0; i < sizes[sentence]; i++) {
            Key word = next_key(&words);
            // A word that is chanted over and over is one piece of evidence.
            if (!is_same(before, word) || !i) add_word(table, before, word, features);
            before = word;
        }
    }
}
