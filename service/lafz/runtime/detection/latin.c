#include "runtime/detection/latin.h"

#include <math.h>

void count_votes(const double *evidence, int words, int languages, const double *floors, int count,
                 double *votes) {
    for (int at = 0; at < count * languages; at++) votes[at] = 0;
    for (; words--; evidence += 2 * languages) {
        double chances[languages], total = 0;
        for (int at = 0; at < languages; at++) total += chances[at] = exp(evidence[at]);
        for (int at = 0; at < count * languages; at++) {
            votes[at] += log(chances[at % languages] / total + floors[at / languages]);
        }
    }
}
