"""What files of code and test reports need to know of the rest of a build."""

from converter.code.rules import TagRules
from converter.code.series import IdForms
from converter.jobs.build.context import SourceContext
from converter.model.iris import escape


def tag_rules(
    context: SourceContext, name: str | None, folder: str, ids: IdForms, templates: tuple[str, ...] = ()
) -> TagRules:
    iri = f"{context.base_iri}{folder}/{escape(name) + '/' if name else context.label}"
    return TagRules(iri, name, ids, templates, names_tests="test_results" in context.kinds)
