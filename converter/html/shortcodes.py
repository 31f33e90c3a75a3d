"""The shortcodes of WordPress and forums that hold code or a captioned picture, as HTML."""

import re
from html import escape, unescape

# Code in HTML is matched so as to be skipped. A shortcode's content ends where the next of its name opens.
_SHORTCODE = re.compile(
    r"<(pre|code|textarea)\b.*?(?:</\1|\Z)"
    r"|(?<!\[)\[(?P<name>code|sourcecode|caption)(?P<settings>[\s=][^\[\]]*+)?\]"
    r"(?P<content>(?:[^\[]++|\[(?!/?(?P=name)[\s=\]]))*+)\[/(?P=name)\]",
    re.IGNORECASE | re.DOTALL,
)
_LANGUAGE = re.compile(r"""(?:^|\blang(?:uage)?)=["']?([\w+#-]+)""")
_CAPTION = re.compile(r'\bcaption="([^"]*)"')
_PICTURE = re.compile(r"\s*(?:<a\b[^<>]*>\s*)?<img\b[^<>]*>(?:\s*</a>)?", re.IGNORECASE)
_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)


def with_shortcodes_as_html(source: str) -> str:
    return _SHORTCODE.sub(_as_html, source) if "[/" in source else source


def _as_html(found: re.Match[str]) -> str:
    if found["name"] is None:
        return found[0]
    settings, content = found["settings"] or "", found["content"]
    if found["name"].lower() == "caption":
        return _figure(settings, content)
    is_mention = (
        not settings and "\n" not in content and not _BREAK.search(content)
    )  # "use [code] and [/code]"
    return found[0] if is_mention else _code(settings, content)


def _figure(settings: str, content: str) -> str:
    picture, setting = _PICTURE.match(content), _CAPTION.search(settings)
    end = picture.end() if picture else 0
    caption = f"{setting[1] if setting else ''} {content[end:]}"
    return f"<figure>{content[:end]}<figcaption>{caption}</figcaption></figure>"


def _code(settings: str, content: str) -> str:
    """Some editors store the code as typed, others with entities, and with <br> for its line ends."""
    code = escape(unescape(content if "\n" in content else _BREAK.sub("\n", content)))
    language = _LANGUAGE.search(settings)
    return f'<pre class="language-{language[1] if language else "none"}">{code}</pre>'
