// Shortlist the likely next words of each of a batch of texts, and weigh them.
//
// The steps are `nominate`, the network, `list_words`, the reranker and `revise`.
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
    const double *totals;  // for each source that reads no context, its total count
    int source_count;
} Shortlister;

typedef struct {
    int32_t row, id;
    double weight;       // the probability that the typed prefix stands for this word's beginning
    double probability;  // includes the weight; conditional on the prefix, if there is one
    bool is_listed;
} Candidate;

typedef struct {
    int32_t first_id, length;  // where the query's text lies among the batch's ids
    const Span *spans;         // of the words that fit the prefix, if there is one
    int32_t span_count;
    int32_t breadth;       // how many of the network's best words can reach the answer
    int32_t size, listed;  // the number of candidates, and how many of the first are shortlisted
    double prefix_probability;
    double rest;            // the probability of all words that are not listed
    double typical_weight;  // the typical prefix weight of the listed candidates
} Query;

// A batch of queries. Either all of them have a prefix, or none has.
typedef struct {
    const Shortlister *shortlister;
    Query *queries;
    int count;
    // Each text's token ids, padded on the left with as many UNKNOWN_IDs as a source reads.
    int64_t *ids;
    Candidate *candidates;
    int capacity;  // how many candidates each query has space for
} Batch;

// Looks up the batch's ids, from their packed `keys`. Fills in the query indices and the token ids
// that the network must score, and returns their number.
int nominate(const Batch *batch, const char *keys, int64_t *owners, int32_t *ids);
// Builds the shortlists from those scores and, with no prefix, each query's `best_count` likeliest
// words. Then it does `describe_words`, and returns the number of rows: one for each listed word,
// and one for each query's other words.
int list_words(const Batch *batch, const float *scores, const float *best, const int32_t *best_ids,
               int best_count, float *features);
// Revises the probabilities by the reranker's logit for each row, and sorts the likeliest word
// first.
void revise(const Batch *batch, const float *logits);

Followers followers_in(const Batch *batch, const Query *query, Source source);
