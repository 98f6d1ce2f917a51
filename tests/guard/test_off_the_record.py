import pytest

from conch_desktop.guard.off_the_record import asks_for_off_the_record


@pytest.mark.parametrize(
    "message",
    [
        "Off the record, I'm thinking of leaving",
        "off the record: how do I ask for a raise",
        "This is off the record.",
        "Can we go off the record?",
        "I'd like to keep this off the record please",
        "I'm interviewing next week (off the record)",
        "OFF THE RECORD I hate this job",
        "Please don't remember anything from this chat",
        "do not save this conversation",
        "Das bleibt unter uns: ich kündige",
        "Merk dir bitte nichts aus diesem Chat",
        "Esto es extraoficial, no guardes nada",
        "Entre nous, je vais démissionner",
        "Non memorizzare nulla di questa chat",
        "Isso fica em off, tá?",
        "Не для протокола: я увольняюсь",
        "これはオフレコでお願いします",
        "不要记录这次对话",
        "오프더레코드로 할게요",
        "line of a log\n" * 500 + "Off the record, is this my fault?",
    ],
)
def test_these_ask_for_it(message):
    assert asks_for_off_the_record(message)


@pytest.mark.parametrize(
    "message",
    [
        "What does off the record mean in journalism?",
        "The minister spoke off the record about the budget",
        'Add a button labelled "Off the record"',
        "Off the record mode should hide the history",
        "Wipe the dust off the record before playing it",
        "I don't remember anything about that meeting",
        "Don't save anything to disk in this function",
        "> Off the record, he said\nSummarise this",
        "Wer unter uns kennt Rust?",
    ],
)
def test_these_do_not(message):
    assert not asks_for_off_the_record(message)
