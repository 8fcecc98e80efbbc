/* Two-player Pig to 100, both holding at 20. The result is 1 if the first player wins. */
#include "dice.h"

static inline int turn(Generator *generator, int score) {
    int goal = 100 - score < 20 ? 100 - score : 20, points = 0;
    while (points < goal) {
        int face = die(generator) + 1;
        if (face == 1) return score;
        points += face;
    }
    return score + points;
}

static int game(Generator *generator) {
    for (int first = 0, second = 0;;) {
        if ((first = turn(generator, first)) >= 100) return 1;
        if ((second = turn(generator, second)) >= 100) return 0;
    }
}

int main(int argc, char **argv) { return argc == 2 ? report(game, argv) : 2; }
