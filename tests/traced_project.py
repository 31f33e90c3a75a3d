"""A project with many requirements to a file in two languages, tagged code, and a supplier's ReqIF file."""

from tests.repositories import Repository, write_files
from tests.reqif_files import reqif

SETTINGS = """
[[requirements]]
name = "doors"
source = "doors"

[[requirements]]
name = "supplier"
source = "supplier"
"""


class TracedProject:
    def __init__(self, folder):
        self.settings = write_files(folder, {"reqs2ttl.toml": SETTINGS}) / "reqs2ttl.toml"
        self._doors, self._supplier = Repository(folder / "doors"), Repository(folder / "supplier")

    def commit(self, edition, size):
        """Each edition rewords a third of the English requirements, and trades one for another."""
        numbers = [*range(1, size), size + edition]
        seconds = {n: (edition + n) // 3 for n in numbers}
        english = {n: f"The door must lock within {seconds[n]} seconds" for n in numbers}
        german = {n: f"Die Tür {n} muss schließen" for n in numbers if n % 5}
        objects = {f"_{n}": {"ReqIF.ForeignID": f"SYS-{n}", "ReqIF.Text": english[n]} for n in numbers}
        self._doors.commit(
            {
                "en/srs.md": _table(english),
                "de/srs.md": _table(german),
                "src/lock.py": "".join(f"# FR-{n:03}\n" for n in numbers[edition % 2 :: 2]),
                "tests/test_lock.py": f"# FR-{numbers[-1]:03}\ndef test_locks():\n    pass\n",
            }
        )
        self._supplier.commit({"system.reqif": reqif(objects, [("_2", "refines", f"_{numbers[-1]}")])})
        return self


def _table(texts):
    return "| ID | Text |\n|-|-|\n" + "".join(f"| FR-{n:03} | {text} |\n" for n, text in texts.items())
