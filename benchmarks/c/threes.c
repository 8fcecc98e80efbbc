/* One turn of Threes under best play. Each roll is one look-up in a table that is made first. */
#include "dice.h"

typedef struct { uint8_t points, dice; } Keep;

static Keep keeps[6][6 * 6 * 6 * 6 * 6];
static const int VALUE[6] = {1, 2, 0, 4, 5, 6};

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static void solve(void) {
    double mean[6] = {0};
    for (int dice = 1, rolls = 6; dice <= 5; dice++, rolls *= 6)
        for (int roll = 0; roll < rolls; roll++) {
            int values[5];
            for (int i = 0, rest = roll; i < dice; i++, rest /= 6) values[i] = VALUE[rest % 6];
            qsort(values, dice, sizeof(int), ascending);
            double best = INFINITY;
            for (int kept = 1, points = 0; kept <= dice; kept++) {
                points += values[kept - 1];
                if (points + mean[dice - kept] <= best) {
                    best = points + mean[dice - kept];
                    keeps[dice][roll] = (Keep){points, dice - kept};
                }
            }
            mean[dice] += best / rolls;
        }
}

static int turn(Generator *generator) {
    int points = 0;
    for (int dice = 5; dice;) {
        int roll = 0;
        for (int i = 0; i < dice; i++) roll = 6 * roll + die(generator);
        Keep keep = keeps[dice][roll];
        points += keep.points, dice = keep.dice;
    }
    return points;
}

int main(int argc, char **argv) {
    solve();
    return argc == 2 ? report(turn, argv) : 2;
}
