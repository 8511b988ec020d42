import pytest

from tango_core.domain.countries import country_code, country_name, is_country

SPELLINGS = {
    "DE": ["DE", "de", "DEU", "Germany", " germany ", "Deutschland", "Allemagne"],
    "GB": ["UK", "U.K.", "United Kingdom", "Scotland"],
    "US": ["USA", "U.S.A.", "the United States"],
    "NA": ["NA", "Namibia"],
    "LC": ["St. Lucia", "Saint Lucia"],
    "TT": ["Trinidad and Tobago"],
    "TR": ["Türkiye", "Turkey"],
    "": ["", "Unspecified", "n/a"],
    "Channel Islands": ["Channel Islands", "CHANNEL  ISLANDS"],
}


@pytest.mark.parametrize(("text", "code"), [(text, code) for code in SPELLINGS for text in SPELLINGS[code]])
def test_spellings(text, code):
    assert country_code(text) == code


def test_a_place_without_a_code_keeps_its_name():
    assert (country_name("DE"), is_country("DE")) == ("Germany", True)
    assert (country_name("Channel Islands"), is_country("Channel Islands")) == ("Channel Islands", False)
