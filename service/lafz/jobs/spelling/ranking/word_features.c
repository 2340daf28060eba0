#include "jobs/spelling/ranking/word_features.h"

#include "kernels/numbers.h"

typedef struct {
    PairFeatures pair;
    LexiconFeatures own, typed;
    float costs[];
} Row;

typedef struct {
    Letters letters, sounds;
    LexiconFeatures features;
    bool is_misspelt;
} Word;

// A caller's own word competes as a common, listed one.
static void read_word(const WordDescriber *describer, Key key, int64_t row, bool is_known,
                      Word *word) {
    const Vocabulary *vocabulary = describer->vocabulary;
    decode_key(key, &word->letters);
    encode_sounds(describer->encoder, &word->letters, &word->sounds);
    int marks = row == ABSENT ? 0 : vocabulary->marks[row];
    word->is_misspelt = marks & MISSPELT;
    // However common a misspelling is, that says nothing for it.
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

static void describe_pair(const EditCosts *edit_costs, const Word *own, const Word *typed,
                          Row *row) {
    double costs[edit_costs->models + 1];
    float longest = greater(own->letters.size, typed->letters.size);
    row->pair.typed_misspelt = typed->is_misspelt;
    row->pair.distance = osa_distance(&own->letters, &typed->letters);
    row->pair.phonetic_distance = osa_distance(&own->sounds, &typed->sounds);
    row->pair.edits = cost_edits(edit_costs, &own->letters, &typed->letters, costs);
    row->pair.same_start = common_start(&own->letters, &typed->letters) / longest;
    row->pair.same_end = common_end(&own->letters, &typed->letters) / longest;
    row->own = own->features;
    row->typed = typed->features;
    for (int at = 0; at < edit_costs->models; at++) row->costs[at] = costs[at];
}

void describe_hypotheses(const WordDescriber *describer, const char *keys, const int64_t *rows,
                         const bool *are_known, const int64_t *bounds, const double *analyses,
                         int words, float *features) {
    int width = sizeof(Row) / sizeof(float) + describer->edit_costs->models;
    for (int owner = 0; owner < words; owner++) {
        Word typed, other;
        for (int64_t at = bounds[owner]; at < bounds[owner + 1]; at++) {
            int64_t hypothesis = at - bounds[owner];
            Word *own = hypothesis == AS_TYPED ? &typed : &other;
            read_word(describer, next_key(&keys), rows[at], are_known[at], own);
            Row *row = (Row *)(features + at * width);
            row->pair = (PairFeatures){
                .as_typed = hypothesis == AS_TYPED,
                .not_found = hypothesis == NOT_FOUND,
                .typed_lemma_count = log_count(analyses[2 * owner]),
                .typed_compound_count = log_count(analyses[2 * owner + 1]),
            };
            describe_pair(describer->edit_costs, own, &typed, row);
        }
    }
}
