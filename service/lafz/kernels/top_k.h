// The few best of many scored items.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double score;
    int32_t item;
} Scored;

typedef struct {
    Scored *items;  // best first
    int capacity, size;
} TopK;

static inline bool would_lead(const TopK *top_k, double score) {
    if (top_k->size < top_k->capacity) return true;
    return top_k->capacity && score > top_k->items[top_k->capacity - 1].score;
}

// A tie goes to the item that was offered first.
static inline void offer(TopK *top_k, double score, int32_t item) {
    if (!would_lead(top_k, score)) return;
    top_k->size += top_k->size < top_k->capacity;
    int index = top_k->size - 1;
    for (; index && top_k->items[index - 1].score < score; index--) {
        top_k->items[index] = top_k->items[index - 1];
    }
    top_k->items[index] = (Scored){score, item};
}
