"""What stands in Markdown files and is neither Markdown nor text: HTML, and the syntax of site generators."""

import re

INCLUDE = re.compile(r"""\{%-?\s*include\s+["'“„](?P<href>[^"'“”\n]{1,2000})["'“”]\s*-?%\}""")

_BREAKING = "br|hr|p|div|li|ul|ol|dl|dt|dd|tr|table|h[1-6]|pre|blockquote|details|summary|figure|figcaption"
_INLINE = (
    "a|abbr|b|big|caption|center|cite|code|col|colgroup|del|em|font|i|iframe|img|ins|kbd|mark|picture|q|s|samp|"
    "section|small|span|strike|strong|sub|sup|tbody|td|tfoot|th|thead|tt|u|var|video|wbr"
)
_ATTRIBUTES = r"(?:\s[^<>=]*=[^<>]*|\s+(?:open|nowrap|controls))?\s*/?>"
# HTML's own tags, and MDX components. Any other is text: "<user name>" and "<table name>" are placeholders.
HTML_TAG = re.compile(rf"</?(?i:({_BREAKING})|{_INLINE}){_ATTRIBUTES}|</[A-Z]\w*>|<[A-Z]\w*\s[^<>=]*=[^<>]*>")
HTML_BLOCK_START = re.compile(rf"(?i)<!--|<(?:script|style)\b|</?(?:{_BREAKING}|{_INLINE}){_ATTRIBUTES}")
HTML_HIDDEN = re.compile(r"(?is)<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)")
HTML_HREF = re.compile(r"""(?i)<a\s[^<>]*?\bhref\s*=\s*["']([^"'<>]*)""")
HTML_CELL_END = re.compile(r"(?i)</t[dh]>")

# GitBook's and Jekyll's tags, Hugo's shortcodes, and attribute lists such as {#anchor}.
TEMPLATE_TAG = re.compile(
    r"\{%[^\n]{0,2000}?%\}|\{\{[<%][^\n]{0,2000}?[>%]\}\}|\{(?:: ?[#.]|#)[a-zA-Z][\w .#-]*\}"
)
HUGO_LINK = re.compile(r"""(?<=\]\()\{\{[<%] *(?:rel)?ref +"?([^"\s]+)"? *[>%]\}\}""")
# Starts of a line: a task's box, a call-out, a table of contents, an MDX import.
LINE_MARKUP = re.compile(
    r"""(?m)^(?:\[[ xX]\] |:::+\w*|(?:!!!|\?\?\?\+?) [a-z]+\b|\[(?:TOC|![A-Z]+)\]$"""
    r"""|import [\w{}, *]+ from ["'][^"'\n]+["'];?$)"""
)
