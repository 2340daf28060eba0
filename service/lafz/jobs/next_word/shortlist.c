#include "jobs/next_word/shortlist.h"

#include "jobs/next_word/features.h"
#include "kernels/numbers.h"
#include "kernels/top_k.h"

// One query, with all that its steps need.
typedef struct {
    const Completer *completer;
    Query *query;
    Candidate *candidates;
} List;

static List list_at(const Batch *batch, int i) {
    Query *query = batch->queries + i;
    return (List){batch->shortlister->completer, query, batch->candidates + i * batch->capacity};
}

static double weight_of(List list, int32_t row) {
    if (row == ABSENT) return 0;
    return list.query->span_count ? weight_of_row(list.query->spans, list.query->span_count, row)
                                  : 1;
}

static bool is_top(List list, int32_t id) {
    return id < list.completer->vocabulary->top_words->size;
}

static int32_t rare_id(List list, int32_t row) {
    return list.completer->vocabulary->top_words->size + row;
}

// Returns the candidate for a word, and adds it first if it is new.
static Candidate *candidate(List list, int32_t id) {
    for (int i = 0; i < list.query->size; i++) {
        if (list.candidates[i].id == id) return list.candidates + i;
    }
    int32_t row = row_of_id(list.completer->vocabulary, id);
    list.candidates[list.query->size] = (Candidate){row, id, weight_of(list, row), 0, false};
    return list.candidates + list.query->size++;
}

Followers followers_in(const Batch *batch, const Query *query, Source source) {
    const int64_t *end = batch->ids + query->first_id + query->length;
    return find_followers(source.table, end - source.length, source.length);
}

static void nominate_followers(List list, Followers followers) {
    Scored best[FROM_EACH_SOURCE];
    TopK top_k = {best, FROM_EACH_SOURCE, 0};
    double heaviest = list.query->span_count ? 0 : 1;
    for (int i = 0; i < list.query->span_count; i++) {
        heaviest = fmax(heaviest, list.query->spans[i].weight);
    }
    for (int32_t i = 0; i < followers.run.size; i++) {
        double count = followers.table->counts[followers.levels[i]];
        if (!would_lead(&top_k, count * heaviest)) continue;
        int32_t id = followers.run.entries[i] & followers.table->followers->id_mask;
        double weight = weight_of(list, row_of_id(list.completer->vocabulary, id));
        if (weight) offer(&top_k, count * weight, id);
    }
    for (int i = 0; i < top_k.size; i++) candidate(list, best[i].item)->is_listed = true;
}

// Writers repeat themselves, so the words of the text itself are nominated too.
static void nominate_for(const Batch *batch, List list) {
    const Shortlister *shortlister = batch->shortlister;
    for (int i = 0; i < list.query->length; i++) {
        int32_t id = (int32_t)batch->ids[list.query->first_id + i];
        if (weight_of(list, row_of_id(list.completer->vocabulary, id))) {
            candidate(list, id)->is_listed = true;
        }
    }
    for (int i = 0; i < shortlister->source_count; i++) {
        Source source = shortlister->sources[i];
        if (source.length) nominate_followers(list, followers_in(batch, list.query, source));
    }
}

// Each query needs the score of UNKNOWN_ID, of each nominee that is a top word, and of the top
// words in its spans.
int nominate(const Batch *batch, const char *keys, int64_t *owners, int32_t *ids) {
    const Query *last = batch->queries + batch->count - 1;
    token_ids(batch->shortlister->completer->vocabulary, keys, last->first_id + last->length,
              batch->ids);
    int size = 0;
    for (int owner = 0; owner < batch->count; owner++) {
        List list = list_at(batch, owner);
        int first = size;
        nominate_for(batch, list);
        ids[size++] = UNKNOWN_ID;
        for (int i = 0; i < list.query->size; i++) {
            if (is_top(list, list.candidates[i].id)) ids[size++] = list.candidates[i].id;
        }
        for (const Span *span = list.query->spans;
             span < list.query->spans + list.query->span_count; span++) {
            for (int i = span->top_start; i < span->top_stop; i++) {
                ids[size++] = list.completer->top_ids[i];
            }
        }
        while (first < size) owners[first++] = owner;
    }
    return size;
}

typedef struct {
    TopK top_k;  // token ids, ranked by probability
    double total;
    int64_t count;
} Likeliest;

