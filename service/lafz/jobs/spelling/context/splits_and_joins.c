#include "jobs/spelling/context/splits_and_joins.h"

#include "kernels/numbers.h"
#include "kernels/top_k.h"

static const double WORTH_A_LOOK = 0.01;

bool is_misspelt(const Spaces *spaces, Key key) {
    const Vocabulary *vocabulary = spaces->ngrams->vocabulary;
    int32_t row = find_word(vocabulary->lexicon, key);
    return (row != ABSENT && vocabulary->marks[row] & MISSPELT) ||
           find_word(spaces->corrections, key) != ABSENT;
}

// Returns the log of how much commoner a pair of words is than the one word of their letters.
static double odds_of_pair(const Spaces *spaces, const int64_t *pair, int64_t whole) {
    const Ngrams *ngrams = spaces->ngrams;
    double odds = ngram_probability(ngrams, pair, 1) * ngram_probability(ngrams, pair, 2) /
                  ngram_probability(ngrams, &whole, 1);
    // The words that a lexicon lacks are many, so each is far rarer than one that it has.
    return log(odds) - (whole == UNKNOWN_ID ? log(spaces->error_probability) : 0);
}

static bool is_sound(const Spaces *spaces, Key key) {
    const Vocabulary *vocabulary = spaces->ngrams->vocabulary;
    int32_t row = find_word(vocabulary->lexicon, key);
    return row != ABSENT && vocabulary->counts[row] && !is_misspelt(spaces, key);
}

static void cut_word(const Spaces *spaces, Hypotheses *list) {
    const Vocabulary *vocabulary = spaces->ngrams->vocabulary;
    Hypothesis typed = list->items[AS_TYPED];
    const char *bytes = typed.word.bytes;
    Scored best[MAX_CUTS];
    TopK top_k = {best, MAX_CUTS, 0};
    for (int cut = 1; cut < typed.word.size; cut++) {
        Key first = {bytes, cut}, last = {bytes + cut, typed.word.size - cut};
        if (continues_letter(bytes[cut]) || !is_sound(spaces, first) || !is_sound(spaces, last))
            continue;
        int64_t pair[] = {token_id(vocabulary, first), token_id(vocabulary, last)};
        offer(&top_k, odds_of_pair(spaces, pair, token_id(vocabulary, typed.word)), cut);
    }
    for (const Scored *one = best; one < best + top_k.size; one++) {
        double log_odds = typed.log_probability + log(spaces->error_probability) + one->score;
        Hypothesis *added = add_hypothesis(list, (Key){bytes, one->item}, 1, log_odds);
        added->second = (Key){bytes + one->item, typed.word.size - one->item};
    }
    if (top_k.size) normalise_hypotheses(list);
}

void add_cuts(const Spaces *spaces, const RareWords *batch) {
    for (RareWord *word = batch->words; word < batch->words + batch->count; word++) {
        if (spaces->error_probability && !word->is_regular) cut_word(spaces, &word->hypotheses);
    }
}

bool read_as_one(const Spaces *spaces, const Passage *passage, int32_t position, Hypotheses *list) {
    if (!spaces->error_probability || position + 1 >= passage->length) return false;
    const Vocabulary *vocabulary = spaces->ngrams->vocabulary;
    Key first = passage->keys[position], last = passage->keys[position + 1];
    char bytes[MAX_BYTES];
    Key whole = {bytes, first.size + last.size};
    if (whole.size > MAX_BYTES) return false;
    memcpy(bytes, first.bytes, first.size);
    memcpy(bytes + first.size, last.bytes, last.size);
    int32_t row = find_word(vocabulary->lexicon, whole);
    if (row == ABSENT) return false;
    double log_odds = log(spaces->error_probability) -
                      odds_of_pair(spaces, passage->ids + position, token_id(vocabulary, whole));
    if (log_odds <= log(WORTH_A_LOOK) || is_misspelt(spaces, whole)) return false;
    *list = hypotheses_about(first, last, list->items);
    add_hypothesis(list, word_at(vocabulary->lexicon, row), 1, log_odds);
    normalise_hypotheses(list);
    return true;
}
