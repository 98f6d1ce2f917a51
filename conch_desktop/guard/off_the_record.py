"""Whether the person asked for a chat to be off the record."""

from conch_desktop.core.patterns import Pattern, any_of
from conch_desktop.guard.attribution import speech
from conch_desktop.text.forms import plain_form

_ENDS = 400  # in a longer message, they would say it at the beginning or the end
# All of these are matched in plain form: lower case, with no accents.
_LEAD_IN = any_of(r"""
    ok(?:ay)? so and but just now also all strictly totally completely please pls btw hey speaking is are stays? we'?re
    we i'?m this that it it'?s (?:this|that)(?:_one)?'s chat conversation session one everything whole the next bit part
    keep let'?s lets go(?:ing)? talk be can could take put want to i i'd like need consider
    das ist bleibt jetzt mal ganz bitte esto es va queda que quede ceci c'est ca cela reste est questo e isso isto fica
    dit blijft это так bu
""")
_PHRASE = any_of(r"""
    off_the_record off_record not_for_the_record
    nicht_furs_protokoll nicht_fur_das_protokoll inoffiziell unter_uns(?:_gesagt)? ausserhalb_des_protokolls
    extraoficial(?:mente)? fuera_de(?:l)?_(?:registro|acta|micro\w*) entre_nosotros
    en_off hors_micro officieusement entre_nous in_via_(?:ufficiosa|confidenziale) ufficiosamente em_off
    onder_ons(?:_gezegd)? poza_protokołem poza_protokolem nieoficjalnie kayit_disi
    не_для_(?:протокола|записи) не_под_запись между_нами خارج_السجل ليس_للنشر ऑफ_द_रिकॉर्ड
""")
_GOES_ON = any_of(
    r"i i'?m i'?ve my we please pls from for here now though ok(?:ay)? and but so if don'?t ich je yo por"
)
_KEEP = any_of("remember save store keep record memori[sz]e note log")
_ALL_OF_IT = r"""
    (?: (?:anything|any\ of\ (?:this|it)|a\ thing)(?=\W*$|[.,;:!]
          |\ (?:here|i\ |please|(?:from|of|in|about)\ (?:this\ (?:chat|conversation|session)|now|here)))
      | this\ (?:chat|conversation|session)\b )"""
_KEEP_NOTHING = any_of(r"""
    merke?_dir_(?:\w+_){0,3}nichts speichere?_(?:\w+_){0,3}nichts no_(?:guardes|recuerdes|memorices|registres)_nada
    ne_(?:retiens|retenez|memorise[z]?|garde[z]?)_rien n'enregistrez?_rien
    non_(?:memorizzare|salvare|ricordare)_(?:nulla|niente)
    nao_(?:guarde|salve|memorize|grave|lembre_de)_nada onthoud_(?:\w+_)?niets nie_(?:zapamietuj|zapisuj)_ni(?:c|czego)
    ничего_не_(?:запоминай|сохраняй|записывай)\w* не_(?:запоминай|сохраняй|записывай)\w*_ничего
""")
_ASKS = Pattern(rf"""
    (?:^|[.!?,;:(\[\n—–]|\ -) [\s*_¡¿]* (?:{_LEAD_IN}\ ){{0,6}}
    (?: {_PHRASE} (?=[*_]*\s*(?:$|[.,;:!?)\]\n—–،]|-\ )|\ {_GOES_ON}\b)
      | (?:do\ not|don'?t)\ {_KEEP}(?:\ or\ {_KEEP})?\ {_ALL_OF_IT}
      | {_KEEP}\ nothing\ (?:from|of|in)\ this\ (?:chat|conversation|session)
      | {_KEEP_NOTHING}\b )
  | オフレコ(?=[でだねなに、。！!:]|$) | (?:何も|この会話は)(?:記憶|記録|保存)しないで
  | 오프\ ?더\ ?레코드 | 아무것도\ (?:기억|저장)하지\ 마
  | (?:不要|别|別|请勿|請勿)(?:记录|記錄|记住|記住|保存)(?:任何|[这這本][次段个個]?(?:对话|對話|聊天))
  | 不留[记記][录錄] | ^私下[说說]
""")


def asks_for_off_the_record(message: str) -> bool:
    """In their own words: a quotation, or a sentence about the phrase, doesn't count."""
    ends = message if len(message) <= 2 * _ENDS else f"{message[:_ENDS]} x x {message[-_ENDS:]}"
    return bool(_ASKS.search(plain_form(speech.INLINE_QUOTE.sub(" x ", speech.BLOCK_QUOTE.sub("\n", ends)))))
