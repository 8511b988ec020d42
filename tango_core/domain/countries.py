"""Countries are stored as ISO 3166 codes. A place that has none is kept as written."""

from functools import cache, lru_cache

from tango_core.domain.text import fold

_LANGUAGES = ("nl", "it", "pt", "es", "fr", "de", "en")
_OTHER_NAMES = {
    "czech republic": "CZ",
    "eire": "IE",
    "england": "GB",
    "great britain": "GB",
    "holland": "NL",
    "hong kong": "HK",
    "macau": "MO",
    "northern ireland": "GB",
    "republic of ireland": "IE",
    "rsa": "ZA",
    "scotland": "GB",
    "the netherlands": "NL",
    "turkey": "TR",
    "uae": "AE",
    "uk": "GB",
    "united states of america": "US",
    "usa": "US",
    "wales": "GB",
}
_NO_COUNTRY = {"", "unspecified", "unknown", "n/a", "-"}


@cache
def _names(language: str) -> dict[str, str]:
    from babel import Locale

    return {code: name for code, name in Locale(language).territories.items() if code.isalpha()}


@cache
def _codes_by_name() -> dict[str, str]:
    named = {fold(name): code for language in _LANGUAGES for code, name in _names(language).items()}
    return named | _OTHER_NAMES


@lru_cache(maxsize=4096)
def country_code(text: str) -> str:
    spelling = fold(text).replace(".", "").replace(" and ", " & ")
    if spelling in _NO_COUNTRY:
        return ""
    if spelling.upper() in _names("en"):
        return spelling.upper()
    return _codes_by_name().get(spelling, text.strip().title())


def country_name(code: str) -> str:
    return _names("en").get(code, code)


def is_country(code: str) -> bool:
    return code in _names("en")
