#include "jobs/spelling/ranking/word_features.h"

#include "kernels/numbers.h"

typedef struct {
    PairFeatures pair;
    LexiconFeatures described, typed;
    float costs[];
} Row;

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
                          Row *row) {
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
    for (int i = 0; i < edit_costs->models; i++) row->costs[i] = costs[i];
}

void describe_hypotheses(const WordDescriber *describer, const char *keys, const int64_t *rows,
                         const bool *are_known, const int64_t *bounds, const double *analyses,
                         int words, float *features) {
    int width = sizeof(Row) / sizeof(float) + describer->edit_costs->models;
    for (int owner = 0; owner < words; owner++) {
        Word typed, other;
        for (int64_t i = bounds[owner]; i < bounds[owner + 1]; i++) {
            int64_t hypothesis = i - bounds[owner];
            Word *described = hypothesis == AS_TYPED ? &typed : &other;
            read_word(describer, next_key(&keys), rows[i], are_known[i], described);
            Row *row = (Row *)(features + i * width);
            row->pair = (PairFeatures){
                .as_typed = hypothesis == AS_TYPED,
                .not_found = hypothesis == NOT_FOUND,
                .typed_lemma_count = log_count(analyses[2 * owner]),
                .typed_compound_count = log_count(analyses[2 * owner + 1]),
            };
            describe_pair(describer->edit_costs, described, &typed, row);
        }
    }
}
