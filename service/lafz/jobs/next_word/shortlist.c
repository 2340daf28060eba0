#include "jobs/next_word/shortlist.h"

#include "kernels/leaders.h"
#include "kernels/numbers.h"

// One query, with all that its steps need.
typedef struct {
    const Completer *completer;
    Query *query;
    const Span *spans;
    Candidate *candidates;
} List;

static List list_at(const Batch *batch, int at) {
    Query *query = batch->queries + at;
    return (List){batch->shortlister->completer, query, batch->spans + query->first_span,
                  batch->candidates + at * batch->room};
}

static double weight_of(List list, int32_t row) {
    if (row == ABSENT) return 0;
    return list.query->span_count ? weight_of_row(list.spans, list.query->span_count, row) : 1;
}

static bool is_top(List list, int32_t id) {
    return id < list.completer->vocabulary->top_words->size;
}

static int32_t rare_id(List list, int32_t row) {
    return list.completer->vocabulary->top_words->size + row;
}

// It is added if it is new.
static Candidate *candidate(List list, int32_t id) {
    for (int at = 0; at < list.query->size; at++) {
        if (list.candidates[at].id == id) return list.candidates + at;
    }
    int32_t row = row_of_id(list.completer->vocabulary, id);
    list.candidates[list.query->size] = (Candidate){row, id, weight_of(list, row), 0, false};
    return list.candidates + list.query->size++;
}

NgramTable followers_in(const Batch *batch, const Query *query, Source source) {
    const int64_t *end = batch->ids + query->first_id + query->length;
    return find_followers(source.table, end - source.length, source.length);
}

static void nominate_followers(List list, NgramTable followers) {
    Scored best[FROM_EACH_SOURCE];
    Leaders leaders = {best, FROM_EACH_SOURCE, 0};
    double heaviest = list.query->span_count ? 0 : 1;
    for (int at = 0; at < list.query->span_count; at++) {
        heaviest = fmax(heaviest, list.spans[at].weight);
    }
    for (int64_t at = 0; at < followers.size; at++) {
        double count = followers.counts[followers.entries[at] & COUNT_MASK];
        if (!would_lead(&leaders, count * heaviest)) continue;
        int32_t id = followers.entries[at] >> ID_SHIFT & (MOST_IDS - 1);
        double weight = weight_of(list, row_of_id(list.completer->vocabulary, id));
        if (weight) offer(&leaders, count * weight, id);
    }
    for (int at = 0; at < leaders.size; at++) candidate(list, best[at].item)->is_listed = true;
}

// Writers repeat themselves, so a text's own words are nominated too.
static void nominate_for(const Batch *batch, List list) {
    const Shortlister *shortlister = batch->shortlister;
    for (int at = 0; at < list.query->length; at++) {
        int32_t id = (int32_t)batch->ids[list.query->first_id + at];
        if (weight_of(list, row_of_id(list.completer->vocabulary, id))) {
            candidate(list, id)->is_listed = true;
        }
    }
    for (int at = 0; at < shortlister->source_count; at++) {
        Source source = shortlister->sources[at];
        if (source.length) nominate_followers(list, followers_in(batch, list.query, source));
    }
}

// A query asks for UNKNOWN_ID, for each nominee that is a top word, and for those in its spans.
int nominate(const Batch *batch, int64_t *owners, int32_t *ids) {
    int size = 0;
    for (int owner = 0; owner < batch->count; owner++) {
        List list = list_at(batch, owner);
        int first = size;
        nominate_for(batch, list);
        ids[size++] = UNKNOWN_ID;
        for (int at = 0; at < list.query->size; at++) {
            if (is_top(list, list.candidates[at].id)) ids[size++] = list.candidates[at].id;
        }
        for (const Span *span = list.spans; span < list.spans + list.query->span_count; span++) {
            for (int at = span->top_start; at < span->top_stop; at++) {
                ids[size++] = list.completer->top_ids[at];
            }
        }
        while (first < size) owners[first++] = owner;
    }
    return size;
}

typedef struct {
    Leaders leaders;  // ids, by chance
    double total;
    int64_t count;
} Likeliest;

