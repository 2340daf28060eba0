#include "jobs/spelling/candidates/phonetic.h"

#include "kernels/numbers.h"

void encode_sounds(const PhoneticEncoder *encoder, const Letters *word, Letters *sounds) {
    sounds->size = 0;
    for (int i = 0; i < word->size; i++) {
        uint32_t letter = word->items[i],
                 sound = letter < encoder->size ? encoder->sounds[letter] : letter;
        bool repeats = sounds->size && sounds->items[sounds->size - 1] == sound;
        if (sound && !repeats) sounds->items[sounds->size++] = sound;
    }
}

static void read_sounds(const PhoneticEncoder *encoder, const char **keys, Letters *sounds) {
    Letters word;
    decode_key(next_key(keys), &word);
    encode_sounds(encoder, &word, sounds);
}

// Hashes a phonetic key without the letter at `left_out`, if there is one. A collision only adds a
// poor candidate.
static uint32_t hash_of(const Letters *sounds, int left_out) {
    uint64_t hash = 0;
    for (int i = 0; i < sounds->size; i++) {
        if (i != left_out) hash = (hash + sounds->items[i]) * MIXER;
    }
    return hash >> (64 - HASH_BITS) << (32 - HASH_BITS);
}

int phonetic_keys(const PhoneticEncoder *encoder, const char *keys, int count, uint32_t *sounds) {
    int size = 0;
    for (Letters key_sounds; count--; sounds[size++] = '\n') {
        read_sounds(encoder, &keys, &key_sounds);
        for (int i = 0; i < key_sounds.size; i++) sounds[size++] = key_sounds.items[i];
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
        for (int i = 0; i < sounds.size; i++, size++) {
            shortened[size] = hash_of(&sounds, i);
            owners[size] = owner;
        }
    }
    return size;
}

static Bucket bucket_of(const HashedIds *table, uint32_t hash, int most) {
    IdRun run = ids_of(table, hash);
    return (Bucket){{run.entries, lesser(run.size, most)}, table->id_mask};
}

int find_buckets(const PhoneticIndex *index, const Letters *word, Bucket *buckets) {
    Letters sounds;
    encode_sounds(index->encoder, word, &sounds);
    for (int left_out = -1; left_out < sounds.size; left_out++) {
        uint32_t hash = hash_of(&sounds, left_out);
        *buckets++ =
            bucket_of(index->whole, hash, left_out < 0 ? MAX_WITH_SAME_KEY : MAX_FOR_EACH_EDIT);
        *buckets++ = bucket_of(index->shortened, hash, MAX_FOR_EACH_EDIT);
    }
    return 2 * (1 + sounds.size);
}

int near_ranks(const PhoneticIndex *index, const char *key, int32_t *indices) {
    Letters word;
    Bucket buckets[MAX_BUCKETS];
    decode_key(next_key(&key), &word);
    int count = find_buckets(index, &word, buckets), size = 0;
    for (const Bucket *bucket = buckets; bucket < buckets + count; bucket++) {
        for (int i = 0; i < bucket->run.size; i++) {
            indices[size++] = bucket->run.entries[i] & bucket->rank_mask;
        }
    }
    return size;
}
