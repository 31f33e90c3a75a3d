"""Public projects with many requirements in a file, read with no options."""

import json
import tarfile

import converter
from tests.repositories import assert_store_equals_files, values

PLACES = "SELECT ?path ?line ?end { ?f rq:path ?path ; rq:line ?line ; rq:endLine ?end }"


def test_asvs_has_each_row_in_each_language(real, tmp_path):
    converter.build(real / "asvs.bundle", data=tmp_path)
    assert values(tmp_path, "SELECT (COUNT(*) AS ?n) { ?r a oslc_rm:Requirement }") == [str(286 + 34 + 345)]
    texts = values(tmp_path, 'SELECT ?t { ?r dcterms:identifier "4.0/3.4.3" ; rq:hasContent ?t }')
    assert (len(texts), all("SameSite" in text for text in texts)) == (9, True)
    assert_store_equals_files(tmp_path)


def test_precision_and_recall_are_above_99_in_100(real, tmp_path):
    with tarfile.open(real / "specs.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    (truth,) = tmp_path.rglob("truth.json")
    found = labelled = right = 0
    for name, project in json.loads(truth.read_text()).items():
        data = tmp_path / "data" / name
        is_built = converter.build(truth.parent / name, data=data, check=False).ok
        wanted = {(path, line) for path, line, _ in project["requirements"]}
        # A label stands at the line of the ID, which may follow a title.
        places = values(data, PLACES) if is_built else []
        right += sum(any((path, n) in wanted for n in range(int(a), int(b) + 1)) for path, a, b in places)
        found, labelled = found + len(places), labelled + len(wanted)
    assert min(right / found, right / labelled) > 0.99
