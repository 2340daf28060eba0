#include "runtime/transliteration/transducer.h"

#include "kernels/leaders.h"
#include "kernels/numbers.h"

// What the search adds to a spelling with which a word begins, and for that word's commonness.
static const float FOR_A_WORD = 2, FOR_COMMONNESS = 0.4f;

int ask_for_beams(const BeamSearch *search) {
    int rows = 0;
    for (const Node *node = search->nodes + search->first; node < search->nodes + search->size;
         node++) {
        if (node->is_whole) continue;
        const Node *earlier = node;
        for (int back = search->labels_remembered - 1; back >= 0; back--) {
            search->before[rows * search->labels_remembered + back] = earlier->label;
            if (earlier->parent >= 0) earlier = search->nodes + earlier->parent;
        }
        search->places[rows++] = node->letter;
    }
    return rows;
}

static Node child_of(const BeamSearch *search, int parent, int label, float log_chance) {
    Node own = search->nodes[parent];
    return (Node){extended(own.hash, search->labels[label]),
                  own.log_chance + log_chance,
                  own.owner,
                  parent,
                  label,
                  own.letter + 1,
                  !search->letters[own.letter + 1]};
}

static void advance_word(BeamSearch *search, int first, int count, const float *log_chances) {
    int labels = search->label_count;
    float best = -INFINITY;
    for (int at = 0; at < count; at++) {
        float own = highest_of(log_chances + at * labels, labels);
        best = fmaxf(best, search->nodes[first + at].log_chance + own);
    }
    float floor = fmaxf(best - search->margin, search->floors[search->nodes[first].owner]);
    Scored kept[BEAM];
    Leaders leaders = {kept, BEAM, 0};
    for (int at = 0; at < count; at++) {
        for (int label = 0; label < labels; label++) {
            float total = search->nodes[first + at].log_chance + log_chances[at * labels + label];
            if (!(total > floor)) continue;
            uint64_t hash = extended(search->nodes[first + at].hash, search->labels[label]);
            float known = search->guide ? commonness(search->guide, hash) : 0;
            if (!known && total <= best - search->margin_if_unknown) continue;
            float rank = known ? total + FOR_A_WORD + FOR_COMMONNESS * known : total;
            // The network's best stays, since a name is in no lexicon.
            offer(&leaders, total == best ? INFINITY : rank, at * labels + label);
        }
    }
    for (int at = 0; at < leaders.size; at++) {
        int item = kept[at].item;
        search->nodes[search->size++] =
            child_of(search, first + item / labels, item % labels, log_chances[item]);
    }
}

int advance_beams(BeamSearch *search, const float *log_chances) {
    int first = search->first, stop = search->first = search->size;
    for (int count; first < stop; first += count) {
        const Node *own = search->nodes + first;
        for (count = 1; first + count < stop && own[count].owner == own->owner;) count++;
        if (own->is_whole) continue;
        advance_word(search, first, count, log_chances);
        log_chances += count * search->label_count;
    }
    return ask_for_beams(search);
}
