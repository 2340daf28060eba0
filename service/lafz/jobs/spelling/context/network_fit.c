#include "jobs/spelling/context/network_fit.h"

#include <stddef.h>

#include "kernels/numbers.h"

enum { WORDS_AFTER = 2 };
static const Key LINE_START = {"<line>", 6};

static void add_keys(Questions *questions, const Key *keys, int count) {
    for (const Key *key = keys; key < keys + count; key++) {
        if (questions->rows) write_key(*key, questions->rows + questions->bytes);
        questions->bytes += key->size + 1;
    }
}

static void end_row(Questions *questions) {
    if (questions->rows) questions->rows[questions->bytes] = (char)END_OF_ROW;
    questions->bytes++, questions->row_count++;
}

// Asks for a word after the last row.
static void ask(Questions *questions, const Passage *passage, Key word, int row, size_t feature) {
    int index = questions->count++;
    if (!questions->rows) return;
    int32_t id = find_word(passage->ngrams->vocabulary->top_words, word);
    questions->owners[index] = questions->row_count - 1;
    questions->ids[index] = greater(id, UNKNOWN_ID);
    questions->cells[index] = (row * sizeof(ContextRow) + feature) / sizeof(float);
}

static void ask_about(const Context *context, const Suspect *suspect, int first_row,
                      Questions *questions) {
    const Passage *passage = suspect->passage;
    int size = lesser(suspect->position, context->words_before), end = end_of(suspect);
    const Key *before = passage->keys + suspect->position - size, *after = passage->keys + end;
    // A text may begin in mid-sentence, so its start says nothing about its first word.
    if (size) add_keys(questions, before, size), end_row(questions);
    for (int i = 0; size && i < suspect->rows; i++) {
        if (!suspect->is_open[i]) continue;
        Key word = suspect->hypotheses.items[suspect->listed[i]].word;
        ask(questions, passage, word, first_row + i, offsetof(ContextRow, gain.network_before));
    }
    for (int i = 0; i < suspect->rows; i++) {
        const Hypothesis *choice = suspect->hypotheses.items + suspect->listed[i];
        for (int k = 0; suspect->is_open[i] && k < lesser(WORDS_AFTER, passage->length - end);
             k++) {
            add_keys(questions, size ? before : &LINE_START, greater(size, 1));
            add_keys(questions, (Key[]){choice->word, choice->second}, choice->second.size ? 2 : 1);
            add_keys(questions, after, k);
            end_row(questions);
            ask(questions, passage, after[k], first_row + i,
                offsetof(ContextRow, gain.network_after));
        }
    }
}

void ask_network(const Context *context, const Suspect *suspects, int count, Questions *questions) {
    for (int i = 0, row = 0; i < count; row += suspects[i++].rows) {
        if (suspects[i].is_open[AS_TYPED]) ask_about(context, suspects + i, row, questions);
    }
}

void add_fits(const Suspect *suspects, int count, const Questions *questions, const float *scores,
              const double *log_frequencies, float *features) {
    for (int i = 0; i < questions->count; i++) {
        features[questions->cells[i]] += scores[i] - log_frequencies[questions->ids[i]];
    }
    ContextRow *row = (ContextRow *)features;
    for (const Suspect *suspect = suspects; suspect < suspects + count; suspect++) {
        ChoiceFeatures typed = row[AS_TYPED].gain;
        for (int i = 0; i < suspect->rows; i++, row++) {
            row->typed.network_before = typed.network_before;
            row->typed.network_after = typed.network_after;
            if (!suspect->is_open[i]) continue;
            row->gain.network_before -= typed.network_before;
            row->gain.network_after -= typed.network_after;
        }
    }
}
