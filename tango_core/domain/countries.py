"""Countries are stored as ISO 3166 codes. A place that has none keeps its name."""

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
    "ivory coast": "CI",
    "korea": "KR",
    "korea, republic of": "KR",
    "macao": "MO",
    "macau": "MO",
    "myanmar": "MM",
    "northern ireland": "GB",
    "republic of ireland": "IE",
    "rsa": "ZA",
    "russian federation": "RU",
    "scotland": "GB",
    "turkey": "TR",
    "uae": "AE",
    "uk": "GB",
    "united states of america": "US",
    "usa": "US",
    "viet nam": "VN",
    "wales": "GB",
}
_NO_COUNTRY = {"", "unspecified", "unknown", "n/a", "-"}


@cache
def _names(language: str) -> dict[str, str]:
    from babel import Locale

    return {code: name for code, name in Locale(language).territories.items() if code.isalpha()}


@cache
def _codes_by_name() -> dict[str, str]:
    from babel.core import get_global

    # The aliases hold the three-letter codes, such as DEU.
    aliases = get_global("territory_aliases").items()
    longer = {code.lower(): new[0] for code, new in aliases if len(code) == 3 and len(new) == 1}
    named = {_spelling(name): code for language in _LANGUAGES for code, name in _names(language).items()}
    return {name: code for name, code in (longer | named | _OTHER_NAMES).items() if is_country(code)}


def _spelling(name: str) -> str:
    bare = fold(name).replace(".", "").replace(" and ", " & ")
    return bare.removeprefix("the ").replace("saint ", "st ")


@lru_cache(maxsize=4096)
def country_code(text: str) -> str:
    spelling = _spelling(text)
    if spelling in _NO_COUNTRY:
        return ""
    if spelling.upper() in _names("en"):
        return spelling.upper()
    # One spelling for each place, so that its sales add up.
    return _codes_by_name().get(spelling) or " ".join(text.split()).title()


def country_name(code: str) -> str:
    return _names("en").get(code, code)


def is_country(code: str) -> bool:
    return code in _names("en")