static const float *weigh_span(List list, Span span, double rare_probability, const float *scores,
                               Likeliest *found) {
    const Completer *completer = list.completer;
    for (int i = span.top_start; i < span.top_stop; i++) {
        double probability = exp(*scores++) * span.weight;
        found->total += probability;
        offer(&found->top_k, probability, completer->top_ids[i]);
    }
    double each = rare_probability * span.weight, shares = 0;
    for (int32_t first = span.start; first < span.stop; first += 64) {
        int32_t stop = lesser(first + 64, span.stop);
        float largest = highest_of(completer->shares + first, stop - first);
        shares += sum_of(completer->shares + first, stop - first);
        for (int32_t row = first; row < stop && would_lead(&found->top_k, each * largest); row++) {
            float share = completer->shares[row];
            if (share) offer(&found->top_k, each * share, rare_id(list, row));
        }
    }
    found->total += each * shares;
    found->count += span.stop - span.start;
    return scores;
}

// Moves the listed candidates to the front, and divides all probabilities by `found->total`.
static void settle(List list, const Likeliest *found) {
    Query *query = list.query;
    for (int i = 0; i < found->top_k.size; i++) {
        Candidate *entry = candidate(list, found->top_k.items[i].item);
        entry->probability = found->top_k.items[i].score;
        entry->is_listed |= i < FAVOURITES;
    }
    double listed = 0, unlisted = 0, unweighted = 0;
    for (int i = 0; i < query->size; i++) {
        Candidate entry = list.candidates[i];
        entry.probability /= found->total;
        int index = entry.is_listed ? query->listed++ : i;
        list.candidates[i] = list.candidates[index];
        list.candidates[index] = entry;
        *(entry.is_listed ? &listed : &unlisted) += entry.probability;
        unweighted += entry.is_listed ? entry.probability / entry.weight : 0;
    }
    // Subtracting from 1 would leave a rounding error where no probability is left.
    query->rest = fmax(found->count == query->size ? unlisted : 1 - listed, NO_PROBABILITY);
    query->typical_weight = listed / unweighted;
    query->prefix_probability = found->total;
}

int list_words(const Batch *batch, const float *scores, const float *best, const int32_t *best_ids,
               int best_count, float *features) {
    int rows = 0;
    for (int owner = 0; owner < batch->count; owner++) {
        List list = list_at(batch, owner);
        Query *query = list.query;
        double rare_probability = exp(*scores++);
        for (Candidate *entry = list.candidates; entry < list.candidates + query->size; entry++) {
            bool has_own = is_top(list, entry->id);
            entry->probability =
                has_own ? exp(*scores++) : rare_probability * list.completer->shares[entry->row];
            entry->probability *= entry->weight;
        }
        Scored likeliest[query->breadth];
        Likeliest found = {{likeliest, query->breadth, 0}, query->span_count ? 0 : 1, 0};
        for (int i = 0; i < query->span_count; i++) {
            scores = weigh_span(list, list.query->spans[i], rare_probability, scores, &found);
        }
        for (int i = owner * best_count; i < (owner + 1) * best_count; i++) {
            if (weight_of(list, row_of_id(list.completer->vocabulary, best_ids[i]))) {
                offer(&found.top_k, exp(best[i]), best_ids[i]);
            }
        }
        settle(list, &found);
        rows += query->listed + 1;
    }
    describe_words(batch, features);
    return rows;
}

// Applies the reranker's logits. The words that are not listed keep their proportions. The logits
// are close to log probabilities, so exp() cannot overflow.
static const float *revise_probabilities(List list, const float *logits) {
    const Query *query = list.query;
    double rest = exp(logits[query->listed]) * query->typical_weight, total = rest;
    for (int i = 0; i < query->listed; i++) {
        total += list.candidates[i].probability = exp(logits[i]) * list.candidates[i].weight;
    }
    for (int i = 0; i < query->size; i++) {
        list.candidates[i].probability *= (i < query->listed ? 1 : rest / query->rest) / total;
    }
    return logits + query->listed + 1;
}

static bool comes_before(Candidate a, Candidate b) {
    return a.probability > b.probability || (a.probability == b.probability && a.row < b.row);
}

void revise(const Batch *batch, const float *logits) {
    for (int owner = 0; owner < batch->count; owner++) {
        List list = list_at(batch, owner);
        logits = revise_probabilities(list, logits);
        for (int i = 1; i < list.query->size; i++) {
            Candidate entry = list.candidates[i];
            int index = i;
            for (; index && comes_before(entry, list.candidates[index - 1]); index--) {
                list.candidates[index] = list.candidates[index - 1];
            }
            list.candidates[index] = entry;
        }
    }
}
