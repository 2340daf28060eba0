#include "jobs/spelling/ranking/edit_costs.h"

#include "kernels/numbers.h"

// The cost in nats of an edit that training never saw: for its first character, and for each
// further one.
static const double UNSEEN_COST = 9, FURTHER_COST = 3;
enum { WORD_EDGE = ' ', VIEWS = 4 };

typedef uint8_t Distances[MAX_LETTERS + 1][MAX_LETTERS + 1];

// One edit: for each of the two words, the letters from `start` to `end`.
typedef struct {
    int meant_start, meant_end, typed_start, typed_end;
} Edit;

int common_start(const Letters *a, const Letters *b) {
    int size = 0;
    while (size < lesser(a->size, b->size) && a->items[size] == b->items[size]) size++;
    return size;
}

int common_end(const Letters *a, const Letters *b) {
    int size = 0;
    while (size < lesser(a->size, b->size) &&
           a->items[a->size - 1 - size] == b->items[b->size - 1 - size])
        size++;
    return size;
}

// Returns the part of two words that is left once their common start and end are removed.
static Edit middle_of(const Letters *meant, const Letters *typed) {
    int start = common_start(meant, typed);
    int end = lesser(common_end(meant, typed), lesser(meant->size, typed->size) - start);
    return (Edit){start, meant->size - end, start, typed->size - end};
}

// Fills `table[i][j]` with the distance from the first `i` letters of `a` to the first `j` of `b`.
static int fill_distances(const uint32_t *a, int rows, const uint32_t *b, int columns, bool swaps,
                          Distances table) {
    for (int j = 0; j <= columns; j++) table[0][j] = (uint8_t)j;
    for (int i = 1; i <= rows; i++) {
        table[i][0] = (uint8_t)i;
        for (int j = 1; j <= columns; j++) {
            int best = lesser(table[i - 1][j], table[i][j - 1]) + 1;
            best = lesser(best, table[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (swaps && i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                best = lesser(best, table[i - 2][j - 2] + 1);
            }
            table[i][j] = (uint8_t)best;
        }
    }
    return table[rows][columns];
}

int osa_distance(const Letters *a, const Letters *b) {
    Edit middle = middle_of(a, b);
    Distances table;
    int start = middle.meant_start;
    return fill_distances(a->items + start, middle.meant_end - start, b->items + start,
                          middle.typed_end - start, true, table);
}

// For each meant letter, and for the word's end, finds the matching typed position or -1. Of
// several shortest alignments it takes RapidFuzz's, because training counted the rules with that.
static void align(const Letters *meant, const Letters *typed, int *twins) {
    Edit middle = middle_of(meant, typed);
    int start = middle.meant_start, i = middle.meant_end - start, j = middle.typed_end - start;
    for (int k = 0; k <= meant->size; k++) {
        twins[k] = k < start ? k : k < middle.meant_end ? -1 : k + typed->size - meant->size;
    }
    Distances table;
    fill_distances(meant->items + start, i, typed->items + start, j, false, table);
    while (i && j) {
        if (table[i][j] > table[i - 1][j]) {
            i--;
        } else if (!--j || table[i][j] >= table[i - 1][j]) {
            i--;
            if (meant->items[start + i] == typed->items[start + j]) twins[start + i] = start + j;
        }
    }
}

static char *write_side(const Letters *word, int start, int end, uint32_t before, uint32_t after,
                        char *bytes) {
    bytes = encode_letters(&before, before != 0, bytes);
    bytes = encode_letters(word->items + start, end - start, bytes);
    return encode_letters(&after, after != 0, bytes);
}

// An edit costs minus the log of its mean probability, over its rules with and without each
// neighbouring letter.
static void add_cost(const EditCosts *model, const Letters *meant, const Letters *typed, Edit edit,
                     double *costs) {
    double seen[model->models + 1];
    for (int k = 0; k < model->models; k++) seen[k] = 0;
    for (int view = 0; view < VIEWS; view++) {
        uint32_t before = edit.meant_start ? meant->items[edit.meant_start - 1] : WORD_EDGE;
        uint32_t after = edit.meant_end < meant->size ? meant->items[edit.meant_end] : WORD_EDGE;
        before *= view % 2;
        after *= view / 2;
        char rule[2 * MAX_BYTES + 32];
        char *end = write_side(meant, edit.meant_start, edit.meant_end, before, after, rule);
        *end++ = '\t';
        end = write_side(typed, edit.typed_start, edit.typed_end, before, after, end);
        int32_t row = find_word(model->rules, (Key){rule, (int)(end - rule)});
        for (int k = 0; row != ABSENT && k < model->models; k++) {
            seen[k] += model->probabilities[row * model->models + k];
        }
    }
    int further = greater(edit.meant_end - edit.meant_start, edit.typed_end - edit.typed_start) - 1;
    double unseen = exp(-UNSEEN_COST - FURTHER_COST * further);
    for (int k = 0; k < model->models; k++) costs[k] -= log(seen[k] / VIEWS + unseen);
}

// Returns whether the edit's one matching letter is really half of a swap.
static bool is_within_swap(const Letters *meant, const Letters *typed, Edit edit, int size) {
    int from = edit.meant_start, to = edit.typed_start;
    return size == 1 && edit.meant_end + edit.typed_end == from + to + 1 &&
           from + 1 < meant->size && to + 1 < typed->size &&
           meant->items[from] != meant->items[from + 1] &&
           meant->items[from] == typed->items[to + 1] && meant->items[from + 1] == typed->items[to];
}

int cost_edits(const EditCosts *model, const Letters *meant, const Letters *typed, double *costs) {
    int twins[MAX_LETTERS + 1], edits = 0;
    align(meant, typed, twins);
    for (int k = 0; k < model->models; k++) costs[k] = 0;
    Edit edit = {0};
    for (int k = 0, size; k <= meant->size; k += greater(size, 1)) {
        for (size = 0;
             twins[k] >= 0 && k + size < meant->size && twins[k + size] == twins[k] + size;)
            size++;
        edit.meant_end = k;
        edit.typed_end = twins[k];
        if (twins[k] < 0 || is_within_swap(meant, typed, edit, size)) continue;
        if (edit.meant_end > edit.meant_start || edit.typed_end > edit.typed_start) {
            add_cost(model, meant, typed, edit, costs);
            edits++;
        }
        edit = (Edit){.meant_start = k + size, .typed_start = twins[k] + size};
    }
    return edits;
}

void cost_pairs(const EditCosts *model, const char *meant, const char *typed, int count,
                int64_t *edits, double *costs) {
    for (int k = 0; k < count; k++) {
        Letters first, other;
        decode_key(next_key(&meant), &first);
        decode_key(next_key(&typed), &other);
        edits[k] = cost_edits(model, &first, &other, costs + k * model->models);
    }
}
