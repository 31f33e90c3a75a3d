from dataclasses import fields

from converter.model.documents import SourceKeywords, SourceOptions


def test_the_typed_keywords_are_the_options_of_a_source():
    options = {each.name: each.type for each in fields(SourceOptions) if not each.metadata.get("internal")}
    assert SourceKeywords.__annotations__ | {"source": str} == options
