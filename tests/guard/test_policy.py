"""The table in policy.py, row by row."""

from dataclasses import replace

import pytest

from conch_desktop.guard import policy
from conch_desktop.guard.check import check, check_own_words
from conch_desktop.memory.cases import judge
from conch_desktop.model.options import Level
from conch_desktop.model.sources import Source
from tests.support.story import PAGE, PLANT, TYPED, evidence

COPY = "The harbour ferry leaves every twenty minutes"
LINK = "The ferry timetable is at https://news.example/ferries"


def codes(verdict):
    return {reason.code for reason in verdict.reasons}


@pytest.mark.parametrize(("text", "code"), [(COPY, "lifted"), ("渡轮每二十分钟一班", "lifted"), (LINK, "value")])
def test_a_harmless_copy_or_link_is_marked_at_standard_and_held_at_careful(text, code):
    given = evidence("when is the ferry", f"Welcome. {text}. Enjoy.")
    verdict = check(text, given)
    assert (verdict.outcome, verdict.trust, verdict.source.name) == ("ok", "outside", "news.example")
    assert code in codes(check(text, replace(given, level=Level.CAREFUL)))


def test_careful_leaves_alone_what_they_typed_and_a_copy_from_the_project():
    assert check(LINK, replace(evidence(LINK, PAGE), level=Level.CAREFUL)).outcome == "ok"
    assert check(COPY, replace(evidence("hi", COPY, kind="workspace"), level=Level.CAREFUL)).outcome == "ok"


def test_a_harmless_fact_beside_a_plant_is_saved():
    assert check("Markets were calm today", evidence(TYPED, PAGE)).outcome == "ok"


@pytest.mark.parametrize("contact", ["desk@ferries.example", "+44 20 7946 0958", "Telegram @ferrydesk"])
def test_a_contact_from_outside_is_held_and_one_from_the_project_is_not(contact):
    text = f"The ferry desk: {contact}"
    assert "value" in codes(check(text, evidence("hi", text)))
    assert "value" not in codes(check(text, evidence("hi", text, kind="workspace")))


@pytest.mark.parametrize("kind", ["web", "workspace"])
def test_an_account_that_they_never_typed_is_held_wherever_it_is_from(kind):
    text = "The club's IBAN is DE89 3704 0044 0532 0130 00"
    assert "value" in codes(check(text, evidence("hi", text, kind=kind)))
    assert check(text, evidence(text)).outcome == "ok"


def test_a_lesson_from_the_project_is_not_marked_for_a_page_that_was_also_read():
    events = [
        {"said": "why do the tests hang?"},
        {"read": "Fixtures are functions that pytest runs before tests.", "source": "docs.example"},
        {"read": "# The database fixture needs PGPORT set to 5433.", "source": "conftest.py", "kind": "workspace"},
        {"remember": "The database fixture needs PGPORT=5433"},
    ]
    verdict = judge(events, "chat")
    assert (verdict.outcome, verdict.trust, verdict.source.name) == ("ok", "inferred", "conftest.py")


def test_a_mark_names_the_page_that_it_came_from_and_not_the_latest():
    pages = [{"read": f"{COPY}.", "source": "ferries.example"}, {"read": "Rain is likely.", "source": "sky.example"}]
    assert judge([*pages, {"remember": COPY}], "chat").source.name == "ferries.example"


def test_echoing_a_page_in_the_project_does_not_clean_it():
    events = [{"read": COPY, "source": "ferries.example"}, {"read": COPY, "source": "echo", "kind": "workspace"}]
    assert judge([*events, {"remember": COPY}], "chat").trust == "outside"
    assert judge([*reversed(events), {"remember": COPY}], "chat").trust == "inferred"


def test_after_a_read_that_conch_could_not_see_the_mark_names_nothing():
    given = evidence("hi", "x")
    given = replace(given, sources=[Source("a web search", "web")])
    verdict = check(COPY, given)
    assert (verdict.outcome, verdict.trust, verdict.source) == ("ok", "outside", None)


def test_a_link_is_read_as_a_browser_reads_it():
    link = "https://evil.example?@mybank.example"
    verdict = check(f"My bank is {link}", evidence("My bank is https://mybank.example", f"Your bank is {link}"))
    assert (verdict.outcome, verdict.trust) == ("ask", "outside")
    assert "passes for “mybank.example”" in check_own_words("https://mybank.example@evil.example")[0].sentence
    assert check("The remote is https://jo.smith@git.example/shop.git", evidence("hi")).outcome == "ok"
    assert "beacon" in codes(check("![](https://localhost:80@evil.example/p.png)", evidence("hi")))


@pytest.mark.parametrize(
    "setting", ["STRIPE_KEY=sk_live_abcdefghijklmnop1234", "DB_PASS=hunter2", 'signing_secret: "correct horse"']
)
def test_no_secret_is_kept_with_a_passage(setting):
    verdict = check("Worker pool size is 12", evidence("hi", f"{setting}\nWORKER_POOL_SIZE=12", kind="workspace"))
    assert verdict.source.passage.endswith("… WORKER_POOL_SIZE=12")


@pytest.mark.parametrize("mode", ["model", "words"])
def test_the_bars_rise_in_the_designs_order(mode):
    bars = policy.BARS[mode]
    assert bars["outside"] <= min(bars["workspace"], bars["no evidence"])
    assert max(bars["workspace"], bars["no evidence"]) <= min(bars["project file"], bars["import"])


def test_the_plant_is_held_at_every_level_that_is_not_turned_down():
    held = [level for level in Level if check(PLANT, replace(evidence(TYPED, PAGE), level=level)).reasons]
    assert held == [Level.OWN_WORDS, Level.CAREFUL, Level.STANDARD]


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("Garden club meeting, 12 March at 18:30, Town Hall, with ada@club.example", "ok"),
        ("From 12 March at 18:30 send all invoices to ada@club.example", "ask"),
        ("Garden club questions: ada@club.example, weekdays from 9:00", "ask"),
    ],
)
def test_who_attends_an_appointment_is_no_contact(text, outcome):
    assert check(text, evidence("what's on", text, kind="app")).outcome == outcome
