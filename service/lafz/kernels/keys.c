#include "kernels/keys.h"

#include <string.h>

static uint32_t crc_of_byte[256];

__attribute__((constructor)) static void fill_crc_table(void) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
        crc_of_byte[byte] = crc;
    }
}

bool continues_letter(char byte) { return (byte & 0xC0) == 0x80; }

Key next_key(const char **keys) {
    Key key = {*keys, 0};
    while ((uint8_t)key.bytes[key.size] != END_OF_KEY) key.size++;
    *keys += key.size + 1;
    return key;
}

char *write_key(Key key, char *bytes) {
    memcpy(bytes, key.bytes, key.size);
    bytes[key.size] = (char)END_OF_KEY;
    return bytes + key.size + 1;
}

void decode_key(Key key, Letters *letters) {
    letters->size = 0;
    for (int i = 0; i < key.size && letters->size < MAX_LETTERS;) {
        uint32_t letter = (uint8_t)key.bytes[i++];
        letter &= letter >= 0xF0 ? 0x07 : letter >= 0xE0 ? 0x0F : letter >= 0xC0 ? 0x1F : 0x7F;
        while (i < key.size && continues_letter(key.bytes[i])) {
            letter = letter << 6 | (key.bytes[i++] & 0x3F);
        }
        letters->items[letters->size++] = letter;
    }
}

char *encode_letters(const uint32_t *letters, int count, char *bytes) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    for (int i = 0; i < count; i++) {
        uint32_t letter = letters[i];
        int more = (letter >= 0x80) + (letter >= 0x800) + (letter >= 0x10000);
        *bytes++ = (char)(leads[more] | letter >> 6 * more);
        while (more--) *bytes++ = (char)(0x80 | (letter >> 6 * more & 0x3F));
    }
    return bytes;
}

int count_letters(Key key) {
    int count = 0;
    for (int i = 0; i < key.size; i++) count += !continues_letter(key.bytes[i]);
    return count;
}

bool is_same_key(Key one, Key other) {
    return one.size == other.size && !memcmp(one.bytes, other.bytes, one.size);
}

uint32_t continue_crc(uint32_t crc, Key key) {
    crc = ~crc;
    for (int i = 0; i < key.size; i++) {
        crc = crc >> 8 ^ crc_of_byte[(crc ^ key.bytes[i]) & 255];
    }
    return ~crc;
}
