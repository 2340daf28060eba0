#include "jobs/next_word/completions.h"

#include "kernels/numbers.h"

static int32_t top_index(const Completer *completer, int32_t row) {
    return (int32_t)search_rows(completer->top_rows, completer->top_count, row);
}

int find_spans(const Completer *completer, const char *keys, const double *weights, int count,
               int beginnings, Span *spans) {
    const WordList *lexicon = completer->vocabulary->lexicon;
    int32_t starts[count + 1], stops[count + 1];
    for (int i = 0; i < count; i++) {
        Key key = next_key(&keys);
        if (i < beginnings) {
            find_prefix(lexicon, key, starts + i, stops + i);
        } else {
            int32_t row = find_word(lexicon, key);
            starts[i] = greater(row, 0);
            stops[i] = row + 1;
        }
    }
    int size = 0;
    for (int32_t start = 0, stop; start < lexicon->size; start = stop) {
        double weight = 0;
        stop = lexicon->size;
        for (int i = 0; i < count; i++) {
            if (stops[i] <= start || stops[i] == starts[i]) continue;
            stop = lesser(stop, starts[i] > start ? starts[i] : stops[i]);
            if (starts[i] <= start && weights[i] > weight) weight = weights[i];
        }
        if (weight) {
            spans[size++] = (Span){start, stop, top_index(completer, start),
                                   top_index(completer, stop), weight};
        }
    }
    return size;
}

double weight_of_row(const Span *spans, int count, int32_t row) {
    if (row < spans[0].start || row >= spans[count - 1].stop) return 0;
    while (count > 1) {
        int half = count / 2;
        spans += spans[half].start <= row ? half : 0;
        count -= half;
    }
    return row < spans->stop ? spans->weight : 0;
}
