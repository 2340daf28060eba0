// Shortlist the likely next words of each of a batch of texts, and weigh them.
//
// The steps are `nominate`, the network, `list_words`, `describe_words`, the reranker and `revise`.
#pragma once

#include "jobs/next_word/completions.h"
#include "runtime/words/ngrams.h"

enum {
    FAVOURITES = 20,  // the network's likeliest words, which are always listed
    FROM_EACH_SOURCE = 10,
};

// The followers, in one table, of a text's last `length` tokens.
typedef struct {
    const NgramTable *table;
    int length;
} Source;

typedef struct {
    const Completer *completer;
    const Ngrams *ngrams;
    const Source *sources;
    int source_count;
} Shortlister;

typedef struct {
    int32_t row, id;
    double weight;       // the probability that the typed prefix stands for this word's beginning
    double probability;  // with that weight: given the prefix, or else out of all tokens
    bool is_listed;
} Candidate;

typedef struct {
    int32_t first_id, length;        // where the query's text lies among the batch's ids
    int32_t first_span, span_count;  // of the prefix, if there is one
    int32_t breadth;                 // how many of the network's best words can reach the answer
    int32_t size, listed;            // of its candidates, which begin with the listed ones
    double prefix_probability;
    double rest;            // the probability of all words that are not listed
    double typical_weight;  // the typical prefix weight of the listed candidates
} Query;

// Either all of its queries have a prefix or none has.
typedef struct {
    const Shortlister *shortlister;
    Query *queries;
    int count;
    const int64_t *ids;  // before each text's are as many UNKNOWN_IDs as a source reads
    const Span *spans;
    Candidate *candidates;
    int capacity;  // how many candidates each query has space for
} Batch;

// Gives the number of the scores to ask of the network, and writes whose and of which ids.
int nominate(const Batch *batch, int64_t *owners, int32_t *ids);

// From those scores and, with no prefix, each query's `best_count` likeliest words. Gives the
// number of rows of features: one for each listed word, and one for the rest of each query.
int list_words(const Batch *batch, const float *scores, const float *best, const int32_t *best_ids,
               int best_count);

// From the reranker's logit for each row. It leaves the likeliest word first.
void revise(const Batch *batch, const float *logits);

NgramTable followers_in(const Batch *batch, const Query *query, Source source);
