// A function marked WITH_AVX2 may be called only if `has_avx2`. It gives the same numbers, sooner.
#pragma once
#include <stdbool.h>

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>

#define WITH_AVX2 __attribute__((target("avx2,popcnt")))

static bool has_avx2;

// AVX2 needs support from the operating system too, which must save its registers.
__attribute__((constructor, target("xsave"))) static void look_for_avx2(void) {
    unsigned a, b, c, d;
    has_avx2 = __get_cpuid(1, &a, &b, &c, &d) && c & bit_OSXSAVE && (_xgetbv(0) & 6) == 6 &&
               __get_cpuid_count(7, 0, &a, &b, &c, &d) && b & bit_AVX2;
}
#else
#define WITH_AVX2
static const bool has_avx2 = false;
#endif
