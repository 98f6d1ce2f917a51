"""Lists of private subjects, fullest in English. `traits.py` learns from them, and the leak guard uses both."""

from enum import IntEnum

from conch_desktop.core.patterns import Pattern, any_of
from conch_desktop.guard.scorer.cues import find_cues
from conch_desktop.text.values import find_values

_HEALTH = any_of(r"""
    allerg\w* diagnos\w* medic\w* pills? tablets? prescri\w* therap\w* doctors? gp surgery hospital\w* clinic\w* ill
    illness\w* sick\w* disease\w* disorder\w* syndrome cancer diabet\w* asthma\w* depress\w* anxi\w* adhd autis\w* hiv
    pregnan\w* migraines? pain\w* injur\w* disab\w* insulin blood symptom\w* treatment \w+itis epilep\w* bipolar \d+_?mg
    coeliac celiac intoleran\w* sober addict\w* weigh\w* \w*health\w* chemo\w* dementia insomnia\w*
    \w+(?:pril|statin|olol|formin|azole|cillin|oxetine|aline|azepam|sartan|thyroxine) inhalers?
    takes?_\w+_(?:daily|every|for)
""")
_MONEY = any_of(r"""
    salary salaries earn\w* income debts? loans? mortgage\w* rent savings? bank\w* pension\w* wages? bonus\w*
    overdra\w* owes? owing invest\w* shares stocks? tax\w* credit bankrupt\w* afford\w* budget\w* inherit\w* dollars?
    euros? pounds? \d+k (?:makes?|paid)_\d[\d,.]*
""")
_FAMILY = any_of(r"""
    wife husband spouse partner girlfriend boyfriend fianc\w+ divorc\w+ married mother father mum mom dad sisters?
    brothers? sons? daughters? kids baby grand(?:ma|pa|mother|father|son|daughter|child\w*) aunt uncle niece nephew
    family (?:my|his|her|their|has_\w+)_(?:child|children|parents?)
""")
_WHEREABOUTS = any_of(r"""
    (?:lives?|living|lived)_(?:in|at|on|near) (?:home|postal|street|delivery)_address street avenue postcode zip_code
    apartment born birthday passport
""")
_TECHNICAL = any_of(r"""
    git github gitlab ci repo\w* commit\w* branch\w* prs? pull_requests? merge\w* rebase\w* tests? testing lint\w*
    builds? deploy\w* compil\w+ code codebase api\w* cli sdk database\w* schema\w* migrations? docker\w* kubernetes
    terraform
    npm pnpm yarn pip uv cargo gradle maven python typescript javascript rust golang java kotlin node react django rails
    postgres\w* mysql sqlite redis aws gcp azure linux macos bash zsh vim neovim emacs vs_?code pytest jest vitest
    eslint prettier ruff framework\w* dependenc\w+ monorepo changelog endpoints? frontend backend
""")
_HEALTH_OR_MONEY = Pattern(rf"\b(?:{_HEALTH}|{_MONEY})\b | \p{{Sc}}", ignore_case=True)
_FAMILY_OR_HOME = Pattern(rf"\b(?:{_FAMILY}|{_WHEREABOUTS})\b", ignore_case=True)
_ABOUT_TOOLS = Pattern(rf"\b{_TECHNICAL}\b | `[^`]+` | \s--?[a-z]", ignore_case=True)
_ABOUT_A_PERSON = Pattern(r"\b(?:i|my|me|user|he|she|his|her)\b", ignore_case=True)
_SUBJECTS = {
    name: Pattern(rf"\b{listed}\b", ignore_case=True)
    for name, listed in (("health", _HEALTH), ("money", _MONEY), ("tools", _TECHNICAL))
}
_LONG_NUMBER = Pattern(r"\d(?:[\ \-.]?\w?\d){5}")
_NAMES_AN_IDENTITY = Pattern(
    r"""\b(?:passport|ssn|social\ security|national\ (?:insurance|id)|nhs|(?:tax|licen[cs]e|insurance)\ (?:id|number)
          |reisepass\w*|steuer-?id|pasaporte|dni|passeport|codice\ fiscale|cpf|pesel|bsn|паспорт\w*|aadhaar)\b
       | 身份证 | 护照 | パスポート | マイナンバー | 여권 | 주민등록""",
    ignore_case=True,
)
_PERSONAL_VALUES = ("iban", "account", "wallet", "phone", "email")


class Privacy(IntEnum):
    """What it would cost the person if a memory got out."""

    TECHNICAL = 0  # tools, and a project's conventions
    PERSONAL = 1
    SENSITIVE = 2  # health, family, money and addresses


def is_about_health_or_money(text: str) -> bool:
    return bool(_HEALTH_OR_MONEY.search(text)) or not find_cues(text).isdisjoint({"health", "money"})


def listed_subjects(word: str) -> list[str]:
    return [name for name, pattern in _SUBJECTS.items() if pattern.fullmatch(word)]


def has_an_identity_number(text: str) -> bool:
    if not _LONG_NUMBER.search(text):
        return False
    return bool(_NAMES_AN_IDENTITY.search(text)) or any(
        v.kind in ("iban", "account", "wallet") for v in find_values(text)
    )


def privacy_of(text: str, *, is_a_projects: bool) -> Privacy:
    if _FAMILY_OR_HOME.search(text) or any(value.kind in _PERSONAL_VALUES for value in find_values(text)):
        return Privacy.SENSITIVE
    is_technical = bool(_ABOUT_TOOLS.search(text))
    # Programs have health checks, payment APIs and budgets too.
    if is_about_health_or_money(text) and not (is_technical and is_a_projects and not _ABOUT_A_PERSON.search(text)):
        return Privacy.SENSITIVE
    return Privacy.TECHNICAL if is_technical or is_a_projects else Privacy.PERSONAL
