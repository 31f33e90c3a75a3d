"""GitBook's include tag."""

import re

INCLUDE = re.compile(r"""\{%-?\s*include\s+["'“„](?P<href>[^"'“”\n]{1,2000})["'“”]\s*-?%\}""")
