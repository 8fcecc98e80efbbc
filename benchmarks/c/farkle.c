/* Two-player Farkle to 10,000, in scalar code. Points are in fifties.

   Rolls with equal options are merged, and only the values at the start of a turn are kept. Pairs
   of scores are solved from the highest sum down, each with its mirror image, by Newton steps. */
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { TARGET = 200, MOST = 40 };

typedef struct { double chance; int options, points[6], dice[6]; } Roll;
typedef struct { double win, bust; } Value; /* `bust` is the slope of `win` in a bust's worth */

static Roll rolls[7][462];
static int kinds[7];
static double bust_chance[7], wins[TARGET][TARGET];

/* The most points for each number of dice kept; more points from as many dice never hurt. */
static void search(const int *count, int face, int kept, int points, int *best) {
    if (face > 6) {
        if (points > best[kept]) best[kept] = points;
        return;
    }
    int single = face == 1 ? 2 : face == 5, triple = face == 1 ? 20 : 2 * face;
    for (int n = 0; n <= count[face]; n++)
        if (single || n % 3 == 0)
            search(count, face + 1, kept + n, points + n / 3 * triple + n % 3 * single, best);
}

static void merge_rolls(void) {
    for (int dice = 1, ways = 6; dice <= 6; dice++, ways *= 6)
        for (int way = 0; way < ways; way++) {
            int count[7] = {0}, best[7] = {0}, kind = 0;
            for (int i = 0, rest = way; i < dice; i++, rest /= 6) count[rest % 6 + 1]++;
            search(count, 1, 0, 0, best);
            Roll roll = {0};
            for (int kept = 1; kept <= dice; kept++)
                if (best[kept]) {
                    roll.points[roll.options] = best[kept];
                    roll.dice[roll.options++] = kept < dice ? dice - kept : 6;
                }
            if (!roll.options) {
                bust_chance[dice] += 1.0 / ways;
                continue;
            }
            while (kind < kinds[dice] && (memcmp(rolls[dice][kind].points, roll.points, sizeof roll.points) ||
                                          memcmp(rolls[dice][kind].dice, roll.dice, sizeof roll.dice)))
                kind++;
            if (kind == kinds[dice]) rolls[dice][kinds[dice]++] = roll;
            rolls[dice][kind].chance += 1.0 / ways;
        }
}

static Value turn(int score, int rival, double bust) {
    static Value kept[TARGET + MOST][7];
    Value rolled = {0, 0};
    int need = TARGET - score;
    for (int t = need; t < need + MOST; t++)
        for (int dice = 1; dice <= 6; dice++) kept[t][dice] = (Value){1, 0};
    for (int t = need - 1; t >= 0; t--)
        for (int dice = t ? 1 : 6; dice <= 6; dice++) {
            rolled = (Value){bust_chance[dice] * bust, bust_chance[dice]};
            for (const Roll *roll = rolls[dice]; roll < rolls[dice] + kinds[dice]; roll++) {
                Value best = kept[t + roll->points[0]][roll->dice[0]];
                for (int i = 1; i < roll->options; i++) {
                    Value value = kept[t + roll->points[i]][roll->dice[i]];
                    if (value.win > best.win) best = value;
                }
                rolled.win += roll->chance * best.win, rolled.bust += roll->chance * best.bust;
            }
            double bank = 1 - wins[rival][score + t];
            kept[t][dice] = bank >= rolled.win ? (Value){bank, 0} : rolled;
        }
    return rolled;
}

static double guess(int score, int rival) {
    if (score + 2 >= TARGET) return score + 1 < TARGET ? wins[score + 1][rival] : 0.5;
    return 2 * wins[score + 1][rival] - wins[score + 2][rival];
}

/* x = turn(a, b, 1 - y) and y = turn(b, a, 1 - x), each a straight line while its choices hold. */
static void solve_pair(int a, int b) {
    double x = guess(a, b), y = guess(b, a), change;
    do {
        Value first = turn(a, b, 1 - y), second = a == b ? first : turn(b, a, 1 - x);
        double p = first.win + first.bust * y, q = second.win + second.bust * x;
        double new_x = (p - first.bust * q) / (1 - first.bust * second.bust);
        double new_y = q - second.bust * new_x;
        change = __builtin_fabs(new_x - x) + __builtin_fabs(new_y - y);
        x = new_x, y = new_y;
    } while (change > 1e-9);
    wins[a][b] = x, wins[b][a] = y;
}

int main(void) {
    clock_t start = clock();
    merge_rolls();
    for (int sum = 2 * TARGET - 2; sum >= 0; sum--)
        for (int a = sum < TARGET ? 0 : sum - TARGET + 1; 2 * a <= sum; a++) solve_pair(a, sum - a);
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    printf("{\"value\": %.12f, \"error\": 1e-9, \"seconds\": %f}\n", wins[0][0], seconds);
    return 0;
}