static const float *weigh_span(List list, Span span, double rare_chance, const float *scores,
                               Likeliest *found) {
    const Completer *completer = list.completer;
    for (int at = span.top_start; at < span.top_stop; at++) {
        double chance = exp(*scores++) * span.weight;
        found->total += chance;
        offer(&found->leaders, chance, completer->top_ids[at]);
    }
    double each = rare_chance * span.weight, shares = 0;
    for (int32_t first = span.start; first < span.stop; first += 64) {
        int32_t stop = lesser(first + 64, span.stop);
        float largest = highest_of(completer->shares + first, stop - first);
        shares += sum_of(completer->shares + first, stop - first);
        for (int32_t row = first; row < stop && would_lead(&found->leaders, each * largest);
             row++) {
            float share = completer->shares[row];
            if (share) offer(&found->leaders, each * share, rare_id(list, row));
        }
    }
    found->total += each * shares;
    found->count += span.stop - span.start;
    return scores;
}

// The listed candidates go first, and all chances are divided by `found->total`.
static void settle(List list, const Likeliest *found) {
    Query *query = list.query;
    for (int at = 0; at < found->leaders.size; at++) {
        Candidate *own = candidate(list, found->leaders.at[at].item);
        own->chance = found->leaders.at[at].score;
        own->is_listed |= at < FAVOURITES;
    }
    double listed = 0, unlisted = 0, unweighted = 0;
    for (int at = 0; at < query->size; at++) {
        Candidate own = list.candidates[at];
        own.chance /= found->total;
        int place = own.is_listed ? query->listed++ : at;
        list.candidates[at] = list.candidates[place];
        list.candidates[place] = own;
        *(own.is_listed ? &listed : &unlisted) += own.chance;
        unweighted += own.is_listed ? own.chance / own.weight : 0;
    }
    // A difference from 1 would leave a rounding error where nothing is left.
    query->rest = fmax(found->count == query->size ? unlisted : 1 - listed, NO_CHANCE);
    query->typical_weight = listed / unweighted;
    query->prefix_chance = found->total;
}

int list_words(const Batch *batch, const float *scores, const float *best, const int32_t *best_ids,
               int best_count) {
    int rows = 0;
    for (int owner = 0; owner < batch->count; owner++) {
        List list = list_at(batch, owner);
        Query *query = list.query;
        double rare_chance = exp(*scores++);
        for (Candidate *own = list.candidates; own < list.candidates + query->size; own++) {
            bool has_own = is_top(list, own->id);
            own->chance = has_own ? exp(*scores++) : rare_chance * list.completer->shares[own->row];
            own->chance *= own->weight;
        }
        Scored likeliest[query->breadth];
        Likeliest found = {{likeliest, query->breadth, 0}, query->span_count ? 0 : 1, 0};
        for (int at = 0; at < query->span_count; at++) {
            scores = weigh_span(list, list.spans[at], rare_chance, scores, &found);
        }
        for (int at = owner * best_count; at < (owner + 1) * best_count; at++) {
            if (weight_of(list, row_of_id(list.completer->vocabulary, best_ids[at]))) {
                offer(&found.leaders, exp(best[at]), best_ids[at]);
            }
        }
        settle(list, &found);
        rows += query->listed + 1;
    }
    return rows;
}

// All words that are not listed keep their proportions. Logits near log chances need no shift.
static const float *revise_chances(List list, const float *logits) {
    const Query *query = list.query;
    double rest = exp(logits[query->listed]) * query->typical_weight, total = rest;
    for (int at = 0; at < query->listed; at++) {
        total += list.candidates[at].chance = exp(logits[at]) * list.candidates[at].weight;
    }
    for (int at = 0; at < query->size; at++) {
        list.candidates[at].chance *= (at < query->listed ? 1 : rest / query->rest) / total;
    }
    return logits + query->listed + 1;
}

static bool comes_before(Candidate a, Candidate b) {
    return a.chance > b.chance || (a.chance == b.chance && a.row < b.row);
}

void revise(const Batch *batch, const float *logits) {
    for (int owner = 0; owner < batch->count; owner++) {
        List list = list_at(batch, owner);
        logits = revise_chances(list, logits);
        for (int at = 1; at < list.query->size; at++) {
            Candidate own = list.candidates[at];
            int place = at;
            for (; place && comes_before(own, list.candidates[place - 1]); place--) {
                list.candidates[place] = list.candidates[place - 1];
            }
            list.candidates[place] = own;
        }
    }
}
