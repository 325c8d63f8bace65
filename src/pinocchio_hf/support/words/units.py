"""Units of measure and currencies, with their spellings. None is converted into another."""

from ..lexicon import word_set

_SPELLINGS = """
    £, pound, pounds, gbp, quid, pounds sterling
    $, dollar, dollars, usd, us dollars, bucks
    €, euro, euros, eur
    ¥, yen, jpy
    yuan, rmb, renminbi, cny, ¥
    ₹, rupee, rupees, inr, rs
    franc, francs, chf
    peso, pesos
    rouble, roubles, ruble, rubles
    pence, p, penny
    cent, cents
    %, percent, per cent, pc, pct
    percentage point, percentage points
    km, kms, kilometre, kilometres, kilometer, kilometers
    metre, metres, meter, meters, m
    cm, centimetre, centimetres, centimeter, centimeters
    mm, millimetre, millimetres, millimeter, millimeters
    mile, miles, mi
    yard, yards, yd, yds
    foot, feet, ft
    inch, inches, ins
    acre, acres
    hectare, hectares
    sq km, km2, square km, square kilometres, square kilometers
    sq m, m2, square metres, square meters, square metre, square meter
    sq ft, square feet, square foot
    sq miles, square miles, square mile
    mph, miles per hour, miles an hour
    kph, kmh, km h, kilometres per hour, kilometers per hour
    kg, kgs, kilo, kilos, kilogram, kilograms
    gram, grams, g
    mg, milligram, milligrams
    mcg, microgram, micrograms
    tonne, tonnes, ton, tons
    lb, lbs, pound, pounds
    oz, ounce, ounces
    litre, litres, liter, liters, l
    ml, millilitre, millilitres, milliliter, milliliters
    gallon, gallons
    celsius, c, ° c, degrees c, degrees celsius, degrees centigrade, degree, degrees, °
    fahrenheit, f, ° f, degrees f, degrees fahrenheit, degree, degrees, °
    kb, kilobyte, kilobytes
    mb, megabyte, megabytes
    gb, gigabyte, gigabytes
    tb, terabyte, terabytes
    kw, kilowatt, kilowatts
    mw, megawatt, megawatts
    gw, gigawatt, gigawatts
    ms, millisecond, milliseconds
    second, seconds, sec, secs
    minute, minutes, min, mins
    hour, hours, hr, hrs, h
    day, days
    week, weeks
    month, months
    year, years, yr, yrs
    decade, decades
    century, centuries
    age, year old, years old, year olds, years of age
    thirds, third
    quarters, quarter
    fifths, fifth
    am, a m
    pm, p m
    o'clock
"""


def _read_spellings() -> dict[tuple[str, ...], list[str]]:
    units: dict[tuple[str, ...], list[str]] = {}
    for line in _SPELLINGS.strip().splitlines():
        spellings = line.strip().split(", ")
        for spelling in spellings:
            units.setdefault(tuple(spelling.split()), []).append(spellings[0])
    return units


# The words of a spelling, and every unit that they may mean.
UNITS = _read_spellings()
UNIT_WORDS = frozenset(word for spelling in UNITS for word in spelling)
LEADING_UNITS = word_set("£ $ € ¥ ₹ gbp usd eur jpy rmb cny inr rs chf")
CURRENCIES = frozenset(UNITS[word,][0] for word in LEADING_UNITS)
SCALES = {"hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6}
SCALES |= {"crore": 10**7, "billion": 10**9, "trillion": 10**12}
SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}
ORDINAL_ENDINGS = word_set("st nd rd th")
# Letters that may touch a number without making a code of it: "10km", "3rd", "1990s", "6ft 2in".
SUFFIXES = frozenset(
    word
    for word in (*UNIT_WORDS, *SCALES, *SHORT_SCALES, *ORDINAL_ENDINGS, "s", "in", "x")
    if word.isalpha() and word != "a"
)
