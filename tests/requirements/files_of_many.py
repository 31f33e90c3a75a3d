"""Short files of many requirements, and what a build of them holds."""

import converter

IDS = "SELECT ?id { ?r a oslc_rm:Requirement ; dcterms:identifier ?id }"
KIRO = "### Requirement 1\n\nAs a buyer I want it.\n\n1. It SHALL work\n"


def listed(*names, verb="must lock"):
    return "".join(f"- **{name}**: Door {name[-1]} {verb}.\n" for name in names)


def table(header, *rows):
    return "\n".join([header, "|-" * (header.count("|") - 1) + "|", *rows]) + "\n"


def findings(tmp_path, code):
    found = converter.check(data=tmp_path / "data").findings
    return [(each.path, each.line, each.message) for each in found if each.code == code]
