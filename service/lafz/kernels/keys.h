// Keys as UTF-8 and as code points.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *bytes;
    int size;
} Key;

// A key may outgrow LONGEST_WORD when it is normalised, but then it is no word.
enum { MAX_LETTERS = 128, MAX_BYTES = 4 * MAX_LETTERS };

typedef struct {
    uint32_t items[MAX_LETTERS];
    int size;
} Letters;

enum { END_OF_KEY = 255, END_OF_ROW = 254 };  // bytes that UTF-8 never has

// Reads one of the keys that `packed` has joined, and advances the pointer.
Key next_key(const char **keys);

// Writes a key as `packed` does, and returns the end of what it wrote.
char *write_key(Key key, char *bytes);
// Decodes UTF-8. Letters past MAX_LETTERS are left out.
void decode_key(Key key, Letters *letters);

// Writes the letters as UTF-8, and returns the end of what it wrote.
char *encode_letters(const uint32_t *letters, int count, char *bytes);

bool continues_letter(char byte);
int count_letters(Key key);
bool is_same_key(Key one, Key other);

// Works like zlib.crc32. `crc` is the checksum of the bytes before, or 0.
uint32_t continue_crc(uint32_t crc, Key key);
