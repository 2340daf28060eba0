// Look up words' rows in the lexicon, and their token ids.
#pragma once

#include "kernels/keys.h"

enum { ABSENT = -1, UNKNOWN_ID = 0, CHECK_BITS = 6 };
enum { LISTED = 1, VALIDATED = 2, NAME = 4, ENGLISH = 8, MISSPELT = 16 };

// The arrays of a `WordList`.
typedef struct {
    const uint8_t *letters;
    const int32_t *starts, *table;
    int32_t size, slots;
} WordList;

typedef struct {
    const WordList *top_words, *lexicon;
    const int32_t *top_rows;
    const int32_t *top_counts, *counts, *per_billion;
    const uint8_t *marks;
} Vocabulary;

Key word_at(const WordList *words, int32_t row);

int32_t find_word(const WordList *words, Key key);

void find_words(const WordList *words, const char *keys, int count, int64_t *rows);

// Finds the range of rows whose words begin with `prefix`.
void find_prefix(const WordList *words, Key prefix, int32_t *start, int32_t *stop);

int32_t token_id(const Vocabulary *vocabulary, Key key);

void token_ids(const Vocabulary *vocabulary, const char *keys, int count, int64_t *ids);

// Returns the token's row, or ABSENT if it is no word of the lexicon.
int32_t row_of_id(const Vocabulary *vocabulary, int64_t id);

// Returns how often the corpus has the token.
double count_of_id(const Vocabulary *vocabulary, int64_t id);
