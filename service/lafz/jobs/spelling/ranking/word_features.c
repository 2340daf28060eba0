#include "jobs/spelling/ranking/word_features.h"

#include "kernels/numbers.h"

typedef struct {
    Letters letters, sounds;
    LexiconFeatures features;
    bool is_misspelt;
} Word;

// A word from the caller's list competes as if it were common and in a dictionary.
static void read_word(const WordDescriber *describer, Key key, int64_t row, bool is_known,
                      Word *word) {
    const Vocabulary *vocabulary = describer->vocabulary;
    decode_key(key, &word->letters);
    encode_sounds(describer->encoder, &word->letters, &word->sounds);
    int marks = row == ABSENT ? 0 : vocabulary->marks[row];
    word->is_misspelt = marks & MISSPELT;
    // A known misspelling gets no credit for being common.
    bool is_sound = row != ABSENT && !word->is_misspelt;
    int count = is_sound ? vocabulary->counts[row] : 0;
    word->features = (LexiconFeatures){
        .count = log_count(is_known ? greater(count, describer->trusted_count) : count),
        .per_billion = log_count(is_sound ? vocabulary->per_billion[row] : 0),
        .listed = (is_sound && marks & LISTED) || is_known,
        .validated = marks & (VALIDATED | ENGLISH) || is_known,
        .length = word->letters.size,
    };
}

static void describe_pair(const EditCosts *edit_costs, const Word *described, const Word *typed,
                          WordFeatures *row) {
    double costs[edit_costs->models + 1];
    float longest = greater(described->letters.size, typed->letters.size);
    row->pair.typed_misspelt = typed->is_misspelt;
    row->pair.distance = osa_distance(&described->letters, &typed->letters);
    row->pair.phonetic_distance = osa_distance(&described->sounds, &typed->sounds);
    row->pair.edits = cost_edits(edit_costs, &described->letters, &typed->letters, costs);
    row->pair.same_start = common_start(&described->letters, &typed->letters) / longest;
    row->pair.same_end = common_end(&described->letters, &typed->letters) / longest;
    row->described = described->features;
    row->typed = typed->features;
    for (int i = 0; i < edit_costs->models; i++) ((float *)(row + 1))[i] = costs[i];
}

void describe_hypotheses(const WordDescriber *describer, const RareWords *batch, float assumed,
                         float *features) {
    int width = sizeof(WordFeatures) / sizeof(float) + describer->edit_costs->models;
    for (const RareWord *word = batch->words; word < batch->words + batch->count; word++) {
        Word typed, other;
        for (int i = 0; i < word->hypotheses.size; i++, features += width) {
            const Hypothesis *one = word->hypotheses.items + i;
            bool is_known = batch->known->size && find_word(batch->known, one->word) != ABSENT;
            Word *described = i == AS_TYPED ? &typed : &other;
            read_word(describer, one->word, word->rows[i], is_known, described);
            WordFeatures *row = (WordFeatures *)features;
            row->pair = (PairFeatures){
                .as_typed = i == AS_TYPED,
                .not_found = i == NOT_FOUND,
                .typed_lemma_count = log_count(word->lemma_count),
                .typed_compound_count = log_count(word->compound_count),
                .similarity = isnan(one->similarity) ? assumed : one->similarity,
            };
            describe_pair(describer->edit_costs, described, &typed, row);
        }
    }
}
