#include "jobs/next_word/features.h"

#include "kernels/numbers.h"

static void describe_uses(const int64_t *ids, int length, int32_t id, NextWordFeatures *features) {
    int uses = 0, after_one = 0, after_two = 0;
    for (int i = 0; i < length; i++) {
        if (ids[i] != id) continue;
        bool follows = i > 0 && ids[i - 1] == ids[length - 1];
        uses++;
        after_one += follows;
        after_two += follows && i > 1 && ids[i - 2] == ids[length - 2];
        features->recency = 1 / sqrt(length - i);
    }
    features->uses = log_count(uses);
    features->uses_after_1 = log_count(after_one);
    features->uses_after_2 = log_count(after_two);
}

static double prior_of(const Query *query, Candidate word) {
    return log(fmax(word.probability / word.weight * query->typical_weight, NO_PROBABILITY));
}

static void describe_query(const Batch *batch, const Query *query, const Candidate *words,
                           float *rows, int width) {
    const Vocabulary *vocabulary = batch->shortlister->completer->vocabulary;
    NextWordFeatures shared = {
        .best_prior = log(NO_PROBABILITY),
        .prefix_chance = log(query->prefix_probability / query->typical_weight),
        .history_length = log(query->length),
    };
    for (int i = 0; i < query->listed; i++) {
        NextWordFeatures *features = (NextWordFeatures *)(rows + i * width);
        *features = shared;
        features->prior = prior_of(query, words[i]);
        features->top_word = words[i].id < vocabulary->top_words->size;
        features->count = log_count(count_of_id(vocabulary, words[i].id));
        describe_uses(batch->ids + query->first_id, query->length, words[i].id, features);
        shared.best_prior = fmaxf(shared.best_prior, features->prior);
    }
    for (int i = 0; i < query->listed; i++) {
        ((NextWordFeatures *)(rows + i * width))->best_prior = shared.best_prior;
    }
    shared.prior = log(query->rest);
    shared.rest = 1;
    *(NextWordFeatures *)(rows + query->listed * width) = shared;
}

static void describe_source(const Batch *batch, const Query *query, const Candidate *words,
                            Source source, double total, float *rows, int width) {
    const Ngrams *ngrams = batch->shortlister->ngrams;
    Followers followers = followers_in(batch, query, source);
    double left = 0;
    if (source.length) total = left = count_followers(&followers);
    if (source.table == ngrams->table) {  // the corpus's counts include followers too rare to keep
        const int64_t *end = batch->ids + query->first_id + query->length;
        total = fmax(total, corpus_count(ngrams, end - source.length, source.length));
    }
    float log_total = log_count(total);
    for (int i = 0; i <= query->listed; i++) {
        double count = i < query->listed ? follower_count(&followers, words[i].id) : fmax(left, 0);
        left -= count;
        *(SourceFeatures *)(rows + i * width) =
            (SourceFeatures){log_count(count), log_total, count / (total + 1)};
    }
}

void describe_words(const Batch *batch, float *rows) {
    const Shortlister *shortlister = batch->shortlister;
    int base_width = sizeof(NextWordFeatures) / sizeof(float),
        each = sizeof(SourceFeatures) / sizeof(float);
    int width = base_width + each * shortlister->source_count;
    for (int owner = 0; owner < batch->count; owner++) {
        const Query *query = batch->queries + owner;
        const Candidate *words = batch->candidates + owner * batch->capacity;
        describe_query(batch, query, words, rows, width);
        for (int i = 0; i < shortlister->source_count; i++) {
            float *columns = rows + base_width + each * i;
            describe_source(batch, query, words, shortlister->sources[i], shortlister->totals[i],
                            columns, width);
        }
        rows += (query->listed + 1) * width;
    }
}
