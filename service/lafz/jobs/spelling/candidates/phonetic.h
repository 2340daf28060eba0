// Find the words whose phonetic keys are about one edit from a given word's.
#pragma once

#include "kernels/hashed_ids.h"
#include "kernels/keys.h"

enum {
    // Short keys are shared by thousands of words, of which only the commonest can win.
    MAX_WITH_SAME_KEY = 400,
    MAX_FOR_EACH_EDIT = 60,
    HASH_BITS = 30,
    MAX_BUCKETS = 2 * (1 + MAX_LETTERS),
    MAX_NEAR = MAX_WITH_SAME_KEY + MAX_BUCKETS * MAX_FOR_EACH_EDIT,
};

// Maps each code point to its sound, or to 0 to leave it out. A letter past the table's end stands
// for itself.
typedef struct {
    const uint32_t *sounds;
    uint32_t size;
} PhoneticEncoder;

typedef struct {
    const PhoneticEncoder *encoder;
    // The words' frequency ranks, by their whole phonetic keys, and by their keys less one letter.
    const HashedIds *whole, *shortened;
} PhoneticIndex;

typedef struct {
    IdRun run;
    uint32_t rank_mask;
} Bucket;

void encode_sounds(const PhoneticEncoder *encoder, const Letters *word, Letters *sounds);

// Writes the phonetic keys, each followed by a line break. Returns the number of code points.
int phonetic_keys(const PhoneticEncoder *encoder, const char *keys, int count, uint32_t *sounds);

// Writes the hashes of the keys. Returns the number of shortened keys, which is at most the number
// of letters.
int phonetic_hashes(const PhoneticEncoder *encoder, const char *keys, int count, uint32_t *whole,
                    uint32_t *shortened, int32_t *owners);

// Finds the buckets of words that sound like a key, and returns their number. A word may be in
// several.
int find_buckets(const PhoneticIndex *index, const Letters *word, Bucket *buckets);

// Writes the ranks of the words in those buckets, for one packed key.
int near_ranks(const PhoneticIndex *index, const char *key, int32_t *indices);
