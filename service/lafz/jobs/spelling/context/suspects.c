#include "jobs/spelling/context/suspects.h"

#include <string.h>

int find_suspects(const Context *context, const Passage *passage, int32_t first, int32_t end,
                  int32_t *found) {
    int size = 0;
    for (int32_t i = first; i < end; i++) {
        Hypotheses unused = {.items = (Hypothesis[FIRST_CANDIDATE + 1]){0}};
        if (read_as_one(context->spaces, passage, i, &unused))
            found[size++] = i, found[size++] = SPLIT;
        if (is_misfit(context->confusions, passage, i))
            found[size++] = i, found[size++] = REAL_WORD;
    }
    return size;
}

void open_suspect(const Context *context, Suspect *suspect, Hypothesis *items) {
    Hypotheses *list = &suspect->hypotheses;
    if (suspect->kind == RARE_WORD) {
        *list = *suspect->ranked;
        list->items = memcpy(items, list->items, list->size * sizeof *items);
    } else if (suspect->kind == REAL_WORD) {
        *list = rivals_of(context->confusions, suspect->passage->keys[suspect->position], items);
    } else {
        list->items = items;
        read_as_one(context->spaces, suspect->passage, suspect->position, list);
    }
}

int32_t end_of(const Suspect *suspect) { return suspect->position + 1 + (suspect->kind == SPLIT); }
