#include "jobs/spelling/context/features.h"

#include "kernels/numbers.h"
#include "kernels/top_k.h"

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

// A hypothesis is one word, or two with a space between them.
typedef struct {
    int64_t first, last;
    int shortest;  // the number of letters in its shorter word
    bool is_two;
    double prior;
    Lifts lifts;
} Hypothesis;

static double score_of(const Hypothesis *scored) {
    return scored->prior + scored->lifts.before + scored->lifts.after;
}

static Hypothesis read_hypothesis(const Ngrams *ngrams, Neighbours around, Key key, double prior) {
    Hypothesis scored = {.shortest = key.size, .prior = prior};
    for (int start = 0, end = 0; end <= key.size; end++) {
        if (end < key.size && key.bytes[end] != ' ') continue;
        Key word = {key.bytes + start, end - start};
        scored.last = token_id(ngrams->vocabulary, word);
        scored.is_two = start > 0;
        scored.first = scored.is_two ? scored.first : scored.last;
        scored.shortest = lesser(scored.shortest, count_letters(word));
        start = end + 1;
    }
    scored.lifts = lifts_between(ngrams, around, scored.first, scored.last);
    return scored;
}

static double log_sum(double a, double b) { return fmax(a, b) + log1p(exp(-fabs(a - b))); }

// Chooses the hypotheses that get a row of features, and returns the number of rows.
static int shortlist(Hypothesis *all, int count, ListedRow *listed) {
    Scored best[CANDIDATES_LISTED];
    TopK top_k = {best, CANDIDATES_LISTED, 0};
    for (int i = FIRST_CANDIDATE; i < count; i++) offer(&top_k, score_of(all + i), i);
    for (int i = FIRST_CANDIDATE; i < count; i++) {
        bool is_left = true;
        for (int index = 0; index < top_k.size; index++) is_left &= best[index].item != i;
        if (is_left) all[NOT_FOUND].prior = log_sum(all[NOT_FOUND].prior, all[i].prior);
    }
    int size = 0;
    listed[size++] = (ListedRow){AS_TYPED, false};
    listed[size++] = (ListedRow){NOT_FOUND, false};
    for (int i = 0; i < top_k.size; i++) listed[size++] = (ListedRow){best[i].item, false};
    listed[size++] = (ListedRow){NOT_FOUND, false};
    return size;
}

// Marks the rows that the network should score. It scores none unless the n-grams rank the best
// candidate close to another hypothesis. Then it scores the typed word and the close candidates.
static void leave_open(const Hypothesis *all, ListedRow *listed, int size, double margin) {
    double best = -INFINITY, rival = -INFINITY;
    for (int i = 0; i < size - 1; i++) {
        double score = score_of(all + listed[i].hypothesis);
        *(i == FIRST_CANDIDATE ? &best : &rival) =
            i == FIRST_CANDIDATE ? score : fmax(rival, score);
    }
    if (!(fabs(best - rival) < margin)) return;
    listed[AS_TYPED].is_open = true;
    for (int i = FIRST_CANDIDATE; i < size - 1; i++) {
        listed[i].is_open = score_of(all + listed[i].hypothesis) > fmax(best, rival) - margin;
    }
}

static float log_pair_count(const Ngrams *ngrams, int64_t first, int64_t last) {
    return log_count(corpus_count(ngrams, (int64_t[]){first, last}, 2));
}

static ChoiceFeatures describe_choice(const Ngrams *ngrams, Neighbours around,
                                      const Hypothesis *scored) {
    double first = count_of_id(ngrams->vocabulary, scored->first);
    double last = count_of_id(ngrams->vocabulary, scored->last);
    return (ChoiceFeatures){
        .odds = scored->prior,
        .count = log_count(fmin(first, last)),
        .greater_count = log_count(fmax(first, last)),
        .length = log(greater(scored->shortest, 1)),
        .pair_within = scored->is_two ? log_pair_count(ngrams, scored->first, scored->last) : 0,
        .pair_before = log_pair_count(ngrams, around.near, scored->first),
        .pair_after = log_pair_count(ngrams, scored->last, around.following),
        .counts_before = scored->lifts.before,
        .counts_after = scored->lifts.after,
    };
}

static Passage nearby_of(const Passage *passage, SuspectSpan suspect) {
    int start = greater(0, suspect.start - NEARBY);
    return (Passage){passage->ngrams, passage->ids + start,
                     lesser(passage->length, suspect.end + NEARBY) - start};
}

static bool is_used(Passage nearby, int64_t id) {
    for (int i = 0; i < nearby.length; i++) {
        if (nearby.ids[i] == id) return true;
    }
    return false;
}

static SuspectFeatures describe_suspect(const Passage *passage, SuspectSpan suspect) {
    Passage nearby = nearby_of(passage, suspect);
    // Many unknown words nearby are a sign of a careless writer.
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
    for (int i = 0; i < size; i++) {
        int hypothesis = listed[i].hypothesis;
        const Hypothesis *scored = all + hypothesis;
        Row row = shared;
        row.suspect.prior = scored->prior;
        row.suspect.as_typed = hypothesis == AS_TYPED;
        row.suspect.not_found = hypothesis == NOT_FOUND;
        row.suspect.rest = i == size - 1;
        row.suspect.two_words = scored->is_two;
        row.suspect.nearby = hypothesis >= FIRST_CANDIDATE && !scored->is_two &&
                             is_used(nearby_of(passage, suspect), scored->first);
        row.gain.named = describe_choice(passage->ngrams, around, scored);
        for (int index = 0; index < CHOICE_FEATURES; index++)
            row.gain.all[index] -= row.typed.all[index];
        rows[i] = row;
    }
}

void describe_suspects(const Passage *passage, const SuspectSpan *suspects, int count,
                       const char *keys, const double *log_probabilities, double margin,
                       int32_t *bounds, ListedRow *listed, float *features) {
    bounds[0] = 0;
    for (int owner = 0; owner < count; owner++) {
        SuspectSpan suspect = suspects[owner];
        Neighbours around = neighbours_of(passage, suspect.start, suspect.end);
        Hypothesis all[suspect.hypotheses];
        for (int i = 0; i < suspect.hypotheses; i++) {
            all[i] =
                read_hypothesis(passage->ngrams, around, next_key(&keys), *log_probabilities++);
        }
        int first = bounds[owner], size = shortlist(all, suspect.hypotheses, listed + first);
        leave_open(all, listed + first, size, margin);
        describe_rows(passage, suspect, all, listed + first, size, (Row *)features + first);
        bounds[owner + 1] = first + size;
    }
}
