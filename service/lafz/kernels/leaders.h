// The few best of many scored items.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double score;
    int32_t item;
} Scored;

typedef struct {
    Scored *at;  // best first
    int room, size;
} Leaders;

static inline bool would_lead(const Leaders *leaders, double score) {
    if (leaders->size < leaders->room) return true;
    return leaders->room && score > leaders->at[leaders->room - 1].score;
}

// A tie goes to the item that was offered first.
static inline void offer(Leaders *leaders, double score, int32_t item) {
    if (!would_lead(leaders, score)) return;
    leaders->size += leaders->size < leaders->room;
    int place = leaders->size - 1;
    for (; place && leaders->at[place - 1].score < score; place--) {
        leaders->at[place] = leaders->at[place - 1];
    }
    leaders->at[place] = (Scored){score, item};
}
