#include "jobs/spelling/context/features.h"

#include "kernels/numbers.h"
#include "kernels/top_k.h"

enum { NEARBY = 50 };  // tokens on either side

// A hypothesis as the n-grams see it.
typedef struct {
    int64_t first, last;
    int shortest;  // the number of letters in its shorter word
    bool is_two;
    double prior;
    Lifts lifts;
} Choice;

static double score_of(const Choice *choice) {
    return choice->prior + choice->lifts.before + choice->lifts.after;
}

static Choice read_choice(const Ngrams *ngrams, Neighbours around, const Hypothesis *one) {
    int64_t id = token_id(ngrams->vocabulary, one->word);
    Choice choice = {id, id, count_letters(one->word), .prior = one->log_probability};
    if (one->second.size) {
        choice.is_two = true;
        choice.last = token_id(ngrams->vocabulary, one->second);
        choice.shortest = lesser(choice.shortest, count_letters(one->second));
    }
    choice.lifts = lifts_between(ngrams, around, choice.first, choice.last);
    return choice;
}

// Chooses the hypotheses that get a row of features.
static void shortlist(Suspect *suspect, Choice *all) {
    Scored best[CANDIDATES_LISTED];
    TopK top_k = {best, CANDIDATES_LISTED, 0};
    int count = suspect->hypotheses.size;
    for (int i = FIRST_CANDIDATE; i < count; i++) offer(&top_k, score_of(all + i), i);
    for (int i = FIRST_CANDIDATE; i < count; i++) {
        bool is_left = true;
        for (int index = 0; index < top_k.size; index++) is_left &= best[index].item != i;
        if (is_left) all[NOT_FOUND].prior = log_sum(all[NOT_FOUND].prior, all[i].prior);
    }
    suspect->listed[suspect->rows++] = AS_TYPED;
    suspect->listed[suspect->rows++] = NOT_FOUND;
    for (int i = 0; i < top_k.size; i++) suspect->listed[suspect->rows++] = best[i].item;
    suspect->listed[suspect->rows++] = NOT_FOUND;
}

// Marks the rows that the network should score. It scores none unless the n-grams rank the best
// candidate close to another hypothesis. Then it scores the typed word and the close candidates.
static void leave_open(Suspect *suspect, const Choice *all, double margin) {
    double best = -INFINITY, rival = -INFINITY;
    for (int i = 0; i < suspect->rows - 1; i++) {
        double *highest = i == FIRST_CANDIDATE ? &best : &rival;
        *highest = fmax(*highest, score_of(all + suspect->listed[i]));
    }
    if (!(fabs(best - rival) < margin)) return;
    suspect->is_open[AS_TYPED] = true;
    for (int i = FIRST_CANDIDATE; i < suspect->rows - 1; i++) {
        suspect->is_open[i] = score_of(all + suspect->listed[i]) > fmax(best, rival) - margin;
    }
}

static float log_pair_count(const Ngrams *ngrams, int64_t first, int64_t last) {
    return log_count(corpus_count(ngrams, (int64_t[]){first, last}, 2));
}

static ChoiceFeatures describe_choice(const Ngrams *ngrams, Neighbours around,
                                      const Choice *choice) {
    double first = count_of_id(ngrams->vocabulary, choice->first);
    double last = count_of_id(ngrams->vocabulary, choice->last);
    return (ChoiceFeatures){
        .odds = choice->prior,
        .count = log_count(fmin(first, last)),
        .greater_count = log_count(fmax(first, last)),
        .length = log(greater(choice->shortest, 1)),
        .pair_within = choice->is_two ? log_pair_count(ngrams, choice->first, choice->last) : 0,
        .pair_before = log_pair_count(ngrams, around.near, choice->first),
        .pair_after = log_pair_count(ngrams, choice->last, around.following),
        .counts_before = choice->lifts.before,
        .counts_after = choice->lifts.after,
    };
}

static ChoiceFeatures gain_over(ChoiceFeatures typed, ChoiceFeatures other) {
    for (size_t i = 0; i < sizeof typed / sizeof(float); i++) {
        ((float *)&other)[i] -= ((float *)&typed)[i];
    }
    return other;
}

static int32_t first_nearby(const Suspect *suspect) {
    return greater(0, suspect->position - NEARBY);
}

static int32_t end_nearby(const Suspect *suspect) {
    return lesser(suspect->passage->length, end_of(suspect) + NEARBY);
}

static bool is_used_nearby(const Suspect *suspect, int64_t id) {
    for (int32_t i = first_nearby(suspect), end = end_nearby(suspect); i < end; i++) {
        if (suspect->passage->ids[i] == id) return true;
    }
    return false;
}

