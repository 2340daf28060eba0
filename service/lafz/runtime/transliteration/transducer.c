#include "runtime/transliteration/transducer.h"

#include "kernels/numbers.h"
#include "kernels/top_k.h"

// The bonus for a spelling that begins a word of the lexicon, and the weight of that word's
// commonness.
static const float FOR_A_WORD = 2, FOR_COMMONNESS = 0.4f;

static int ask_for_beams(const BeamSearch *search) {
    int rows = 0, history = search->speller->label_history;
    for (const Node *node = search->nodes + search->first; node < search->nodes + search->size;
         node++) {
        if (node->is_whole) continue;
        const Node *earlier = node;
        for (int back = history - 1; back >= 0; back--) {
            search->before[rows * history + back] = earlier->label;
            if (earlier->parent >= 0) earlier = search->nodes + earlier->parent;
        }
        search->indices[rows++] = node->letter;
    }
    return rows;
}

static Node child_of(const BeamSearch *search, int parent, int label, float log_probability) {
    Node parent_node = search->nodes[parent];
    return (Node){extended(parent_node.hash, search->speller->labels[label]),
                  parent_node.log_probability + log_probability,
                  parent_node.owner,
                  parent,
                  label,
                  parent_node.letter + 1,
                  !search->letters[parent_node.letter + 1]};
}

// The log probabilities of some labels after each of a word's beams.
typedef struct {
    const int32_t *labels;  // null stands for all of them
    int size;
    const float *log_probabilities;
} Choices;

static int32_t label_at(Choices choices, int index) {
    return choices.labels ? choices.labels[index % choices.size] : index % choices.size;
}

static void advance_word(BeamSearch *search, int first, int count, Choices choices) {
    const Speller *speller = search->speller;
    const Node *beams = search->nodes + first;
    float best = -INFINITY, best_rank = -INFINITY;
    for (int i = 0; i < count; i++) {
        float highest = highest_of(choices.log_probabilities + i * choices.size, choices.size);
        best = fmaxf(best, beams[i].log_probability + highest);
    }
    float floor = fmaxf(best - speller->margin, search->floors[beams->owner]);
    Scored kept[BEAM];
    TopK top_k = {kept, BEAM, 0};
    for (int i = 0; i < count; i++) {
        for (int item = i * choices.size; item < (i + 1) * choices.size; item++) {
            float total = beams[i].log_probability + choices.log_probabilities[item];
            if (!(total > floor)) continue;
            uint64_t hash = extended(beams[i].hash, speller->labels[label_at(choices, item)]);
            float known = speller->guide ? commonness(speller->guide, hash) : 0;
            if (!known && total <= best - speller->margin_if_unknown) continue;
            float rank = known ? total + FOR_A_WORD + FOR_COMMONNESS * known : total;
            best_rank = fmaxf(best_rank, rank);
            // The network's best spelling is always kept, since a name may be in no lexicon.
            offer(&top_k, total == best ? INFINITY : rank, item);
        }
    }
    for (int i = 0; i < top_k.size && kept[i].score > best_rank - speller->rank_margin; i++) {
        int item = kept[i].item, parent = first + item / choices.size;
        search->nodes[search->size++] =
            child_of(search, parent, label_at(choices, item), choices.log_probabilities[item]);
    }
}

int advance_beams(BeamSearch *search, const float *log_probabilities) {
    int first = search->first, stop = search->first = search->size;
    Choices choices = {0, search->speller->label_count, log_probabilities};
    for (int count; first < stop; first += count) {
        const Node *beam = search->nodes + first;
        for (count = 1; first + count < stop && beam[count].owner == beam->owner;) count++;
        if (beam->is_whole) continue;
        advance_word(search, first, count, choices);
        choices.log_probabilities += count * choices.size;
    }
    return ask_for_beams(search);
}

// Adds a word's root, and returns the index of the next word's first letter.
static int32_t start_word(BeamSearch *search, int owner, int32_t letter) {
    search->nodes[search->size++] =
        (Node){0, 0, owner, -1, search->speller->label_count, letter, !search->letters[letter]};
    while (search->letters[letter++]) continue;
    return letter;
}

int start_beams(BeamSearch *search, int count) {
    for (int32_t owner = 0, letter = 0; owner < count; owner++) {
        letter = start_word(search, owner, letter);
    }
    return ask_for_beams(search);
}

void search_beams(BeamSearch *search, int count, const StepNetwork *network, const float *states) {
    float scores[BEAM * search->speller->label_count];
    for (int32_t owner = 0, next = 0; owner < count; owner++) {
        search->first = search->size;
        next = start_word(search, owner, next);
        for (int rows; (rows = ask_for_beams(search));) {
            int64_t index = search->indices[0], first = search->first;
            const float *state = states + index * network->last->weights->width;
            const int32_t letter = search->letters[index], *bounds = network->bounds + letter;
            take_step(network, letter, state, search->before, rows, scores);
            search->first = search->size;
            Choices choices = {network->choices + bounds[0], bounds[1] - bounds[0], scores};
            advance_word(search, (int)first, rows, choices);
        }
    }
}

static char *write_labels(const BeamSearch *search, const Node *node, char *bytes) {
    if (node->parent < 0) return bytes;
    bytes = write_labels(search, search->nodes + node->parent, bytes);
    return write_key(word_at(search->speller->label_texts, node->label), bytes) - 1;
}

int write_spellings(const BeamSearch *search, char *keys, int32_t *owners, double *probabilities) {
    char *end = keys;
    for (const Node *node = search->nodes; node < search->nodes + search->size; node++) {
        if (!node->is_whole || node->parent < 0) continue;
        end = write_labels(search, node, end) + 1;
        *owners++ = node->owner;
        *probabilities++ = exp(node->log_probability);
    }
    return (int)(end - keys);
}
