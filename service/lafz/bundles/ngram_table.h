// Counts of runs of token ids.
//
// In a bundle, an entry's 64 bits hold, from the top: a hash of the context, the id that followed
// it, and the log of the count. So a context's followers are neighbours, in the order of their ids.
#pragma once
#include "kernels/hashed_ids.h"

// Each further bit of hash adds a bit an entry to the file.
enum { HASH_SHIFT = 34, ID_SHIFT = 8, MAX_IDS = 1 << 24, COUNT_MASK = (1 << ID_SHIFT) - 1 };

typedef struct {
    const HashedIds *followers;  // by the hash of their context
    const uint8_t *levels;       // for each entry, the log of its count
    const double *counts;        // the count that each level stands for
} NgramTable;

// The part of a table that holds the followers of one context.
typedef struct {
    const NgramTable *table;
    IdRun run;
    const uint8_t *levels;
} Followers;

// Writes the entry of each of `count` n-grams of `length` ids, with the count's bits left at 0.
void ngram_keys(const int64_t *ngrams, int64_t count, int length, uint64_t *keys);
// Returns the n-gram's count, or 0 if it was too rare to keep.
double ngram_count(const NgramTable *table, const int64_t *ngram, int length);
Followers find_followers(const NgramTable *table, const int64_t *context, int length);
// Returns how often `id` follows the context.
double follower_count(const Followers *followers, int64_t id);
double count_followers(const Followers *followers);
// Returns the total count of single tokens, in a table that has them.
double count_unigrams(const NgramTable *table);
