#include "runtime/transliteration/proposals.h"

#include "kernels/numbers.h"
#include "kernels/top_k.h"

static const double UNPROPOSED = 1e-5;  // the probability of a spelling that the search missed
// In log counts. The more often a word was seen as a native one, the commoner it must be in
// English.
static const double COMMON_ENGLISH = 15.5, ENGLISH_PER_SIGHTING = 3;

static double frequency_of(const Vocabulary *vocabulary, double billions, int32_t row) {
    return row == ABSENT ? 0 : vocabulary->counts[row] + vocabulary->per_billion[row] * billions;
}

// Returns a key's row in the lexicon. For a key of several words, that is the rarest one's.
static int32_t rarest_row(const Vocabulary *vocabulary, double billions, Key key) {
    int32_t rarest = ABSENT;
    double least = INFINITY;
    for (int start = 0, end = 0; end <= key.size; end++) {
        if (end < key.size && key.bytes[end] != ' ') continue;
        int32_t row = find_word(vocabulary->lexicon, (Key){key.bytes + start, end - start});
        double frequency = frequency_of(vocabulary, billions, row);
        if (end > start && frequency < least) rarest = row, least = frequency;
        start = end + 1;
    }
    return rarest;
}

void describe_spellings(const Vocabulary *vocabulary, double billions, const RomanWord *words,
                        int count, const char *keys, const Proposal *proposals, float *features) {
    SpellingFeatures *rows = (SpellingFeatures *)features;
    for (const RomanWord *word = words; word < words + count; proposals += word++->spellings) {
        double best = 0, total = 0;
        for (int i = 0; i < word->spellings; i++) {
            best = fmax(best, proposals[i].probability);
            total += proposals[i].sightings;
        }
        for (const Proposal *one = proposals; one < proposals + word->spellings; one++) {
            Key key = next_key(&keys);
            int32_t row = rarest_row(vocabulary, billions, key);
            int marks = row == ABSENT ? 0 : vocabulary->marks[row];
            *rows++ = (SpellingFeatures){
                .prior = log(one->probability + UNPROPOSED),
                .best_prior = log(best + UNPROPOSED),
                .sightings = log_count(one->sightings),
                .share_of_sightings = one->sightings / (total + 1),
                .all_sightings = log_count(total),
                .in_chat = one->in_chat,
                .spelt_out = one->is_spelt_out,
                .capitals = word->capitals == ALL_CAPITALS,
                .length = log(greater(word->letters, 1)),
                .frequency = log_count(frequency_of(vocabulary, billions, row)),
                .count = row == ABSENT ? 0 : log_count(vocabulary->counts[row]),
                .known = row != ABSENT,
                .two_words = memchr(key.bytes, ' ', key.size) != 0,
                .listed = (marks & LISTED) != 0,
                .validated = (marks & VALIDATED) != 0,
                .name = (marks & NAME) != 0,
                .misspelt = (marks & MISSPELT) != 0,
                .english = word->english,
                .by_sound = one->by_sound,
                .in_names = one->in_names,
                .titled = word->capitals % ALL_CAPITALS,
                .variant = one->is_variant,
            };
        }
    }
}

// The lists that may give a word's spelling, the most trusted first.
enum { CHAT, NAMES, BY_SOUND, LISTS };

// A name must have a capital, or be no common word.
static bool is_in_list(const RomanWord *word, const SpellingFeatures *row, int list) {
    if (list == NAMES)
        return row->in_names && (word->capitals == NAME_CAPITAL || !row->all_sightings);
    if (word->capitals == ALL_CAPITALS) return false;
    if (list == CHAT) return row->in_chat;
    bool is_english = row->english > COMMON_ENGLISH + ENGLISH_PER_SIGHTING * row->all_sightings;
    return is_english && row->by_sound && row->known;
}

// The ranker's dev text has little chat and few names, so it trusts the lists too little. The
// first list that has the word gets as much again as all the spellings have together.
static void favour_listed(const RomanWord *word, const SpellingFeatures *rows, double *weights) {
    for (int list = 0; list < LISTS; list++) {
        double listed = 0;
        for (int i = 0; i < word->spellings; i++)
            listed += weights[i] * is_in_list(word, rows + i, list);
        if (!listed) continue;
        for (int i = 0; i < word->spellings; i++) {
            if (is_in_list(word, rows + i, list)) weights[i] *= 1 + 1 / listed;
        }
        normalise(weights, word->spellings);
        return;
    }
}

static double fit_of(const SpellingFeatures *row) {
    double typed_so =
        exp(row->prior) + row->share_of_sightings + row->in_chat + row->by_sound + row->in_names;
    return fmin(typed_so, 1) * exp(row->frequency);
}

void choose_spellings(const RomanWord *words, int count, const float *features, const float *logits,
                      int32_t *best, double *probabilities, double *fits) {
    const SpellingFeatures *rows = (const SpellingFeatures *)features;
    for (int owner = 0; owner < count; rows += words[owner++].spellings) {
        int size = words[owner].spellings;
        double weights[size];
        for (int i = 0; i < size; i++) weights[i] = *logits++;
        softmax(weights, size);
        favour_listed(words + owner, rows, weights);
        Scored chosen[MAX_SPELLINGS];
        TopK top_k = {chosen, MAX_SPELLINGS, 0};
        fits[owner] = 0;
        for (int i = 0; i < size; i++) {
            offer(&top_k, weights[i], i);
            fits[owner] += fit_of(rows + i);
        }
        for (int i = 0; i < top_k.size; i++) {
            best[owner * MAX_SPELLINGS + i] = chosen[i].item;
            probabilities[owner * MAX_SPELLINGS + i] = chosen[i].score;
        }
    }
}
