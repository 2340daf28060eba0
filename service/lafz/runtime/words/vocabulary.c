#include "runtime/words/vocabulary.h"

#include <string.h>

#include "kernels/numbers.h"

Key word_at(const WordList *words, int32_t row) {
    int32_t start = words->starts[row];
    return (Key){(const char *)words->letters + start, words->starts[row + 1] - start - 1};
}

int32_t find_word(const WordList *words, Key key) {
    uint32_t hash = continue_crc(0, key);
    int64_t slot = (uint64_t)hash * words->slots >> 32;
    for (int32_t left = words->slots, entry; left-- && (entry = words->table[slot]) != ABSENT;) {
        slot = (slot ? slot : words->slots) - 1;
        if ((entry ^ hash) & ((1 << CHECK_BITS) - 1)) continue;
        Key word = word_at(words, entry >> CHECK_BITS);
        if (is_same_key(word, key)) return entry >> CHECK_BITS;
    }
    return ABSENT;
}

void find_words(const WordList *words, const char *keys, int count, int64_t *rows) {
    for (int i = 0; i < count; i++) rows[i] = find_word(words, next_key(&keys));
}

// Returns 0 if the word has this prefix. UTF-8 bytes sort in the order of their code points.
static int compare_start(Key word, Key prefix) {
    int order = memcmp(word.bytes, prefix.bytes, lesser(word.size, prefix.size));
    return order ? order : -(word.size < prefix.size);
}

static int32_t first_from(const WordList *words, Key prefix, int order, int32_t low, int32_t high) {
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        if (compare_start(word_at(words, middle), prefix) < order) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void find_prefix(const WordList *words, Key prefix, int32_t *start, int32_t *stop) {
    *start = first_from(words, prefix, 0, 0, words->size);
    // Few words share most prefixes, so the search for the end starts nearby.
    int64_t past = *start + 1;
    while (past < words->size && !compare_start(word_at(words, (int32_t)past), prefix)) {
        past += 3 * (past - *start);
    }
    *stop = first_from(words, prefix, 1, *start, past < words->size ? (int32_t)past : words->size);
}

int32_t token_id(const Vocabulary *vocabulary, Key key) {
    int32_t id = find_word(vocabulary->top_words, key);
    if (id != ABSENT) return id;
    int32_t row = find_word(vocabulary->lexicon, key);
    return row == ABSENT ? UNKNOWN_ID : vocabulary->top_words->size + row;
}

void token_ids(const Vocabulary *vocabulary, const char *keys, int count, int64_t *ids) {
    for (int i = 0; i < count; i++) ids[i] = token_id(vocabulary, next_key(&keys));
}

int32_t row_of_id(const Vocabulary *vocabulary, int64_t id) {
    int32_t top_size = vocabulary->top_words->size;
    if (id < top_size) return id < 0 ? ABSENT : vocabulary->top_rows[id];
    return id - top_size < vocabulary->lexicon->size ? (int32_t)(id - top_size) : ABSENT;
}

double count_of_id(const Vocabulary *vocabulary, int64_t id) {
    int32_t top_size = vocabulary->top_words->size;
    if (id == UNKNOWN_ID) return 0;
    return id < top_size ? vocabulary->top_counts[id] : vocabulary->counts[id - top_size];
}
