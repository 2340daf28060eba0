#include "runtime/networks/nearest.h"

#include "kernels/numbers.h"
#include "kernels/processor.h"
#include "kernels/top_k.h"

enum { AHEAD = 8 };  // the rows lie far apart in memory, so each is fetched before it is needed

static float fine_cosine(const Int8Rows *cnnvecs, int32_t id, const float *direction) {
    int width = cnnvecs->width;
    float vector[width];
    expand_rows(cnnvecs, &id, 1, vector);
    return product_of(vector, direction, width) / sqrtf(product_of(vector, vector, width));
}

INLINE float cosine_of(const Nearest *nearest, int32_t id, const float *direction) {
    if (nearest->cnnvecs->remainders) return fine_cosine(nearest->cnnvecs, id, direction);
    int width = nearest->cnnvecs->width;
    const int8_t *steps = nearest->cnnvecs->steps + (int64_t)id * width;
    float vector[width];
    for (int i = 0; i < width; i++) vector[i] = steps[i];
    return product_of(vector, direction, width) / nearest->lengths[id];
}

float cosine_with(const Nearest *nearest, int32_t id, const float *direction) {
    return cosine_of(nearest, id, direction);
}

// Lists the `compared` words that differ least in their sides, and any that are level with the
// last. Returns their number.
INLINE int choose(const Nearest *nearest, const uint64_t *sides, int blocks, int compared,
                  Compared *chosen) {
    int limit = 64 * blocks, within = 0, size = 0, counts[limit + 1];
    memset(counts, 0, sizeof counts);
    const uint64_t *others = nearest->sides;
    for (int i = 0, end = nearest->size; i < end; i++) {
        int distance = 0;
        for (int k = 0; k < blocks; k++) distance += __builtin_popcountll(sides[k] ^ *others++);
        if (distance > limit) continue;
        chosen[size++] = (Compared){i, distance};
        counts[distance]++, within++;
        while (within - counts[limit] >= compared) within -= counts[limit--];
    }
    int kept = 0;
    for (int i = 0; i < size; i++) {
        chosen[kept] = chosen[i];
        kept += chosen[i].distance <= limit;
    }
    return kept;
}

INLINE void search(const Nearest *nearest, const float *direction, int compared, TopK *top_k,
                   Compared *chosen) {
    int width = nearest->cnnvecs->width;
    uint64_t sides[nearest->blocks];
    memset(sides, 0, sizeof sides);
    for (int i = 0; i < width; i++) {
        sides[i / 64] |= (uint64_t)(direction[i] > nearest->centre[i]) << i % 64;
    }
    // Every shipped model has two blocks, and a constant lets the loop unroll.
    int count = nearest->blocks == 2 ? choose(nearest, sides, 2, compared, chosen)
                                     : choose(nearest, sides, nearest->blocks, compared, chosen);
    for (int i = 0; i < count; i++) {
        int64_t ahead = nearest->ids[chosen[lesser(i + AHEAD, count - 1)].index];
        const int8_t *row = nearest->cnnvecs->steps + ahead * width;
        for (int k = 0; k < width; k += 64) __builtin_prefetch(row + k);
        __builtin_prefetch(nearest->lengths + ahead);
        int32_t id = nearest->ids[chosen[i].index];
        offer(top_k, cosine_of(nearest, id, direction), id);
    }
}

WITH_AVX2 static void search_with_avx2(const Nearest *nearest, const float *direction, int compared,
                                       TopK *top_k, Compared *scratch) {
    search(nearest, direction, compared, top_k, scratch);
}

int find_nearest(const Nearest *nearest, const float *direction, int compared, int wanted,
                 Compared *scratch, int32_t *ids) {
    Scored best[wanted + 1];
    TopK top_k = {best, wanted, 0};
    if (has_avx2) {
        search_with_avx2(nearest, direction, compared, &top_k, scratch);
    } else {
        search(nearest, direction, compared, &top_k, scratch);
    }
    for (int i = 0; i < top_k.size; i++) ids[i] = best[i].item;
    return top_k.size;
}
