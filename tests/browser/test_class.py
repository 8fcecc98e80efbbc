"""The class page against `hotdice grade`, and the games that the other pages export."""

import json
from dataclasses import asdict
from itertools import product, zip_longest
from random import Random

import pytest
from playwright.sync_api import expect
from pytest import approx

import hotdice
from hotdice.engines.choosing import choose_engine
from hotdice.rules import load_game
from tests.browser.driving import (
    downloaded,
    enter,
    exported,
    hinted,
    play_out,
    press,
    serving,
    settled,
    take,
    tap_in,
)
from tests.records.playing import (
    ARTICLE,
    GAMES,
    MIXED_HEADER,
    ODD_CELLS,
    play,
    save,
    with_slips,
    write_games,
)
from tests.records.test_layouts import LAYOUTS, RESAVED, awkward_workbook, filled_kit
from tests.records.test_reading import ENCODED, REFUSED, SAVED, TWO_GROUPS, class_list
from tests.records.test_throws import LISTS
from tests.support import seeds

pytestmark = pytest.mark.xdist_group("class")

IN_PYTHON = ["hog", "martian-dice"]
GRADE = """async ([id, name, bytes, aim]) => {
  try {
    const sheets = await modules.sheetsOf(new File([new Uint8Array(bytes)], name));
    for (const sheet of sheets) sheet.name = sheet.name.split("/").at(-1);
    if (!id) return JSON.stringify(modules.judgeThrows(sheets, ...aim));
    const game = await modules.open(id);
    return JSON.stringify(await modules.grade(game, modules.readRecord([sheets]), aim));
  } catch (error) {
    if (error instanceof modules.Problem) return JSON.stringify(error.message);
    throw error;
  }
}"""
DROP = """([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    return write_games(tmp_path_factory.mktemp("games")) | {name: name for name in IN_PYTHON}


@pytest.fixture(scope="module")
def site(build_play_site, games):
    groups = {games["pair"]: [2, 3], games["martian-dice"]: []}
    return build_play_site({game: [2] for game in games.values()} | groups)


@pytest.fixture
def phone(open_page, site):
    return lambda link="class.html": settled(open_page(f"{site.as_uri()}/{link}", 390))


def leaves(value, path=""):
    if isinstance(value, dict | list):
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        return dict(leaf for key, part in parts for leaf in leaves(part, f"{path}/{key}").items())
    return {path: value}


@pytest.fixture
def compared(phone, games, with_modules):
    """With no game, it compares the test of a die, and `aim` is its column and its sides."""
    page = with_modules(phone())

    def compare(name, path, aim="points"):
        try:
            found = hotdice.grade(games[name], path, aim=aim) if name else hotdice.dice(path, *aim)
            command = asdict(found)
        except hotdice.HotdiceError as error:
            command = str(error)
        shown = page.evaluate(GRADE, [name, str(path), list(path.read_bytes()), aim])
        # The page's tables have twelve digits.
        pairs = zip_longest(
            *(sorted(leaves(each).items()) for each in (json.loads(shown), command))
        )
        unequal = [(ours, theirs) for ours, theirs in pairs if ours != theirs]
        assert not [(ours, theirs) for ours, theirs in unequal if ours != approx(theirs, abs=1e-7)]
        return command

    return compare


@pytest.mark.parametrize("name", [*GAMES, *IN_PYTHON, "throws"])
def test_the_page_equals_the_command_on_games_with_slips(name, games, compared, tmp_path):
    engine, rng = choose_engine(load_game(games[name])), Random(0)
    players = 3 if name == "pair" else 2
    rows = [row for n in seeds(10) for row in play(engine, players, rng, str(n), 14).rows]
    for aim in ["points"] + ["win"] * (name != "martian-dice"):
        # A misspelt name adds a player, and the site has no best play to win for more.
        slipped = with_slips(rows, rng, in_names=aim == "points")
        unmarked, alone = [row[:3] for row in slipped], [["Ann", *row[1:3]] for row in rows]
        for record in rows, unmarked, alone, slipped:
            found = compared(name, save(tmp_path / "a.csv", record), aim)
        assert found["problems"] and found["players"]


def test_the_page_equals_the_command_on_mixed_games(games, compared, tmp_path):
    odd = ["win", "wipe", "wipe -1", "-1", "-9", "3", "13", "x", "?", "1.0"]
    for name in "owing", "rider", "sudden", "snakes", "unlike", "night":
        engine, rng = choose_engine(load_game(games[name])), Random(0)
        rows = [row for n in range(6) for row in play(engine, 2, rng, str(n), 10, 0.5).rows]
        for n, cell in enumerate(odd):
            rows += [["Ann", "", "", "", f"odd {n}", cell], ["Bob", "", "", "", f"odd {n}", "0"]]
        for aim in "points", "win":
            record = save(tmp_path / "a.csv", with_slips(rows, rng, in_names=False), MIXED_HEADER)
            assert compared(name, record, aim)["players"]


def test_both_say_that_grades_for_five_are_estimates(games, compared, tmp_path):
    rows = play(choose_engine(load_game(games["short"])), 5, Random(0)).rows
    found = compared("short", save(tmp_path / "a.csv", rows), "win")
    assert found["findings"][0]["topic"] == "estimate" and not found["problems"]


@pytest.mark.parametrize(
    ("name", "size"), [*product(["short", "owing", "hottest", "pair"], [5, 400]), ("short", 12_000)]
)
def test_the_page_equals_the_command_on_totals(name, size, games, compared, tmp_path):
    rng, pdf = Random(size), hotdice.evaluate(games[name], "optimal-points").pdf
    scores = rng.choices(list(pdf), list(pdf.values()), k=size)
    rows = [[f"P{n % 7}", score, rng.randint(1, 5), ""] for n, score in enumerate(scores)]
    header = ["player", "points", "rolls", "lost"]
    assert compared(name, save(tmp_path / "a.csv", with_slips(rows, rng), header))["means"]
    step = {"hottest": 50, "pair": 0}.get(name, 1)
    busts = [[player, 0, rolls, step * (rolls - 1)] for player, _, rolls, _ in rows]
    assert compared(name, save(tmp_path / "b.csv", busts, header))["means"]


def test_the_page_reads_and_refuses_files_as_the_command_does(compared, tmp_path):
    refused = [text for text, _ in REFUSED]
    for content in *SAVED.values(), *refused, *(class_list(*each) for each in ENCODED):
        (tmp_path / "a.csv").write_bytes(content)
        assert isinstance(compared("short", tmp_path / "a.csv"), str) == (content in refused)
    (tmp_path / "a.csv").write_text(f"{TWO_GROUPS}player,points\nE,1\nTitle\nplayer,points\nF,2")
    assert len(compared("short", tmp_path / "a.csv", "win")["players"]) == 6
    rows = [[f"P{n}", a, b, "bank"] for n, a in enumerate(ODD_CELLS) for b in ODD_CELLS]
    for name in "owing", "martian-dice":
        assert compared(name, save(tmp_path / "odd.csv", rows))["problems"]


def test_the_page_reads_every_layout_and_list_as_the_command_does(compared, tmp_path):
    for resave in RESAVED.values():
        for text, *_ in LAYOUTS.values():
            (tmp_path / "a.csv").write_text(resave(text))
            assert compared("short", tmp_path / "a.csv")["game"]
        for text, *options, _ in LISTS.values():
            (tmp_path / "a.csv").write_text(resave(text))
            compared(None, tmp_path / "a.csv", options)
    assert compared("short", awkward_workbook(tmp_path))["notes"]


def drawn(page):
    settled(page)
    return page.locator(".chart[data-drawn]").evaluate_all("all => all.map((c) => c.dataset.chart)")


def test_pasted_cells_give_a_report_and_nothing_leaves(open_page, site, usability_faults):
    with serving(site) as address:
        page, sent = settled(open_page(f"{address}class.html#game=short", 390)), []
        page.on("request", lambda r: sent.append((r.method, r.url.removeprefix(address))))
        cells = ARTICLE.replace(",", "\t").replace("B\t", "<img src=x>\t") + "A\t1234\t6\tbank"
        page.get_by_label("Paste cells").fill(cells)
        assert drawn(press(page, "Grade")) == ["players", "scores", "faces", "streaks"]
        assert not usability_faults(page)
    expect(page.locator("[data-table=players] tbody tr").last).to_contain_text("<img src=x>24.44")
    expect(page.locator(".class-slips")).to_contain_text("row 21. The keep 6 has dice that")
    assert sent and all(how == "GET" and url.startswith("play/") for how, url in sent)
    assert page.url.endswith("#game=short") and "1123" not in page.evaluate(
        "JSON.stringify(localStorage)"
    )


def headline(page):
    return page.locator(".play-headline")


def players_shown(page):
    rows = page.locator("[data-table=players] tbody tr").all()
    return [row.locator("td").all_inner_texts() for row in rows]


def test_a_filled_kit_is_dropped_corrected_and_graded_as_the_command_grades(
    phone, games, tmp_path, usability_faults
):
    name, page = load_game(games["short"]).rules.name, phone()
    kit = filled_kit(tmp_path, games["short"], keep="556", name="Jose")
    page.evaluate(DROP, [kit.name, list(kit.read_bytes())])
    expect(headline(page)).to_contain_text(f"{name}: 5 turns of 5 players")
    expect(page.locator(".class-slips li").first).to_contain_text("Sam (Group 1) · ")
    assert not usability_faults(settled(page))

    page.get_by_label("Row 3, keep").first.fill("555")
    press(page.locator(".class-slips li").first, "Save")
    expect(headline(page)).to_contain_text("6 turns of 5 players")
    page.get_by_text("Are two of these names one pupil?").click()
    page.get_by_label("This name").select_option("Jose")
    page.get_by_label("Is the same as").select_option("José")
    press(page, "Join them").reload()
    expect(headline(page)).to_contain_text("6 turns of 4 players")
    assert not page.locator(".class-slips").count()

    clean = hotdice.grade(games["short"], filled_kit(tmp_path, games["short"]))
    assert [row[:2] for row in players_shown(page)] == [
        [each.player, f"{each.cost:.2f}"] for each in clean.players
    ]
    again = hotdice.grade(games["short"], exported(page, tmp_path, "Download the records"))
    assert again.problems == []
    assert [(p.player, p.cost) for p in again.players] == [
        (p.player, p.cost) for p in clean.players
    ]


def test_pasted_cells_wait_for_their_game_and_are_corrected_in_place(phone):
    page = phone()
    page.get_by_label("Paste cells").fill(
        "Round\tAnn\tBob\n1\t12\t5\n2\t30\t5\n3\t41\t25\n4\t70\t25"
    )
    expect(press(page, "Grade").locator(".play-problem")).to_contain_text("Which game was played?")
    page.get_by_label("Game", exact=True).select_option("short")
    press(settled(page), "They are running totals").reload()
    expect(headline(page)).to_contain_text("8 turns of 2 players")
    assert [row[2] for row in players_shown(page)] == ["70", "25"]


def test_the_labs_rules_are_graded_as_the_command_grades_their_file(phone, games, tmp_path):
    page = enter(phone("lab.html#game=short"), {"min_bank": 12})
    rules = downloaded(page, tmp_path)
    page.get_by_role("link", name="Grade a class").click()
    page.wait_for_url("**/class.html*")
    rows = play(choose_engine(load_game(rules)), 2, Random(0), "", 14).rows
    record = save(tmp_path / "played.csv", rows)
    # The class used the original game's kit, whose title must not change the game.
    title = f"{load_game(games['short']).rules.name}: record of rolls\n"
    settled(page).get_by_label("Paste cells").fill(title + record.read_text())
    press(page, "Grade")
    for aim in "points", "win":
        page.get_by_label("Best play is for").select_option(aim)
        grades = hotdice.grade(rules, record, aim=aim)
        expect(headline(settled(page))).to_contain_text("Our house rules")
        assert [row[:2] for row in players_shown(page)] == [
            [each.player, f"{each.cost * (100 if aim == 'win' else 1):.2f}"]
            for each in grades.players
        ]
        assert grades.findings
        for finding in grades.findings:
            expect(page.locator(".class-report")).to_contain_text(finding.answer)


def test_a_missing_row_is_added_where_it_is_reported(phone):
    page = phone("class.html#game=short")
    page.get_by_label("Paste cells").fill("player,roll,keep,then\nA,3556,55,roll\nB,3555,555,bank")
    press(press(page, "Grade"), "Add row below")
    page.get_by_label("Row 3, roll").fill("46")
    expect(headline(press(page, "Save"))).to_contain_text("2 turns of 2 players")
    assert not page.locator(".class-slips").count()


def test_files_are_pooled_and_a_bad_one_loses_none(phone, tmp_path):
    page, files = phone("class.html#game=short"), [tmp_path / "red.csv", tmp_path / "blue.csv"]
    for path, name in zip(files, "AB", strict=True):
        path.write_text(f"player,points\n{name},10\n{name},0\n")
    page.get_by_label("Choose a workbook").set_input_files(files)
    expect(headline(page)).to_contain_text("4 turns of 2 players")
    assert drawn(page) == ["scores"]
    (tmp_path / "book.xlsx").write_bytes(b"PK\x03\x04\0")
    page.get_by_label("Choose a workbook").set_input_files(tmp_path / "book.xlsx")
    expect(page.locator(".play-problem")).to_contain_text("not a workbook that can be read")
    expect(headline(page)).to_contain_text("4 turns of 2 players")


def test_a_list_of_throws_needs_no_game_and_asks_for_its_column(phone, usability_faults):
    page = phone()
    rows = "".join(f"{n},{1 + n % 6},{1 + n % 4}\n" for n in range(1, 25))
    page.get_by_label("Paste cells").fill(f"trial,d6,d4\n{rows}")
    press(press(page, "Grade"), "d4")
    expect(headline(page)).to_have_text("24 throws of a die with 4 faces.")
    assert drawn(page) == ["faces"] and not usability_faults(page)


@pytest.mark.parametrize("name", ["owing", "rider", "night", "hog"])
def test_the_sample_is_legal_and_says_that_it_is_simulated(name, phone):
    page = press(phone(f"class.html#game={name}"), "Try a simulated class")
    expect(page.locator(".class-report")).to_contain_text("150 turns of 6 players")
    expect(page.locator(".class-report")).to_contain_text("These records are simulated.")
    assert not page.locator(".class-slips").count()


@pytest.mark.parametrize("name", ["short", "pair"])
def test_a_practice_game_grades_as_its_review_did(name, phone, games, tmp_path):
    page = phone(f"practice.html#game={name}&seed=3&hints=on&opponent=simple")
    play_out(page, hinted)
    grades = hotdice.grade(games[name], exported(page, tmp_path))
    reviewed = float(page.locator("[data-part=opponent]").get_attribute("data-value"))
    assert grades.problems == []
    assert {p.player: p.cost for p in grades.players} == approx(
        {"You": 0, "Opponent": reviewed}, abs=1e-7
    )


def test_the_companion_exports_ended_turns_with_names_as_text(phone, games, tmp_path):
    page = phone("advisor.html#mode=score&game=short&p1==1%2B1&p2=Zoë,%20B&advice=off")
    for _ in range(2):
        tap_in(page, 3, 5, 5, 5)
        take(page, [5, 5, 5], "bank")
    record = exported(page, tmp_path)
    assert "'=1+1,3555,555,bank" in record.read_text(encoding="utf-8")
    players = hotdice.grade(games["short"], record).players
    assert [(p.player, p.points) for p in players] == [("=1+1", 15), ("Zoë, B", 15)]
