// Find the words whose phonetic keys are about one edit from a given word's.
#pragma once

#include "kernels/keys.h"

enum {
    // Short keys are shared by thousands of words, of which only the commonest can win.
    MOST_WITH_SAME_KEY = 400,
    MOST_FOR_EACH_EDIT = 60,
    MOST_BUCKETS = 2 * (1 + MOST_LETTERS),
    MOST_NEAR = MOST_WITH_SAME_KEY + MOST_BUCKETS * MOST_FOR_EACH_EDIT,
};

// By code point: the sound, or 0 to leave it out. A letter past the table is its own sound.
typedef struct {
    const uint32_t *sounds;
    uint32_t size;
} PhoneticEncoder;

// Sorted by hash, then by place.
typedef struct {
    const uint32_t *hashes;
    const int32_t *places;
    int32_t size;
} HashedPlaces;

typedef struct {
    const PhoneticEncoder *encoder;
    const HashedPlaces *whole, *shortened;  // each phonetic key, and each less one letter
} PhoneticIndex;

typedef struct {
    const int32_t *places;
    int size;
} Bucket;

void encode_sounds(const PhoneticEncoder *encoder, const Letters *word, Letters *sounds);

// Each ends with a line break. Gives the number of code points.
int phonetic_keys(const PhoneticEncoder *encoder, const char *keys, int count, uint32_t *sounds);

// Gives the number of shortened keys, which is at most that of the letters.
int phonetic_hashes(const PhoneticEncoder *encoder, const char *keys, int count, uint32_t *whole,
                    uint32_t *shortened, int32_t *owners);

// Gives their number. A place may be in several.
int find_buckets(const PhoneticIndex *index, const Letters *word, Bucket *buckets);

// The places in those buckets, for one packed key.
int near_places(const PhoneticIndex *index, const char *key, int32_t *places);
