"""The words for numbers, and for what they count. All are in lower case, without accents."""

from decimal import Decimal
from typing import NamedTuple


class Unit(NamedTuple):
    dimension: str
    """Only units of one dimension convert, so each currency is its own."""
    size: Decimal = Decimal(1)


def _numbered(words: str, start: int, step: int = 1) -> dict[str, int]:
    return {word: start + place * step for place, word in enumerate(words.split())}


CARDINALS = _numbered(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen",
    0,
) | _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
ORDINALS = _numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth",
    1,
) | _numbered("thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth", 30, 10)
# Words that also mean something else, such as "neuf" and "sei", are safe here: each counts in its own language only.
OTHER_CARDINALS = {
    "de": _numbered("zwei drei vier funf sechs sieben acht neun zehn elf zwolf", 2)
    | _numbered("zwanzig dreissig vierzig funfzig sechzig siebzig achtzig neunzig hundert", 20, 10),
    "fr": _numbered("deux trois quatre cinq six sept huit neuf dix onze douze", 2),
    "es": _numbered("dos tres cuatro cinco seis siete ocho nueve diez once doce", 2),
    "it": _numbered("due tre quattro cinque sei sette otto nove dieci undici dodici", 2),
}
SCALES = {
    word: size
    for size, words in {
        12: "dozen",
        100: "hundred",
        10**3: "thousand k tausend mil mille mila",
        10**4: "万",
        10**5: "lakh",
        10**6: "million millions m mn mln mio millionen millon millones milione milioni milhao milhoes miljoen",
        10**7: "crore",
        10**8: "亿 億",
        10**9: "billion billions b bn mrd milliarde milliarden milliard milliards miliardo miliardi miljard",
        10**12: "trillion trillions tn billionen",
    }.items()
    for word in words.split()
}
CURRENCIES = {
    word: Unit(name)
    for name, words in {
        "dollar": "$ us$ usd dollar dollars us-dollar dolares dollari",
        "euro": "€ eur euro euros",
        "pound": "£ gbp pound pounds pfund",
        "yen or yuan": "¥ jpy cny rmb yen yuan 円 元",
        "rupee": "₹ inr rs rupee rupees",
        "franc": "chf franc francs franken",
    }.items()
    for word in words.split()
}
PERCENT = Unit("percent")
UNITS = CURRENCIES | {
    word: Unit(dimension, Decimal(size))
    for dimension, size, words in (
        ("percent", 1, "%,percent,per cent,pct,prozent,pour cent,por ciento,per cento,por cento,procent"),
        ("points", 1, "percentage point,percentage points,pp,prozentpunkte"),
        ("points", "0.01", "basis point,basis points"),
        ("pound", 1, "lb,lbs"),  # the word does not say whether it is money or weight
        ("length", "0.001", "mm,millimetres,millimeters"),
        ("length", "0.01", "cm,centimetres,centimeters"),
        ("length", "0.0254", "inch,inches"),
        ("length", "0.3048", "ft,foot,feet"),
        ("length", 1, "metre,metres,meter,meters"),
        ("length", 1000, "km,kilometre,kilometres,kilometer,kilometers"),
        ("length", "1609.344", "mile,miles"),
        ("speed", 1, "km/h,kph,kilometres per hour,kilometers per hour,kilometres an hour"),
        ("speed", "1.609344", "mph,miles per hour,miles an hour"),
        ("mass", "0.001", "mg,milligrams"),
        ("mass", 1, "gram,grams"),
        ("mass", 1000, "kg,kilos,kilogram,kilograms"),
        ("mass", 10**6, "ton,tons,tonne,tonnes,tonnen"),
        ("data", 1, "kb,kib,kilobytes"),
        ("data", 10**3, "mb,mib,megabyte,megabytes"),
        ("data", 10**6, "gb,gib,gigabyte,gigabytes"),
        ("data", 10**9, "tb,tib,terabyte,terabytes"),
        ("power", 1, "kw,kilowatt,kilowatts"),
        ("power", 10**3, "mw,megawatt,megawatts"),
        ("power", 10**6, "gw,gigawatt,gigawatts"),
        ("celsius", 1, "°c,degrees celsius"),
        ("fahrenheit", 1, "°f,degrees fahrenheit"),
        ("time", "0.001", "ms,millisecond,milliseconds"),
        ("time", 1, "second,seconds,sekunden"),
        ("time", 60, "min,mins,minute,minutes,minuten"),
        ("time", 3600, "hr,hrs,hour,hours,stunden"),
        ("time", 86400, "day,days,tage,tagen"),
        ("time", 604800, "week,weeks,wochen"),
        ("time", 1209600, "fortnight"),
        ("time", 2628000, "month,months,monate,monaten"),
        ("time", 31536000, "year,years,jahre,jahren"),
        ("time", 315360000, "decade,decades"),
    )
    for word in words.split(",")
}
# What a source may say in place of a number.
IMPLIED: dict[str, tuple[Decimal, Unit | None]] = {
    **dict.fromkeys(("both", "pair", "couple", "twice", "double", "doubled", "twins", "beide"), (Decimal(2), None)),
    **dict.fromkeys(("trio", "triple", "tripled"), (Decimal(3), None)),
    **dict.fromkeys(("half", "halved", "halfte"), (Decimal(50), PERCENT)),
    "a third": (Decimal("33.3"), PERCENT),
    "two thirds": (Decimal("66.7"), PERCENT),
    "a quarter": (Decimal(25), PERCENT),
    "three quarters": (Decimal(75), PERCENT),
    "a fifth": (Decimal(20), PERCENT),
}
