#include "runtime/transliteration/transducer.h"

#include "kernels/numbers.h"
#include "kernels/top_k.h"

// The bonus for a spelling that begins a word of the lexicon, and the weight of that word's
// commonness.
static const float FOR_A_WORD = 2, FOR_COMMONNESS = 0.4f;

int ask_for_beams(const BeamSearch *search) {
    int rows = 0;
    for (const Node *node = search->nodes + search->first; node < search->nodes + search->size;
         node++) {
        if (node->is_whole) continue;
        const Node *earlier = node;
        for (int back = search->label_history - 1; back >= 0; back--) {
            search->before[rows * search->label_history + back] = earlier->label;
            if (earlier->parent >= 0) earlier = search->nodes + earlier->parent;
        }
        search->indices[rows++] = node->letter;
    }
    return rows;
}

static Node child_of(const BeamSearch *search, int parent, int label, float log_probability) {
    Node parent_node = search->nodes[parent];
    return (Node){extended(parent_node.hash, search->labels[label]),
                  parent_node.log_probability + log_probability,
                  parent_node.owner,
                  parent,
                  label,
                  parent_node.letter + 1,
                  !search->letters[parent_node.letter + 1]};
}

static void advance_word(BeamSearch *search, int first, int count, const float *log_probabilities) {
    int labels = search->label_count;
    float best = -INFINITY;
    for (int i = 0; i < count; i++) {
        float row_highest = highest_of(log_probabilities + i * labels, labels);
        best = fmaxf(best, search->nodes[first + i].log_probability + row_highest);
    }
    float floor = fmaxf(best - search->margin, search->floors[search->nodes[first].owner]);
    Scored kept[BEAM];
    TopK top_k = {kept, BEAM, 0};
    for (int i = 0; i < count; i++) {
        for (int label = 0; label < labels; label++) {
            float total =
                search->nodes[first + i].log_probability + log_probabilities[i * labels + label];
            if (!(total > floor)) continue;
            uint64_t hash = extended(search->nodes[first + i].hash, search->labels[label]);
            float known = search->guide ? commonness(search->guide, hash) : 0;
            if (!known && total <= best - search->margin_if_unknown) continue;
            float rank = known ? total + FOR_A_WORD + FOR_COMMONNESS * known : total;
            // The network's best spelling is always kept, since a name may be in no lexicon.
            offer(&top_k, total == best ? INFINITY : rank, i * labels + label);
        }
    }
    for (int i = 0; i < top_k.size; i++) {
        int item = kept[i].item;
        search->nodes[search->size++] =
            child_of(search, first + item / labels, item % labels, log_probabilities[item]);
    }
}

int advance_beams(BeamSearch *search, const float *log_probabilities) {
    int first = search->first, stop = search->first = search->size;
    for (int count; first < stop; first += count) {
        const Node *beam = search->nodes + first;
        for (count = 1; first + count < stop && beam[count].owner == beam->owner;) count++;
        if (beam->is_whole) continue;
        advance_word(search, first, count, log_probabilities);
        log_probabilities += count * search->label_count;
    }
    return ask_for_beams(search);
}
