import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tango_core
from tango_core.catalog.product_page import ProductFacts, write_copy
from tests.calls import ask

# All that the writer may add to a product's own words.
OWN_WORDS = {"by", "option", "category", "price", "in", "out", "of", "stock"}
text = st.text("abcÉ漢 .,-•\n", max_size=400)


def words(*texts):
    return set(re.findall(r"[^\W\d_]+", " ".join(texts).casefold()))


def all_of(draft):
    return words(*draft[:3], *draft.bullet_points, *draft.seo_tags, draft.seo_title, draft.meta_description)


def test_the_tool_keeps_project_tangos_fields():
    reply = ask("draft_product_copy", sku="tch-ab-001")
    assert (reply["sku"], reply["productId"]) == ("TCH-AB-001", "prod_001")
    assert list(reply["copy"]) == ["headline", "shortDescription", "longDescription", "bulletPoints"]
    assert "Price: 89.99 USD" in reply["copy"]["bulletPoints"] and "tech" in reply["seoTags"]


def test_every_demo_product_gets_usable_search_text():
    for product in tango_core.open_shop().catalogue():
        reply = ask("draft_product_copy", sku=product.sku)
        assert 5 <= len(reply["seoTitle"]) <= 60 and 70 <= len(reply["metaDescription"]) <= 160


def test_it_claims_nothing():
    facts = ProductFacts(
        "Oak Lamp",
        vendor="Lumo",
        tags=["desk", "__hidden", "Best seller"],
        description="Solid oak. • 40 cm tall",
        stock=1,
    )
    draft = write_copy(facts)
    assert all_of(draft) - OWN_WORDS == words("Oak Lamp Lumo desk Solid cm tall")
    assert "Left out 2 tags that looked internal or promotional." in draft.notes


@pytest.mark.parametrize(("stock", "bullets"), [(None, []), (0, ["Out of stock"]), (2, ["In stock"])])
def test_unknown_stock_is_not_mentioned(stock, bullets):
    assert write_copy(ProductFacts("Lamp", stock=stock)).bullet_points == bullets


@given(text, text, text)
def test_search_text_always_fits(name, vendor, description):
    draft = write_copy(ProductFacts(name, vendor=vendor, description=description))
    assert len(draft.seo_title) <= 60 and len(draft.meta_description) <= 160
