#include "runtime/detection/latin.h"

#include <math.h>

void count_votes(const double *evidence, int words, int languages, const double *floors, int count,
                 double *votes) {
    for (int i = 0; i < count * languages; i++) votes[i] = 0;
    for (; words--; evidence += 2 * languages) {
        double probabilities[languages], total = 0;
        for (int i = 0; i < languages; i++) total += probabilities[i] = exp(evidence[i]);
        for (int i = 0; i < count * languages; i++) {
            votes[i] += log(probabilities[i % languages] / total + floors[i / languages]);
        }
    }
}
