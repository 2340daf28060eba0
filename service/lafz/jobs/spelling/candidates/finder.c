#include "jobs/spelling/candidates/finder.h"

#include "kernels/numbers.h"

static const double MIN_LOG_SHARE = -1.5;  // of the typed word's count, for a word one edit from it
enum { COSINES_COMPUTED = 128 };
// A bundle that needs finer CNNvecs needs a search that misses next to nothing, too.
enum { FINE_COSINES_COMPUTED = 2048 };

static RareWord *open_word(const Finder *finder, const RareWords *batch, int index, Key typed) {
    RareWord *word = batch->words + index;
    word->hypotheses =
        hypotheses_about(typed, (Key){0}, batch->hypotheses + index * batch->capacity);
    word->rows = batch->rows + index * batch->capacity;
    word->rows[AS_TYPED] = word->rows[NOT_FOUND] = find_word(finder->vocabulary->lexicon, typed);
    return word;
}

static void add_once(RareWord *word, Key key, int32_t row) {
    for (int i = 0; i < word->hypotheses.size; i++) {
        Key other = word->hypotheses.items[i].word;
        if (row == ABSENT ? is_same_key(other, key) : word->rows[i] == row) return;
    }
    word->rows[word->hypotheses.size] = row;
    add_hypothesis(&word->hypotheses, key, NAN, 0);
}

static void add_similar(const Finder *finder, RareWord *word, double floor) {
    int32_t rows[finder->similar->kept];
    int count = find_similar(finder->similar, word->hypotheses.items->word, floor, rows);
    for (int i = 0; i < count; i++) {
        add_once(word, word_at(finder->vocabulary->lexicon, rows[i]), rows[i]);
    }
}

static void add_known(const Finder *finder, const WordList *known, RareWord *word) {
    for (int i = 0; i < word->known_count; i++) {
        Key key = word_at(known, word->known_rows[i]);
        add_once(word, key, find_word(finder->vocabulary->lexicon, key));
    }
}

static void add_nearest(const Finder *finder, RareWord *word, const float *direction,
                        Compared *scratch) {
    const Vocabulary *vocabulary = finder->vocabulary;
    int32_t ids[BY_COSINE];
    int compared = finder->nearest->cnnvecs->remainders ? FINE_COSINES_COMPUTED : COSINES_COMPUTED;
    int count = find_nearest(finder->nearest, direction, compared, BY_COSINE, scratch, ids);
    for (int i = 0; i < count; i++) {
        int32_t row = vocabulary->top_rows[ids[i]];
        if (vocabulary->marks[row] & MISSPELT) continue;
        add_once(word, word_at(vocabulary->top_words, ids[i]), row);
    }
}

int find_strongest(const Finder *finder, const RareWords *batch, const char *keys) {
    int size = 0;
    for (int i = 0; i < batch->count; i++) {
        RareWord *word = open_word(finder, batch, i, next_key(&keys));
        double count = word->rows[AS_TYPED] == ABSENT ? 0 : finder->vocabulary->counts[*word->rows];
        add_similar(finder, word, log_count(count) + MIN_LOG_SHARE - finder->similar->edit_cost);
        add_known(finder, batch->known, word);
        size += word->hypotheses.size;
    }
    return size;
}

static float length_of(const float *vector, int width) {
    return sqrtf(product_of(vector, vector, width));
}

static float as_cosine(float rounded) { return fmaxf(-1, fminf(1, rounded)); }

int find_candidates(const Finder *finder, const RareWords *batch, const char *keys, float *cnnvecs,
                    Compared *scratch) {
    int size = 0, width = finder->nearest->cnnvecs->width;
    for (int i = 0; i < batch->count; i++, cnnvecs += width) {
        float length = length_of(cnnvecs, width);
        for (int k = 0; k < width; k++) cnnvecs[k] /= length;
        RareWord *word = open_word(finder, batch, i, next_key(&keys));
        add_similar(finder, word, -INFINITY);
        add_nearest(finder, word, cnnvecs, scratch);
        add_known(finder, batch->known, word);
        for (int k = FIRST_CANDIDATE; k < word->hypotheses.size; k++) {
            Hypothesis *one = word->hypotheses.items + k;
            int32_t id = find_word(finder->vocabulary->top_words, one->word);
            if (id != ABSENT)
                one->similarity = as_cosine(cosine_with(finder->nearest, id, cnnvecs));
        }
        size += word->hypotheses.size;
    }
    return size;
}

int list_unmeasured(const RareWords *batch, bool *wanted, char *keys) {
    int size = 0;
    for (const RareWord *word = batch->words; word < batch->words + batch->count; word++) {
        for (int i = 0; i < word->hypotheses.size; i++, wanted++) {
            const Hypothesis *one = word->hypotheses.items + i;
            if (!(*wanted &= isnan(one->similarity) != 0)) continue;
            if (keys) write_key(one->word, keys + size);
            size += one->word.size + 1;
        }
    }
    return size;
}

void measure_candidates(const RareWords *batch, const bool *wanted, const float *directions,
                        const float *cnnvecs, int width) {
    for (int owner = 0; owner < batch->count; owner++, directions += width) {
        const Hypotheses *list = &batch->words[owner].hypotheses;
        for (int i = 0; i < list->size; i++) {
            if (!*wanted++) continue;
            float product = product_of(directions, cnnvecs, width);
            list->items[i].similarity = as_cosine(product / length_of(cnnvecs, width));
            cnnvecs += width;
        }
    }
}
