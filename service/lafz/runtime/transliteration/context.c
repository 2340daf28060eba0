#include "runtime/transliteration/context.h"

#include <string.h>

#include "kernels/numbers.h"

static const double WORTH_A_LOOK = 0.001;  // a less likely spelling is not looked up in the n-grams

// A token's spellings. One of two words has a first and a last id.
typedef struct {
    int size;
    const double *probabilities;
    int64_t firsts[MAX_SPELLINGS], lasts[MAX_SPELLINGS];
} Choices;

typedef double Pairs[MAX_SPELLINGS][MAX_SPELLINGS];

// For a token: each spelling's weight after each pair before it, and the forward probabilities.
typedef struct {
    double weights[MAX_SPELLINGS][MAX_SPELLINGS][MAX_SPELLINGS];
    Pairs reached;
} Step;

static Choices read_choices(const Vocabulary *vocabulary, const char **keys, int size,
                            const double *probabilities) {
    Choices token = {.size = size, .probabilities = probabilities};
    for (int i = 0; i < size; i++) {
        Key key = next_key(keys);
        if (probabilities[i] <= WORTH_A_LOOK) continue;
        int end = 0, start = key.size;
        while (end < key.size && key.bytes[end] != ' ') end++;
        while (start && key.bytes[start - 1] != ' ') start--;
        token.firsts[i] = token_id(vocabulary, (Key){key.bytes, end});
        token.lasts[i] = start ? token_id(vocabulary, (Key){key.bytes + start, key.size - start})
                               : token.firsts[i];
    }
    return token;
}

static double odds_by(const Ngrams *ngrams, const int64_t *end, int order, double weight) {
    return exp(weight * ngram_lift(ngrams, end - order, order));
}

// `three` has the token and the two before it.
static void step_forward(const Ngrams *ngrams, int order, double weight, const Choices *three,
                         const Pairs before, Step *step) {
    memset(step->reached, 0, sizeof step->reached);
    for (int b = 0; b < three[1].size; b++) {
        // The corpus lacks most pairs of spellings, and then only the nearer one has a say.
        double after_one[MAX_SPELLINGS] = {0};
        for (int a = 0; a < three[0].size; a++) {
            bool is_likely =
                fmin(three[0].probabilities[a], three[1].probabilities[b]) > WORTH_A_LOOK;
            int64_t ids[] = {three[0].lasts[a], three[1].lasts[b], 0};
            bool is_seen = is_likely && order == 3 && corpus_count(ngrams, ids, 2);
            for (int c = 0; c < three[2].size; c++) {
                double odds = three[2].probabilities[c];
                if (is_likely && odds > WORTH_A_LOOK) {
                    ids[2] = three[2].firsts[c];
                    if (!is_seen && !after_one[c]) {
                        after_one[c] = odds_by(ngrams, ids + 3, lesser(order, 2), weight);
                    }
                    odds *= is_seen ? odds_by(ngrams, ids + 3, 3, weight) : after_one[c];
                }
                step->weights[a][b][c] = odds;
                step->reached[b][c] += before[a][b] * odds;
            }
        }
    }
    normalise((double *)step->reached, MAX_SPELLINGS * MAX_SPELLINGS);
}

// Writes the token's probabilities, and moves `rest` to the token before.
static void step_back(const Step *step, const int *sizes, Pairs rest, double *probabilities) {
    Pairs earlier = {0};
    memset(probabilities, 0, sizes[2] * sizeof *probabilities);
    for (int b = 0; b < sizes[1]; b++) {
        for (int c = 0; c < sizes[2]; c++) {
            probabilities[c] += step->reached[b][c] * rest[b][c];
            for (int a = 0; a < sizes[0]; a++) earlier[a][b] += step->weights[a][b][c] * rest[b][c];
        }
    }
    normalise(probabilities, sizes[2]);
    normalise((double *)earlier, MAX_SPELLINGS * MAX_SPELLINGS);
    memcpy(rest, earlier, sizeof earlier);
}

void weigh_spellings(const Ngrams *ngrams, int order, double weight, const char *keys,
                     const int32_t *sizes, int count, double *probabilities, double *scratch) {
    Step *steps = (Step *)scratch;
    Choices none = {.size = 1, .probabilities = &(double){1}}, three[] = {none, none, none};
    Pairs start = {{1}}, rest;
    for (int i = 0; i < count; probabilities += sizes[i++]) {
        memmove(three, three + 1, 2 * sizeof *three);
        three[2] = read_choices(ngrams->vocabulary, &keys, sizes[i], probabilities);
        step_forward(ngrams, lesser(order, 3), weight, three, i ? steps[i - 1].reached : start,
                     steps + i);
    }
    for (int i = 0; i < MAX_SPELLINGS * MAX_SPELLINGS; i++) ((double *)rest)[i] = 1;
    for (int i = count - 1; i >= 0; i--) {
        int last[] = {i > 1 ? sizes[i - 2] : 1, i ? sizes[i - 1] : 1, sizes[i]};
        step_back(steps + i, last, rest, probabilities -= sizes[i]);
    }
}
