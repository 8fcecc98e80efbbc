/* One turn of Greed: keep the most points, and bank from 10, 35 or 200 with 1, 2 or 3 dice to roll.
   Each roll is scored by one look-up in a table that is made first. */
#include "dice.h"

typedef struct { uint8_t points, dice; } Keep;

static Keep keeps[5][6 * 6 * 6 * 6];
static const int BANK_FROM[5] = {0, 10, 35, 200, 1 << 30};

static void search(int *count, int left, int points, Keep *best) {
    int next = left ? left : 4;
    if (points > best->points || (points == best->points && next > best->dice))
        *best = (Keep){points, next};
    for (int face = 1; face <= 6; face++) {
        for (int alike = face <= 2 ? 1 : 2, have = count[face]; alike <= have; alike++) {
            count[face] -= alike;
            search(count, left - alike, points + alike * face, best);
            count[face] += alike;
        }
        if (face <= 3 && count[face] && count[7 - face]) {
            count[face]--, count[7 - face]--;
            search(count, left - 2, points + 7, best);
            count[face]++, count[7 - face]++;
        }
    }
}

static int turn(Generator *generator) {
    int points = 0, dice = 4;
    while (points < BANK_FROM[dice]) {
        int roll = 0;
        for (int i = 0; i < dice; i++) roll = 6 * roll + die(generator);
        Keep keep = keeps[dice][roll];
        if (!keep.points) return 0;
        points += keep.points, dice = keep.dice;
    }
    return points;
}

int main(int argc, char **argv) {
    for (int dice = 1, rolls = 6; dice <= 4; dice++, rolls *= 6)
        for (int roll = 0; roll < rolls; roll++) {
            int count[7] = {0};
            for (int i = 0, rest = roll; i < dice; i++, rest /= 6) count[rest % 6 + 1]++;
            search(count, dice, 0, &keeps[dice][roll]);
        }
    return argc == 2 ? report(turn, argv) : 2;
}
