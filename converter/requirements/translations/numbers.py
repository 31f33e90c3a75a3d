"""The numbers of a text, however its language writes them."""

import re
from collections import Counter
from typing import NamedTuple

from converter.requirements.markdown import Block
from converter.requirements.translations.words import MARKS, MINUS, in_plain_characters, words_of

_GROUPED = r"[1-9]\d{0,2}(?:,\d\d)*(?P<mark>[.,'’ \xa0\u202f\u2009])\d{3}(?:(?P=mark)\d{3})*(?!\d)"
_NUMBER = re.compile(
    rf"(?=[-\d])(?:(?P<sign>{MINUS})|(?P<hyphen>(?<=[^\W\d]|[{MARKS}])-))?"
    rf"(?P<digits>(?P<whole>{_GROUPED})(?P<fraction>[.,]\d+)?(?![.,]\d)|\d+(?:\.\d+){{2,}}|\d+(?:[.,]\d+(?!,\d))?)"
    r"(?=\s?(?P<unit>[万萬만亿億억千천]|(?i:p\.?m\b|mi[lo]\w*|млн|k\b|thousand|tausend))?)"
)
_DATE = re.compile(r"\b(\d\d?)\.(\d\d?)\.(\d{4})\b|\b(\d{4})\.(\d\d?)\.(\d\d?)\b")
_ADDRESS = re.compile(r"https?://[!-~]+")  # bare in one language, it may be a link's target in another
_DIGIT = re.compile(r"\d")
_ZEROS = {"万萬만": (4,), "亿億억": (8,), "千천kt": (3,), "mм": (3, 6, 9)}  # by a unit's first letter
# Those that style guides want written out: the small and the round ones.
_IN_WORDS = {
    0: "zero null zéro cero nul ноль 零",
    1: "one once single first ein eine einen einem einer eins einmal un une uno una um uma een один одна 一",
    2: "two twice both second zwei zweimal beide deux dos due dois duas twee два две двух 二 两 兩",
    3: "three third drei dreimal trois tres tre três drie три трех трёх 三",
    4: "four vier quatre cuatro quattro quatro четыре четырех 四",
    5: "five fünf cinq cinco cinque vijf пять пяти 五",
    6: "six sechs seis sei zes шесть шести 六",
    7: "seven sieben sept siete sette sete zeven семь семи 七",
    8: "eight acht huit ocho otto oito восемь восьми 八",
    9: "nine neun neuf nueve nove negen девять девяти 九",
    10: "ten zehn dix diez dieci dez tien десять десяти 十",
    11: "eleven elf onze undici одиннадцать",
    12: "twelve zwölf douze doce dodici doze twaalf двенадцать",
    15: "fifteen fünfzehn quinze quince quindici vijftien пятнадцать",
    20: "twenty zwanzig vingt veinte venti vinte twintig двадцать",
    30: "thirty dreissig trente treinta trenta trinta dertig тридцать",
    50: "fifty fünfzig cinquante cincuenta cinquanta cinquenta vijftig пятьдесят",
    60: "sixty sechzig soixante sesenta sessanta sessenta zestig шестьдесят",
    100: "hundred hundert einhundert cent cien cento cem honderd сто 百",
    1000: "thousand tausend eintausend mille mil duizend тысяча 千",
}
_VALUE_OF_WORD = {word: str(value) for value, words in _IN_WORDS.items() for word in words.split()}


class Number(NamedTuple):
    written: str
    line: int
    readings: tuple[str, ...]  # 1,500 may be 1500 or 1.5


def numbers_in(blocks: list[Block]) -> list[Number]:
    numbers = []
    for block in blocks:
        if not _DIGIT.search(block.text):
            continue
        for line, text in enumerate(in_plain_characters(block.text).split("\n"), block.line):
            text = _DATE.sub(lambda date: date[0].replace(".", "/"), _ADDRESS.sub(" ", text))
            numbers += [
                Number((match["sign"] or "") + match["digits"], line, _readings(match))
                for match in _NUMBER.finditer(text)
            ]
    return numbers


def lacking_in(numbers: list[Number], others: list[Number]) -> list[Number]:
    """Those of the numbers that have no equal among the others."""
    left = Counter(reading for other in others for reading in other.readings)
    lacking = []
    for number in numbers:
        if reading := next((each for each in number.readings if left[each]), None):
            left[reading] -= 1
        else:
            lacking.append(number)
    return lacking


def absent_from(numbers: list[Number], others: list[Number]) -> list[Number]:
    """However often either side has them."""
    readings = {reading for other in others for reading in other.readings}
    return [number for number in numbers if readings.isdisjoint(number.readings)]


def are_grouped_otherwise(numbers: list[Number], others: list[Number]) -> bool:
    """As 10:30 and 10.30, or 1,2 and 1, 2."""
    ours, theirs = (re.findall(r"\d+", " ".join(each.written for each in side)) for side in (numbers, others))
    return ours == theirs and len(numbers) != len(others)


def not_written_out(numbers: list[Number], text: str) -> list[Number]:
    in_words = {_VALUE_OF_WORD.get(word) for word in words_of(text)}
    return [number for number in numbers if in_words.isdisjoint(number.readings)]


def _readings(match: re.Match[str]) -> tuple[str, ...]:
    digits, values = match["digits"], []
    if match["whole"]:
        values.append(_decimal(re.sub(r"\D", "", match["whole"]) + (match["fraction"] or "")))
    if not values or re.fullmatch(r"\d+[.,](?!000)\d+", digits):
        values.append(_decimal(digits))
    if (unit := (match["unit"] or "")[:1].lower()) == "p":
        values += [str(int(value) + 12) for value in values if len(value) < 3]
    elif unit:
        zeros = next(zeros for letters, zeros in _ZEROS.items() if unit in letters)
        values += [_times_ten(value, count) for value in values for count in zeros]
    # A hyphen after a letter is a minus in a script without spaces, and looks like one once it is set apart.
    signs = ("", "-") if match["hyphen"] else (match["sign"] or "",)
    return tuple(dict.fromkeys(sign + value for sign in signs for value in values))


def _decimal(digits: str) -> str:
    """Without the zeros that change nothing."""
    whole, _, rest = digits.replace(",", ".").partition(".")
    rest = rest if "." in rest else rest.rstrip("0")
    return (whole.lstrip("0") or "0") + (f".{rest}" if rest else "")


def _times_ten(value: str, times: int) -> str:
    whole, _, fraction = value.partition(".")
    return _decimal(whole + fraction.ljust(times, "0"))