static bool is_confused(const Context *context, Key typed, const Hypothesis *other) {
    char bytes[MAX_BYTES];
    Key pair = {bytes, typed.size + 1 + other->word.size};
    if (other->second.size || pair.size >= MAX_BYTES) return false;
    write_key(other->word, write_key(typed, bytes));
    bytes[typed.size] = ' ';
    return find_word(context->confused, pair) != ABSENT;
}

static SuspectFeatures describe_suspect(const Context *context, const Suspect *suspect) {
    const Passage *passage = suspect->passage;
    int32_t first = first_nearby(suspect), last = end_nearby(suspect), end = end_of(suspect);
    // Many unknown words nearby are a sign of a careless writer.
    double unseen = 0;
    for (int32_t i = first; i < last; i++) {
        bool is_other = i < suspect->position || i >= end;
        unseen += is_other && !count_of_id(passage->ngrams->vocabulary, passage->ids[i]);
    }
    Key typed = passage->keys[suspect->position];
    return (SuspectFeatures){
        .unseen_nearby = sqrt(unseen / (last - first)),
        .tokens_nearby = log(last - first),
        .alone = passage->is_one_word,
        .real_word = suspect->kind == REAL_WORD,
        .split = suspect->kind == SPLIT,
        .network_read = suspect->is_open[AS_TYPED],
        .typed_misspelt = suspect->kind != SPLIT && is_misspelt(context->spaces, typed),
    };
}

static void describe_rows(const Context *context, const Suspect *suspect, Neighbours around,
                          const Choice *all, ContextRow *rows) {
    const Ngrams *ngrams = suspect->passage->ngrams;
    const Hypothesis *items = suspect->hypotheses.items;
    ContextRow shared = {.suspect = describe_suspect(context, suspect),
                         .typed = describe_choice(ngrams, around, all + AS_TYPED)};
    for (int i = 0; i < suspect->rows; i++) {
        int hypothesis = suspect->listed[i];
        const Choice *choice = all + hypothesis;
        bool is_other_word = hypothesis >= FIRST_CANDIDATE && !choice->is_two;
        ContextRow row = shared;
        row.suspect.prior = choice->prior;
        row.suspect.as_typed = hypothesis == AS_TYPED;
        row.suspect.not_found = hypothesis == NOT_FOUND;
        row.suspect.rest = i == suspect->rows - 1;
        row.suspect.two_words = choice->is_two;
        row.suspect.nearby = is_other_word && is_used_nearby(suspect, choice->first);
        row.suspect.confused = is_other_word && suspect->kind != SPLIT &&
                               is_confused(context, items[AS_TYPED].word, items + hypothesis);
        row.gain = gain_over(shared.typed, describe_choice(ngrams, around, choice));
        rows[i] = row;
    }
}

int describe_suspects(const Context *context, Suspect *suspects, int count, Hypothesis *hypotheses,
                      float *features) {
    int rows = 0;
    for (Suspect *suspect = suspects; suspect < suspects + count; suspect++) {
        open_suspect(context, suspect, hypotheses);
        Neighbours around = neighbours_of(suspect->passage, suspect->position, end_of(suspect));
        Choice all[suspect->hypotheses.size];
        for (int i = 0; i < suspect->hypotheses.size; i++) {
            all[i] = read_choice(suspect->passage->ngrams, around, hypotheses++);
        }
        shortlist(suspect, all);
        leave_open(suspect, all, context->margin);
        describe_rows(context, suspect, around, all, (ContextRow *)features + rows);
        rows += suspect->rows;
    }
    return rows;
}

void revise_suspects(Suspect *suspects, int count, const float *features, const float *logits,
                     const double *calibration) {
    const ContextRow *rows = (const ContextRow *)features;
    for (Suspect *suspect = suspects; suspect < suspects + count; suspect++) {
        Hypothesis *items = suspect->hypotheses.items;
        int rest = suspect->rows - 1;
        // To add the same to every hypothesis changes nothing, so the unlisted ones stay.
        double of_rest = logits[rest] - rows[rest].suspect.prior;
        for (int i = 0; i < rest; i++) {
            items[suspect->listed[i]].log_probability +=
                logits[i] - rows[i].suspect.prior - of_rest;
        }
        if (!suspect->passage->is_one_word) {
            items[AS_TYPED].log_probability -= calibration[suspect->kind];
        }
        normalise_hypotheses(&suspect->hypotheses);
        rows += suspect->rows, logits += suspect->rows;
    }
}
