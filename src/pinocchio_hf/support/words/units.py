"""Units of measure and currencies, with their spellings. Few are converted into another."""

from ...text.lexicon import word_set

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
    percentage point, percentage points, pp
    basis point, basis points, bp, bps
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
    mcg, μg, ug, microgram, micrograms
    tonne, tonnes, ton, tons
    lb, lbs, pound, pounds
    oz, ounce, ounces
    litre, litres, liter, liters, l
    ml, millilitre, millilitres, milliliter, milliliters
    gallon, gallons, gal
    teaspoon, teaspoons, tsp
    tablespoon, tablespoons, tbsp
    kcal, calorie, calories, kilocalories
    volt, volts
    watt, watts
    kwh, kilowatt hour, kilowatt hours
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
    week, weeks, wk, wks
    month, months, mo, mos, mth, mths
    year, years, yr, yrs
    decade, decades
    century, centuries
    age, year old, years old, year olds, years of age, yo, y o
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
CURRENCIES = word_set("£ $ € ¥ ₹ yuan franc peso rouble")
SCALES = {"hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6}
SCALES |= {"crore": 10**7, "billion": 10**9, "trillion": 10**12}
SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}
SHORT_SCALES |= {"mln": 10**6, "bln": 10**9}
# One letter is a unit only in a source's shorthand, and never for certain: "5d", "60 s", "19F".
SHORTHAND = {"s": ["second"], "d": ["day"], "w": ["week", "watt"], "y": ["year", "age"]}
SHORTHAND |= {"m": ["minute", "month"], "v": ["volt"], "t": ["tonne"], "in": ["inch"]}
# A clinician's "3/7" is three days, and "6/52" six weeks.
PERIODS = {"7": "day", "52": "week", "12": "month"}
# Units that are a whole number of another, so that "14 days" are exactly "two weeks".
MULTIPLES = [
    ("minute", 60, "second"),
    ("hour", 60, "minute"),
    ("day", 24, "hour"),
    ("week", 7, "day"),
    ("year", 12, "month"),
    ("decade", 10, "year"),
    ("second", 1000, "ms"),
    ("km", 1000, "metre"),
    ("metre", 100, "cm"),
    ("cm", 10, "mm"),
    ("kg", 1000, "gram"),
    ("gram", 1000, "mg"),
    ("litre", 1000, "ml"),
    ("£", 100, "pence"),
    ("$", 100, "cent"),
    ("€", 100, "cent"),
]
ORDINAL_ENDINGS = word_set("st nd rd th")
# Letters that may touch a number without making a code of it: "10km", "3rd", "1990s", "6ft 2in".
SUFFIXES = frozenset(
    word
    for word in (*UNIT_WORDS, *SCALES, *SHORT_SCALES, *ORDINAL_ENDINGS, "s", "in", "x")
    if word.isalpha() and word != "a"
)
