"""What the controls of a form show."""

from converter.html.tree import Element

CONTROLS = "select, input, textarea, button"

_TICKS = {"checkbox": "☐☑", "radio": "○◉"}
_SHOWING_NO_VALUE = ("hidden", "password", "file", "color", "range")


def shown_by(control: Element) -> str:
    if control.tag == "select":
        return ", ".join(option.attr("label") or option.text.strip() for option in _chosen(control))
    kind = (control.attr("type") or "").lower()
    if kind in _TICKS:
        return _TICKS[kind][control.attr("checked") is not None]
    if kind in _SHOWING_NO_VALUE:
        return ""
    return control.attr("alt" if kind == "image" else "value") or ""


def _chosen(select: Element) -> list[Element]:
    selected = select.select("option[selected]")
    if select.attr("multiple") is not None:
        return selected
    return selected[-1:] or select.select("option:not([disabled])")[:1]
