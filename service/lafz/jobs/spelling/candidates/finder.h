// Gathers the words that a rare word may stand for: by phonetic key, and by CNNvec.
#pragma once
#include "jobs/spelling/candidates/similar_words.h"
#include "jobs/spelling/hypotheses.h"
#include "runtime/networks/nearest.h"

enum {
    BY_COSINE = 8,
    MAX_KNOWN = 4,
    MAX_CUTS = 2,
    // Beside the similar words, a rare word needs room for so many hypotheses.
    OTHER_HYPOTHESES = FIRST_CANDIDATE + BY_COSINE + MAX_KNOWN + MAX_CUTS,
};

typedef struct {
    // The caller fills in these.
    int32_t lemma_count, compound_count;
    bool is_regular;  // whether it is a known word with an ending, or a compound
    int32_t known_count, known_rows[MAX_KNOWN];  // the caller's own words that are like it

    Hypotheses hypotheses;
    int32_t *rows;  // of each hypothesis, in the lexicon
} RareWord;

typedef struct {
    RareWord *words;
    int32_t count, capacity;  // how many words, and how many hypotheses each has room for
    Hypothesis *hypotheses;
    int32_t *rows;
    const WordList *known;
} RareWords;

typedef struct {
    const Vocabulary *vocabulary;
    const SimilarWords *similar;
    const Nearest *nearest;
} Finder;

// Finds only the candidates that are common and near enough to outweigh each typed word. Returns
// the number of hypotheses.
int find_strongest(const Finder *finder, const RareWords *batch, const char *keys);
// Finds all the candidates, and the cosines of those that are top words. It scales each of the
// words' `cnnvecs` to unit length. `scratch` is as for `find_nearest`.
int find_candidates(const Finder *finder, const RareWords *batch, const char *keys, float *cnnvecs,
                    Compared *scratch);
// Writes the packed keys of the candidates that are `wanted` and have no cosine yet, and returns
// the number of bytes. With `keys` null, it only counts. It clears `wanted` for all others.
int list_unmeasured(const RareWords *batch, bool *wanted, char *keys);
// Gives those candidates their cosines, from their CNNvecs.
void measure_candidates(const RareWords *batch, const bool *wanted, const float *directions,
                        const float *cnnvecs, int width);
