// Keys as UTF-8 and as code points.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *bytes;
    int size;
} Key;

// A key may outgrow LONGEST_WORD when it is normalised, but then it is no word.
enum { MOST_LETTERS = 128, MOST_BYTES = 4 * MOST_LETTERS };

typedef struct {
    uint32_t at[MOST_LETTERS];
    int size;
} Letters;

// Reads one of the keys that `packed` has joined, and moves on.
Key next_key(const char **keys);

// Those past MOST_LETTERS are left out.
void decode_key(Key key, Letters *letters);

// Gives the end of what it wrote.
char *encode_letters(const uint32_t *letters, int count, char *bytes);

int count_letters(Key key);

// As zlib.crc32: `crc` is that of the bytes before, or 0.
uint32_t continue_crc(uint32_t crc, Key key);
