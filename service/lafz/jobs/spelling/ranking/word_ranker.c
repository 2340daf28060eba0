#include "jobs/spelling/ranking/word_ranker.h"

#include "kernels/numbers.h"

static const double TIMES_AS_COMMON = 50;
// Frequency lists come from the web, and hold its slips too.
static const double TIMES_AS_COMMON_IN_LISTS = 500;
static const float MIN_LOG_ODDS = -3;
enum { MIN_LENGTH = 6 };  // one edit from a shorter word is too often another word

static WordFeatures *row_at(float *features, int width, int index) {
    return (WordFeatures *)(features + index * width);
}

static double count_of(float log_count) { return round(expm1(log_count)); }

static bool is_rare_spelling(float *features, int width, int size) {
    const WordFeatures *first = row_at(features, width, AS_TYPED);
    LexiconFeatures typed = first->described;
    if (!typed.count || typed.length < MIN_LENGTH) return false;
    if (typed.listed || first->pair.typed_lemma_count) return false;
    for (int i = FIRST_CANDIDATE; i < size; i++) {
        const WordFeatures *row = row_at(features, width, i);
        if (row->pair.distance == 1 && row->pair.phonetic_distance == 0 &&
            count_of(row->described.count) >= TIMES_AS_COMMON * count_of(typed.count) &&
            count_of(row->described.per_billion) >=
                TIMES_AS_COMMON_IN_LISTS * count_of(typed.per_billion))
            return true;
    }
    return false;
}

void flag_unseen(const RareWords *batch, float *features, int width) {
    for (RareWord *word = batch->words; word < batch->words + batch->count; word++) {
        int size = word->hypotheses.size;
        bool is_rare = is_rare_spelling(features, width, size);
        word->hypotheses.always_flagged = is_rare || word->rows[AS_TYPED] == ABSENT ||
                                          row_at(features, width, AS_TYPED)->pair.typed_misspelt;
        for (int i = 0; is_rare && i < size; i++) {
            WordFeatures *row = row_at(features, width, i);
            row->typed.count = 0;
            if (i < FIRST_CANDIDATE) row->described.count = 0;
        }
        features += size * width;
    }
}

bool choose_to_measure(const RareWords *batch, const float *logits, bool *wanted) {
    bool has_unmeasured = false;
    for (const RareWord *word = batch->words; word < batch->words + batch->count; word++) {
        float least = highest_of(logits, word->hypotheses.size) + MIN_LOG_ODDS;
        for (int i = 0; i < word->hypotheses.size; i++, logits++) {
            bool is_unmeasured = isnan(word->hypotheses.items[i].similarity);
            *wanted++ = is_unmeasured && *logits > least;
            has_unmeasured |= is_unmeasured;
        }
    }
    return has_unmeasured;
}

void update_cosines(const RareWords *batch, float assumed, float *features, int width) {
    for (const RareWord *word = batch->words; word < batch->words + batch->count; word++) {
        for (int i = 0; i < word->hypotheses.size; i++, features += width) {
            float cosine = word->hypotheses.items[i].similarity;
            ((WordFeatures *)features)->pair.similarity = isnan(cosine) ? assumed : cosine;
        }
    }
}

void weigh_hypotheses(const RareWords *batch, const float *logits) {
    for (RareWord *word = batch->words; word < batch->words + batch->count; word++) {
        Hypotheses *list = &word->hypotheses;
        for (int i = 0; i < list->size; i++) list->items[i].log_probability = *logits++;
        normalise_hypotheses(list);
    }
}
