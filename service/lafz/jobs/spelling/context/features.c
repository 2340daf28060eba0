#include "jobs/spelling/context/features.h"

#include "kernels/leaders.h"
#include "kernels/numbers.h"

enum { NEARBY = 50 };  // tokens on either side
enum { CHOICE_FEATURES = sizeof(ChoiceFeatures) / sizeof(float) };

typedef union {
    ChoiceFeatures named;
    float all[CHOICE_FEATURES];
} Choice;

typedef struct {
    SuspectFeatures suspect;
    Choice typed, gain;
} Row;

// One word, or two with a space.
typedef struct {
    int64_t first, last;
    int shortest;  // in letters
    bool is_two;
    double prior;
    Lifts lifts;
} Hypothesis;

static double score_of(const Hypothesis *own) {
    return own->prior + own->lifts.before + own->lifts.after;
}

static Hypothesis read_hypothesis(const Ngrams *ngrams, Neighbours around, Key key, double prior) {
    Hypothesis own = {.shortest = key.size, .prior = prior};
    for (int start = 0, end = 0; end <= key.size; end++) {
        if (end < key.size && key.bytes[end] != ' ') continue;
        Key word = {key.bytes + start, end - start};
        own.last = token_id(ngrams->vocabulary, word);
        own.is_two = start > 0;
        own.first = own.is_two ? own.first : own.last;
        own.shortest = lesser(own.shortest, count_letters(word));
        start = end + 1;
    }
    own.lifts = lifts_between(ngrams, around, own.first, own.last);
    return own;
}

static double log_sum(double a, double b) { return fmax(a, b) + log1p(exp(-fabs(a - b))); }

// Gives the number of rows.
static int shortlist(Hypothesis *all, int count, ListedRow *listed) {
    Scored best[CANDIDATES_LISTED];
    Leaders leaders = {best, CANDIDATES_LISTED, 0};
    for (int at = FIRST_CANDIDATE; at < count; at++) offer(&leaders, score_of(all + at), at);
    for (int at = FIRST_CANDIDATE; at < count; at++) {
        bool is_left = true;
        for (int place = 0; place < leaders.size; place++) is_left &= best[place].item != at;
        if (is_left) all[NOT_FOUND].prior = log_sum(all[NOT_FOUND].prior, all[at].prior);
    }
    int size = 0;
    listed[size++] = (ListedRow){AS_TYPED, false};
    listed[size++] = (ListedRow){NOT_FOUND, false};
    for (int at = 0; at < leaders.size; at++) listed[size++] = (ListedRow){best[at].item, false};
    listed[size++] = (ListedRow){NOT_FOUND, false};
    return size;
}

// The network reads nothing unless the counts leave the best candidate near another hypothesis.
// Then it reads the word as typed, and the near candidates.
static void leave_open(const Hypothesis *all, ListedRow *listed, int size, double margin) {
    double best = -INFINITY, rival = -INFINITY;
    for (int at = 0; at < size - 1; at++) {
        double score = score_of(all + listed[at].hypothesis);
        *(at == FIRST_CANDIDATE ? &best : &rival) =
            at == FIRST_CANDIDATE ? score : fmax(rival, score);
    }
    if (!(fabs(best - rival) < margin)) return;
    listed[AS_TYPED].is_open = true;
    for (int at = FIRST_CANDIDATE; at < size - 1; at++) {
        listed[at].is_open = score_of(all + listed[at].hypothesis) > fmax(best, rival) - margin;
    }
}

static float log_pair_count(const Ngrams *ngrams, int64_t first, int64_t last) {
    return log_count(corpus_count(ngrams, (int64_t[]){first, last}, 2));
}

