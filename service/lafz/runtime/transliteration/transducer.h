// The steps of a beam search for the spellings of several words at once.
#pragma once

#include <stdbool.h>

#include "runtime/words/prefixes.h"

enum { BEAM = 10 };

// A partial spelling: that of its parent, followed by a label. A word's root has no parent.
typedef struct {
    uint64_t hash;
    float log_probability;
    int32_t owner, parent, label;
    int32_t letter;  // the index of the next letter to read, in the stream of all words
    bool is_whole;
} Node;

typedef struct {
    const Prefixes *guide;  // null unless the spellings should be words of a lexicon
    const Chunk *labels;
    int label_count, label_history;
    const int32_t *letters;  // 0 after each word
    // A spelling is dropped when it falls this far behind its word's best. The second margin is for
    // one that begins no word of the lexicon.
    float margin, margin_if_unknown;
    const float *floors;  // for each word, the log probability below which a spelling is of no use
    Node *nodes;
    int first, size;  // the nodes from `first` on are the beams of the last step
    // The network's inputs, with a row for each of those nodes that is not finished.
    int64_t *indices;
    int32_t *before;
} BeamSearch;

// Writes the network's inputs, and returns the number of rows.
int ask_for_beams(const BeamSearch *search);

// Advances the beams, given the network's log probability of each label for each row. Then it
// prepares the rows of the next step.
int advance_beams(BeamSearch *search, const float *log_probabilities);
