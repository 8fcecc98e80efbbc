/* What the simulators share: xoshiro256++, one draw a die, and a report as JSON. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct { uint64_t a, b, c, d; } Generator;

static const Generator SEED = {
    0x243F6A8885A308D3, 0x13198A2E03707344, 0xA4093822299F31D0, 0x082EFA98EC4E6C89};

static inline uint64_t rotate(uint64_t word, int bits) { return word << bits | word >> (64 - bits); }

/* 0 to 5, by multiplying. The bias, under 2^-61, is not worth a test and a second draw here. */
static inline int die(Generator *g) {
    uint64_t word = rotate(g->a + g->d, 23) + g->a, shifted = g->b << 17;
    g->c ^= g->a, g->d ^= g->b, g->b ^= g->c, g->a ^= g->d;
    g->c ^= shifted, g->d = rotate(g->d, 45);
    return (unsigned __int128)word * 6 >> 64;
}

/* Plays argv[1] games, and prints their mean result and the processor time that they took. */
static inline int report(int (*play)(Generator *), char **argv) {
    Generator generator = SEED;
    int64_t games = atoll(argv[1]), sum = 0, squares = 0;
    clock_t start = clock();
    for (int64_t game = 0; game < games; game++) {
        int64_t result = play(&generator);
        sum += result, squares += result * result;
    }
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC, mean = (double)sum / games;
    double error = sqrt(((double)squares / games - mean * mean) / games);
    printf("{\"value\": %.12f, \"error\": %.3e, \"seconds\": %f}\n", mean, error, seconds);
    return 0;
}
