"""How a text and a trace stand, in the words and colours of every page."""

from typing import NamedTuple

from markupsafe import Markup

from converter.graph.build import Build
from converter.graph.failures import BuildFailures
from converter.graph.places import Place
from converter.graph.requirements import STATUS_LABELS, file_status
from converter.graph.tracing import Trace, Tracing
from converter.model.vocabulary import OSLC_RM

# "present" is a text of which history tells nothing.
TEXT_STATUSES = {"present": "Present", **STATUS_LABELS}
TRACE_STATES = {"covered": "Covered", "lacking": "Lacking", "untraced": "No tags"}


class Badge(NamedTuple):
    kind: str  # its class in the style sheet
    label: str

    def __html__(self) -> Markup:
        return Markup('<span class="badge {}" dir="ltr">{}</span>').format(*self) if self.label else Markup()


def text_badge(place: Place, failures: BuildFailures) -> Badge:
    if failures.of(place.owner, place.file):
        return Badge("unread", "Not read")
    status = file_status(place.file)
    return Badge(status, STATUS_LABELS.get(status, ""))


def trace_state(trace: Trace, role: str = "") -> str:
    """With a role: in that alone, and empty if the requirement does not need it."""
    if role:
        return "lacking" if role in trace.lacks else "covered" if role in trace.needs else ""
    return "lacking" if trace.lacks else "covered" if trace.covered else "untraced"


def trace_badges(trace: Trace) -> list[Badge]:
    state = trace_state(trace)
    label = f"Lacks {', '.join(trace.lacks)}" if trace.lacks else TRACE_STATES[state]
    has_failed = any(test.outcome == "failed" for test in trace.tests)
    return [Badge(state, label), *([Badge("failed", "Test failed")] if has_failed else [])]


def item_badges(build: Build, place: Place, failures: BuildFailures) -> Markup:
    """For a requirement within a document."""
    badges = [text_badge(place, failures)]
    if (tracing := build.derived(Tracing)).is_used() and place.owner.is_a(OSLC_RM.Requirement):
        badges += [badge for badge in trace_badges(tracing.of(place.owner.iri)) if badge.kind != "untraced"]
    return Markup().join(Markup(" ") + badge.__html__() for badge in badges if badge.label)
