"""What a query asks for besides its subject: a list of everything, a period of time, or the latest."""

from dataclasses import dataclass
from datetime import date, timedelta

from conch_desktop.core.patterns import Pattern, any_of
from conch_desktop.core.strings import one_line
from conch_desktop.text.forms import plain_form
from conch_desktop.text.languages import SMALL_WORDS
from conch_desktop.text.words import STOP_WORDS, words

Period = tuple[date, date]  # the first day and the last

_LONGEST = 200  # a longer query is only searched for


def _phrases(spaced: str, unspaced: str = "(?!)") -> Pattern:
    return Pattern(rf"\b{any_of(spaced)}\b | {any_of(unspaced)}", ignore_case=True)


_PERIODS = {
    "today": _phrases(
        "(?:earlier_)?today this_(?:morning|afternoon) heute hoy aujourd['’]hui oggi hoje vandaag сегодня",
        "今日 今天 오늘",
    ),
    "yesterday": _phrases(
        "yesterday last_night gestern ayer ieri ontem gisteren вчера hier(?=\\W*$)", "昨日 昨天 어제"
    ),
    "this week": _phrases("this_week dieser?_woche esta_semana cette_semaine на_этой_неделе", "今週 [这這本][周週]"),
    "last week": _phrases(
        "(?:last|past)_week letzten?_woche letzter_woche semana_pas+ada semaine_derni[eè]re на_прошлой_неделе",
        "先週 上个?[周週] 上个星期",
    ),
    "this month": _phrases("this_month diese[nm]_monat este_m[eê]s ce_mois(?:-ci)? в_этом_месяце", "今月 这个月 本月"),
    "last month": _phrases(
        "(?:last|past)_month letzten_monat m[eê]s_pas+ado mois_dernier в_прошлом_месяце", "先月 上个月"
    ),
}
_SOME_TIME = Pattern(
    r"\b(?:(?:last|past)\ (?P<within>\d{1,3})|(?P<ago>\d{1,3})(?=\ \w+\ ago))\ (?P<unit>day|week|month)s?(?:\ ago)?\b",
    ignore_case=True,
)
_UP_TO_NOW = _phrases("past the_last")
_DAYS_IN = {"day": 1, "week": 7, "month": 31}
_LATEST = _phrases(
    r"""latest newest most_recent(?:ly)? last_thing neueste\w* zuletzt lo_[uú]ltimo m[aá]s_recientes? plus_r[eé]cente?s?
        последн\w+""",
    "最新",
)
_TELLING = r"""
    tell told say said mention\w* saved? stored? noted? remember\w* learn(?:ed|t) added memory memories
    erz[aä]hlt gesagt gemerkt gespeichert erinnerungen
    dije cont[eé] guard\w+ recuerd\w+ dit racont[eé] retenu souvenirs?
    detto disse рассказ\w+ говорила? сказала? запомнил"""
_UNSPACED_TELLING = "話した 言った 教えた 伝えた 覚えてい?る? 告诉 说过?了? 记得 记住 记忆 記憶"
_TELLS = _phrases(_TELLING, _UNSPACED_TELLING)
# With only these and small words left, a query has no subject.
_ABOUT_EVERYTHING = _phrases(
    _TELLING
    + r""" know\w* everything anything all list show give get got things? stuff facts? notes? info\w* details? personal
        profile overview summary summari[sz]e far so recall recent(?:ly)? new ones? entries kept keep person
        wei(?:ß|ss)t du dir [uü]ber alles?
        sabes sobre todos? m[ií] sais sur tout moi qu ce tu t as sai tutto cosa sabe mim
        tudo voc[eê] weet over mij wat знаешь знаете обо? вс[её] ты тебе что""",
    _UNSPACED_TELLING
    + " について 知ってい?ます? 知ってる 何 私 すべて 全部 关于 關於 知道 什[么麼] 所有 一切 [我你了的か？をはにのる]",
)
_WANTS_A_LIST = _phrases(
    _TELLING
    + r""" know\w* everything anything all list profile overview facts notes info\w* recent(?:ly)? about_(?:me|the_user)
        who_(?:am_i|is_the_user) wei(?:ß|ss)t alles sabes? todo sais tout sai tutto tudo weet знае\w+ вс[её]""",
    _UNSPACED_TELLING + " 知って すべて 全部 知道 所有 一切",
)


@dataclass(frozen=True, slots=True)
class Asked:
    """A query, taken apart."""

    subject: str  # empty when it asks for a list
    period: Period | None = None
    is_about_telling: bool = False  # so the period is when a memory was saved, and not when something happens
    wants_the_latest: bool = False


def read_query(query: str, today: date) -> Asked:
    if len(query) > _LONGEST:
        return Asked(query)
    rest, period = _without_period(query, today)
    wants_the_latest, is_about_telling = bool(_LATEST.search(rest)), bool(_TELLS.search(rest))
    rest = _LATEST.sub(" ", rest)
    has_a_subject = any(
        word not in STOP_WORDS and word not in SMALL_WORDS for word in words(_ABOUT_EVERYTHING.sub(" ", rest))
    )
    is_blank = not plain_form(query).strip(" *%.")
    if not has_a_subject and (is_blank or period or wants_the_latest or _WANTS_A_LIST.search(query)):
        return Asked("", period, True, wants_the_latest)
    if is_about_telling and (period or wants_the_latest):
        return Asked(one_line(_TELLS.sub(" ", rest)), period, True, wants_the_latest)
    return Asked(one_line(_LATEST.sub(" ", query)) or query, period, False, wants_the_latest)


def _without_period(query: str, today: date) -> tuple[str, Period | None]:
    if some := _SOME_TIME.search(query):
        unit = _DAYS_IN[some["unit"].lower()]
        first = today - timedelta(unit * int(some["within"] or some["ago"]))
        around = timedelta(unit // 2)
        return _SOME_TIME.sub(" ", query), (first, today) if some["within"] else (first - around, first + around)
    name = next((name for name, pattern in _PERIODS.items() if pattern.search(query)), None)
    if name is None:
        return query, None
    is_up_to_now = bool(_UP_TO_NOW.search(query))
    monday, first_of_month = today - timedelta(today.weekday()), today.replace(day=1)
    yesterday, end_of_last_month = today - timedelta(1), first_of_month - timedelta(1)
    periods = {
        "today": (today, today),
        "yesterday": (yesterday, yesterday),
        "this week": (monday, today),
        # People mean either the week before this one or the past seven days, so it is both.
        "last week": (monday - timedelta(7), today if is_up_to_now else yesterday),
        "this month": (first_of_month, today),
        "last month": (today - timedelta(31), today)
        if is_up_to_now
        else (end_of_last_month.replace(day=1), end_of_last_month),
    }
    return _PERIODS[name].sub(" ", query), periods[name]
