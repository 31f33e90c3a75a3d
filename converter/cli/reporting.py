"""How the `html` and `xml` commands print findings and end."""

from typing import TYPE_CHECKING, NoReturn

from typer import Exit

from converter.cli.output import print_findings
from converter.model.errors import ExitCode

if TYPE_CHECKING:
    from converter.model.findings import Finding


class Reporter:
    """Prints findings as they come, and ends with the exit code that the worst calls for."""

    def __init__(self, quiet: bool) -> None:
        self.quiet = quiet
        self._exit_code = ExitCode.DONE

    def __call__(self, finding: "Finding") -> None:
        if finding.severity == "error":
            code = ExitCode.ENVIRONMENT if finding.code == "unavailable" else ExitCode.INPUT
            self._exit_code = max(self._exit_code, code)
        print_findings([finding], self.quiet)

    def finish(self) -> NoReturn:
        raise Exit(self._exit_code)
