// The steps of a beam search for the spellings of several words at once.
#pragma once

#include "runtime/transliteration/step.h"
#include "runtime/words/prefixes.h"
#include "runtime/words/vocabulary.h"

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
    const WordList *label_texts;
    int label_count, label_history;
    // A spelling is dropped when it falls this far behind its word's best. The second margin is for
    // one that begins no word of the lexicon.
    float margin, margin_if_unknown;
    float rank_margin;  // the same, once each spelling has its bonus for beginning a common word
} Speller;

typedef struct {
    const Speller *speller;
    const int32_t *letters;  // 0 after each word
    const float *floors;  // for each word, the log probability below which a spelling is of no use
    Node *nodes;
    // The network's inputs, with a row for each of the last nodes that is not finished.
    int64_t *indices;
    int32_t *before;
    int first, size;  // the nodes from `first` on are the beams of the last step
} BeamSearch;

// Searches for the spellings of `count` words. `states` has a row for each letter.
void search_beams(BeamSearch *search, int count, const StepNetwork *network, const float *states);

// These two do the same for a step that is a graph. Each writes the network's next inputs, and
// returns the number of rows.
int start_beams(BeamSearch *search, int count);
int advance_beams(BeamSearch *search, const float *log_probabilities);

// Writes the whole spellings as packed keys, with each one's word and probability. Returns the
// number of bytes.
int write_spellings(const BeamSearch *search, char *keys, int32_t *owners, double *probabilities);
