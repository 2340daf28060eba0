#include "jobs/next_word/completions.h"

#include "kernels/numbers.h"

static int32_t top_place(const Completer *completer, int32_t row) {
    return (int32_t)search_rows(completer->top_rows, completer->top_count, row);
}

int find_spans(const Completer *completer, const char *keys, const double *weights, int count,
               int beginnings, Span *spans) {
    const WordList *lexicon = completer->vocabulary->lexicon;
    int32_t starts[count + 1], stops[count + 1];
    for (int at = 0; at < count; at++) {
        Key key = next_key(&keys);
        if (at < beginnings) {
            find_prefix(lexicon, key, starts + at, stops + at);
        } else {
            int32_t row = find_word(lexicon, key);
            starts[at] = greater(row, 0);
            stops[at] = row + 1;
        }
    }
    int size = 0;
    for (int32_t start = 0, stop; start < lexicon->size; start = stop) {
        double weight = 0;
        stop = lexicon->size;
        for (int at = 0; at < count; at++) {
            if (stops[at] <= start || stops[at] == starts[at]) continue;
            stop = lesser(stop, starts[at] > start ? starts[at] : stops[at]);
            if (starts[at] <= start && weights[at] > weight) weight = weights[at];
        }
        if (weight) {
            spans[size++] = (Span){start, stop, top_place(completer, start),
                                   top_place(completer, stop), weight};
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
