// Counts of runs of token ids, as one sorted array.
//
// An entry's 64 bits hold, from the top: a hash of the context, the id that followed it, and the
// log of the count. So a context's followers are neighbours, in the order of their ids.
#pragma once

#include "kernels/directory.h"

// Each further bit of hash adds a bit an entry to the file.
enum { HASH_SHIFT = 34, ID_SHIFT = 8, MAX_IDS = 1 << 24, COUNT_MASK = (1 << ID_SHIFT) - 1 };

typedef struct {
    const uint64_t *entries;
    int64_t size;
    const double *counts;        // the count that each value of an entry's lowest bits stands for
    const Directory *directory;  // by the entries' top 32 bits; null for one context's followers
} NgramTable;

// Writes the entry of each of `count` n-grams of `length` ids, with the count's bits left at 0.
void ngram_keys(const int64_t *ngrams, int64_t count, int length, uint64_t *keys);

// Returns the n-gram's count, or 0 if it was too rare to keep.
double ngram_count(const NgramTable *table, const int64_t *ngram, int length);

// Returns the part of the table that holds the followers of one context.
NgramTable find_followers(const NgramTable *table, const int64_t *context, int length);

// Returns how often `id` follows a context. `followers` comes from `find_followers`.
double follower_count(const NgramTable *followers, int64_t id);

double count_followers(const NgramTable *followers);

double count_unigrams(const NgramTable *table);
