"""Links to the advisor and the practice game lead where they did.

The pages are read as a person would read them, so that their layout is free to change.
"""

import re
import time

import pytest

import hotdice
from tests.release.frozen import FORMAT_1, recorded

pytestmark = pytest.mark.xdist_group("release")

# Each link, and the command whose recorded answer it must show.
ADVICE = {
    "game=dash&roll=1,4,4": "dash 1,4,4",
    "game=dash&roll=144&turn=0": "dash 144",
    "game=dash&roll=3,4&turn=5&hot=3,4": "dash 3,4 --turn 5 --hot 3,4",
    "game=dash&roll=1-4-4&scores=2,7": "dash 1,4,4 --scores 2,7",
    "game=dash&roll=1,2,3&players=2": "dash 1,2,3 --players 2",
    "game=debt&roll=1,2,4&turn=2&busts=1": "debt 1,2,4 --turn 2 --busts 1",
    "game=low&roll=1,2,4": "low 1,2,4",
    "game=low&roll=1,2,4&scores=3": "low 1,2,4 --scores 3",
}
# The visible text, in which a picture such as a die reads as its label.
READ = """() => {
  const read = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.nodeType !== Node.ELEMENT_NODE || getComputedStyle(node).display === "none") return "";
    if (node.role === "img") return ` ${node.ariaLabel} `;
    return ` ${[...node.childNodes].map(read).join("")} `;
  };
  return read(document.body);
}"""
CHOSEN = """() => [...document.querySelectorAll(
  ":checked, [aria-pressed=true], [aria-checked=true], [aria-selected=true]"
)].map((each) => `${each.value} ${(each.labels?.[0] ?? each).textContent}`).join(" ")"""


def shows(text, value, as_percent):
    """Whether some figure with decimals is this value, rounded."""
    scale = 100 if as_percent else 1
    return any(
        abs(float(f"{whole}.{decimals}") - scale * value) <= 0.5001 * 10 ** -len(decimals)
        for whole, decimals, sign in re.findall(r"(\d+)\.(\d+)\s*(%?)", text)
        if bool(sign) == as_percent
    )


def read_when(page, ready):
    """The page's text, once it is `ready`."""
    deadline = time.monotonic() + 30
    while not ready(text := " ".join(page.evaluate(READ).split())):
        assert time.monotonic() < deadline, text
        page.wait_for_timeout(50)
    return text


@pytest.mark.parametrize("link", ADVICE)
def test_an_advisor_link_gives_the_same_advice(link, rebuilt, open_page):
    # The rebuilt study has the games of the first, for which these answers were recorded.
    options = recorded("commands", FORMAT_1)[f"advise {ADVICE[link]}"]
    values, to_win = options["values"][:3], "scores" in link or "players" in link
    page = open_page(f"{(rebuilt / 'site' / 'advisor.html').as_uri()}#{link}")
    text = read_when(page, lambda text: all(shows(text, value, to_win) for value in values))
    best = [each["keep"] for each in options["options"] if each["value"] == values[0]]
    named = re.search(r"keep\W*((?:[1-4]\b\W*)+)", text, re.IGNORECASE)
    assert sorted(map(int, re.findall(r"\d", named[1]))) in map(sorted, best)


def test_an_advisor_link_counts_the_busts(rebuilt, open_page):
    game = FORMAT_1 / "study" / "games" / "debt.yaml"
    fresh, owing = (hotdice.advise(game, [1, 2, 2], busts=busts)[0].value for busts in (0, 1))
    assert fresh - owing > 0.1
    link = "game=debt&roll=1,2,2&busts=1"
    page = open_page(f"{(rebuilt / 'site' / 'advisor.html').as_uri()}#{link}")
    read_when(page, lambda text: shows(text, owing, False))


@pytest.fixture
def practice(rebuilt, open_page):
    """`practice(link)`: the page at your first decision, and the dice that you rolled."""

    def open_(link):
        page = open_page(f"{(rebuilt / 'site' / 'practice.html').as_uri()}#{link}")
        dice = page.get_by_role("button", name=re.compile(r"^keep \d$", re.IGNORECASE))
        roll = page.get_by_role("button", name=re.compile(r"^roll\b", re.IGNORECASE))
        dice.or_(roll).first.wait_for()
        if not dice.count():
            roll.first.click()
        dice.nth(2).wait_for()
        return page, [int(re.search(r"\d", die.aria_snapshot())[0]) for die in dice.all()]

    return open_


def best_chance(roll, **position):
    return hotdice.advise(FORMAT_1 / "study" / "games" / "low.yaml", roll, **position)[0].value


def test_a_practice_link_sets_who_starts_and_the_hints(practice):
    page, roll = practice("game=low&opponent=perfect&first=you&hints=on&seed=7")
    chance = best_chance(roll, players=2)
    read_when(page, lambda text: shows(text, chance, True))
    assert "perfect" in page.evaluate(CHOSEN).lower()

    page, again = practice("game=low&opponent=perfect&first=you&hints=off&seed=7")
    assert again == roll
    assert not shows(page.evaluate(READ), chance, True)

    page, roll = practice("game=low&opponent=simple&first=opponent&hints=on&seed=7")
    assert "simple" in page.evaluate(CHOSEN).lower()
    # The hint is for the last seat, against a score that is on the page.
    chances = {score: best_chance(roll, scores=[score]) for score in (*range(11), 12)}
    read_when(
        page,
        lambda text: any(
            re.search(rf"opponent\D{{0,20}}{score}\b", text, re.IGNORECASE)
            and shows(text, chance, True)
            for score, chance in chances.items()
        ),
    )


def test_a_practice_link_sets_the_dice(practice):
    first = practice("game=low&seed=1")[1]
    assert practice("game=low&seed=1")[1] == first
    assert any(practice(f"game=low&seed={seed}")[1] != first for seed in range(2, 12))


def test_a_practice_link_opens_another_game_than_the_first(rebuilt, open_page):
    page = open_page(f"{(rebuilt / 'site' / 'practice.html').as_uri()}#game=dash&seed=1")
    read_when(page, lambda _: "dash" in page.evaluate(CHOSEN).lower())
