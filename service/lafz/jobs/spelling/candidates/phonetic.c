#include "jobs/spelling/candidates/phonetic.h"

#include "kernels/numbers.h"

void encode_sounds(const PhoneticEncoder *encoder, const Letters *word, Letters *sounds) {
    sounds->size = 0;
    for (int at = 0; at < word->size; at++) {
        uint32_t letter = word->at[at],
                 sound = letter < encoder->size ? encoder->sounds[letter] : letter;
        bool repeats = sounds->size && sounds->at[sounds->size - 1] == sound;
        if (sound && !repeats) sounds->at[sounds->size++] = sound;
    }
}

static void read_sounds(const PhoneticEncoder *encoder, const char **keys, Letters *sounds) {
    Letters word;
    decode_key(next_key(keys), &word);
    encode_sounds(encoder, &word, sounds);
}

// Without the letter at `left_out`, if there is one. A collision only adds a poor candidate.
static uint32_t hash_of(const Letters *sounds, int left_out) {
    uint64_t hash = 0;
    for (int at = 0; at < sounds->size; at++) {
        if (at != left_out) hash = (hash + sounds->at[at]) * MIXER;
    }
    return hash >> 32;
}

int phonetic_keys(const PhoneticEncoder *encoder, const char *keys, int count, uint32_t *sounds) {
    int size = 0;
    for (Letters own; count--; sounds[size++] = '\n') {
        read_sounds(encoder, &keys, &own);
        for (int at = 0; at < own.size; at++) sounds[size++] = own.at[at];
    }
    return size;
}

int phonetic_hashes(const PhoneticEncoder *encoder, const char *keys, int count, uint32_t *whole,
                    uint32_t *shortened, int32_t *owners) {
    int size = 0;
    for (int owner = 0; owner < count; owner++) {
        Letters sounds;
        read_sounds(encoder, &keys, &sounds);
        whole[owner] = hash_of(&sounds, -1);
        for (int at = 0; at < sounds.size; at++, size++) {
            shortened[size] = hash_of(&sounds, at);
            owners[size] = owner;
        }
    }
    return size;
}

static Bucket bucket_of(const HashedPlaces *table, uint32_t hash, int most) {
    int64_t first = search_hashes(table->hashes, table->size, hash);
    int size = 0;
    while (size < most && first + size < table->size && table->hashes[first + size] == hash) size++;
    return (Bucket){table->places + first, size};
}

int find_buckets(const PhoneticIndex *index, const Letters *word, Bucket *buckets) {
    Letters sounds;
    encode_sounds(index->encoder, word, &sounds);
    for (int left_out = -1; left_out < sounds.size; left_out++) {
        uint32_t hash = hash_of(&sounds, left_out);
        *buckets++ =
            bucket_of(index->whole, hash, left_out < 0 ? MOST_WITH_SAME_KEY : MOST_FOR_EACH_EDIT);
        *buckets++ = bucket_of(index->shortened, hash, MOST_FOR_EACH_EDIT);
    }
    return 2 * (1 + sounds.size);
}

int near_places(const PhoneticIndex *index, const char *key, int32_t *places) {
    Letters word;
    Bucket buckets[MOST_BUCKETS];
    decode_key(next_key(&key), &word);
    int count = find_buckets(index, &word, buckets), size = 0;
    for (const Bucket *bucket = buckets; bucket < buckets + count; bucket++) {
        for (int at = 0; at < bucket->size; at++) places[size++] = bucket->places[at];
    }
    return size;
}
