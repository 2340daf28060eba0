#include "runtime/networks/windows.h"

#include "kernels/numbers.h"

// Rows that begin alike share their first nodes. Each hash table holds indices plus one.
typedef struct {
    char *keys;       // the distinct ones, packed
    int32_t *starts;  // of each among those bytes
    int32_t *parents, *words;
    int32_t *word_table, *node_table;
    int slots, word_count, size, bytes;
} Tree;

static int32_t word_of(Tree *tree, Key key) {
    int slot = (int)((uint64_t)continue_crc(0, key) * tree->slots >> 32);
    for (; tree->word_table[slot]; slot = (slot ? slot : tree->slots) - 1) {
        const char *other = tree->keys + tree->starts[tree->word_table[slot] - 1];
        if (is_same_key(key, next_key(&other))) return tree->word_table[slot] - 1;
    }
    tree->starts[tree->word_count] = tree->bytes;
    tree->bytes = (int)(write_key(key, tree->keys + tree->bytes) - tree->keys);
    return (tree->word_table[slot] = ++tree->word_count) - 1;
}

static int32_t node_of(Tree *tree, int32_t parent, int32_t word) {
    uint64_t hash = ((parent + 1) * MIXER + word) * MIXER;
    int slot = (int)((hash >> 32) * tree->slots >> 32);
    for (; tree->node_table[slot]; slot = (slot ? slot : tree->slots) - 1) {
        int32_t node = tree->node_table[slot] - 1;
        if (tree->parents[node] == parent && tree->words[node] == word) return node;
    }
    tree->parents[tree->size] = parent;
    tree->words[tree->size] = word;
    return (tree->node_table[slot] = ++tree->size) - 1;
}

// Writes the windows of the `wanted` nodes. Then it replaces those by the nodes that the windows
// read, and returns their number.
static int trace_stage(const Tree *tree, int32_t *wanted, int count, int width, bool is_first,
                       int32_t *numbers, int32_t *cells) {
    for (int i = 0; i < count; i++) {
        for (int32_t node = wanted[i], cell = width - 1; cell >= 0; cell--) {
            cells[i * width + cell] = node;
            if (node >= 0) node = tree->parents[node];
        }
    }
    memset(numbers, 0, tree->size * sizeof *numbers);
    int read = 0;
    for (int32_t *cell = cells; cell < cells + count * width; cell++) {
        int32_t node = *cell;
        if (node >= 0 && !numbers[node]) {
            wanted[read++] = node;
            numbers[node] = is_first ? tree->words[node] + 1 : read;
        }
        *cell = node < 0 ? 0 : numbers[node];
    }
    return read;
}

int lay_out(const char *rows, int size, bool every, int stages, int width, int32_t *scratch,
            int32_t *windows, int32_t *sizes, char *distinct) {
    int32_t (*parts)[size] = (void *)scratch, *wanted = parts[0], *numbers = parts[1];
    Tree tree = {distinct, parts[2], parts[3], parts[4], parts[5], parts[7], .slots = 2 * size};
    int count = 0;
    for (int32_t i = 0, node = -1; i < size; i++) {
        node = node_of(&tree, node, word_of(&tree, next_key(&rows)));
        bool is_last = (uint8_t)*rows == END_OF_ROW;
        if (every || is_last) wanted[count++] = node;
        if (is_last) node = -1, rows++;
    }
    for (int stage = stages - 1; stage >= 0; stage--) {
        sizes[stage] = count;
        int32_t *cells = windows + (int64_t)stage * size * width;
        count = trace_stage(&tree, wanted, count, width, !stage, numbers, cells);
    }
    return tree.bytes;
}