static ChoiceFeatures describe_choice(const Ngrams *ngrams, Neighbours around,
                                      const Hypothesis *own) {
    double first = count_of_id(ngrams->vocabulary, own->first);
    double last = count_of_id(ngrams->vocabulary, own->last);
    return (ChoiceFeatures){
        .odds = own->prior,
        .count = log_count(fmin(first, last)),
        .greater_count = log_count(fmax(first, last)),
        .length = log(greater(own->shortest, 1)),
        .pair_within = own->is_two ? log_pair_count(ngrams, own->first, own->last) : 0,
        .pair_before = log_pair_count(ngrams, around.near, own->first),
        .pair_after = log_pair_count(ngrams, own->last, around.following),
        .counts_before = own->lifts.before,
        .counts_after = own->lifts.after,
    };
}

static Passage nearby_of(const Passage *passage, SuspectSpan suspect) {
    int start = greater(0, suspect.start - NEARBY);
    return (Passage){passage->ngrams, passage->ids + start,
                     lesser(passage->length, suspect.end + NEARBY) - start};
}

static bool is_used(Passage nearby, int64_t id) {
    for (int at = 0; at < nearby.length; at++) {
        if (nearby.ids[at] == id) return true;
    }
    return false;
}

static SuspectFeatures describe_suspect(const Passage *passage, SuspectSpan suspect) {
    Passage nearby = nearby_of(passage, suspect);
    // Where the corpus lacks many of the words nearby, the writer is less careful.
    double unseen = 0;
    for (const int64_t *id = nearby.ids; id < nearby.ids + nearby.length; id++) {
        bool is_other = id < passage->ids + suspect.start || id >= passage->ids + suspect.end;
        unseen += is_other && !count_of_id(passage->ngrams->vocabulary, *id);
    }
    return (SuspectFeatures){
        .unseen_nearby = sqrt(unseen / nearby.length),
        .tokens_nearby = log(nearby.length),
        .alone = suspect.is_alone,
        .real_word = suspect.is_real_word,
        .split = suspect.end - suspect.start > 1,
        .typed_misspelt = suspect.is_misspelt,
    };
}

static void describe_rows(const Passage *passage, SuspectSpan suspect, const Hypothesis *all,
                          const ListedRow *listed, int size, Row *rows) {
    Neighbours around = neighbours_of(passage, suspect.start, suspect.end);
    Row shared = {.suspect = describe_suspect(passage, suspect),
                  .typed.named = describe_choice(passage->ngrams, around, all + AS_TYPED)};
    shared.suspect.network_read = listed[AS_TYPED].is_open;
    for (int at = 0; at < size; at++) {
        int hypothesis = listed[at].hypothesis;
        const Hypothesis *own = all + hypothesis;
        Row row = shared;
        row.suspect.prior = own->prior;
        row.suspect.as_typed = hypothesis == AS_TYPED;
        row.suspect.not_found = hypothesis == NOT_FOUND;
        row.suspect.rest = at == size - 1;
        row.suspect.two_words = own->is_two;
        row.suspect.nearby = hypothesis >= FIRST_CANDIDATE && !own->is_two &&
                             is_used(nearby_of(passage, suspect), own->first);
        row.gain.named = describe_choice(passage->ngrams, around, own);
        for (int place = 0; place < CHOICE_FEATURES; place++)
            row.gain.all[place] -= row.typed.all[place];
        rows[at] = row;
    }
}

void describe_suspects(const Passage *passage, const SuspectSpan *suspects, int count,
                       const char *keys, const double *log_chances, double margin, int32_t *bounds,
                       ListedRow *listed, float *features) {
    bounds[0] = 0;
    for (int owner = 0; owner < count; owner++) {
        SuspectSpan suspect = suspects[owner];
        Neighbours around = neighbours_of(passage, suspect.start, suspect.end);
        Hypothesis all[suspect.hypotheses];
        for (int at = 0; at < suspect.hypotheses; at++) {
            all[at] = read_hypothesis(passage->ngrams, around, next_key(&keys), *log_chances++);
        }
        int first = bounds[owner], size = shortlist(all, suspect.hypotheses, listed + first);
        leave_open(all, listed + first, size, margin);
        describe_rows(passage, suspect, all, listed + first, size, (Row *)features + first);
        bounds[owner + 1] = first + size;
    }
}
