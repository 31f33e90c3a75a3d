"""Running a user's SPARQL query: known prefixes, located syntax errors, and what is refused."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from string import ascii_lowercase
from typing import Any

from pyoxigraph import Literal, NamedNode, QueryBoolean, QuerySolutions, QueryTriples, Store, Variable

from converter.graph.build import Build
from converter.model.errors import EnvironmentFailure, InputError
from converter.model.vocabulary import PREFIXES, term

MAX_QUERY_BYTES = 1_000_000
# The engine recurses, on brackets and along chains such as a || b || c, and a full stack ends the process.
MAX_NESTING = 100
MAX_OPERATORS = 2_000

QueryResult = QuerySolutions | QueryBoolean | QueryTriples

_ANY_ITEM = "{ ?hit a oslc_rm:Requirement }  # narrowed to the hits, where ?text is a parameter"
# Strings, IRIs, comments, variables and prefixed names: what stands in them is no syntax.
_INERT = (
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+"""|"(?:[^"\\\n]++|\\.)*+"|'''
    r"""'''(?:[^'\\]++|\\.|'(?!''))*+'''|'(?:[^'\\\n]++|\\.)*+'|"""
    r"""<[^<>"{}|^`\s]*+>|#[^\r\n]*+|[?$]\w++|(?<![\w-])[\w-]*+:(?:[\w:%-]++|\\.)*+|@[\w-]++"""
)
_UPDATE = (
    r"(?i)\s*+(?:(?:PREFIX|BASE|VERSION)\s*+)*+(INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|ADD|MOVE|COPY|WITH)\b"
)


def run_query(
    build: Build,
    text: str,
    *,
    default_graphs: Sequence[NamedNode] = (),
    named_graphs: Sequence[NamedNode] = (),
    substitutions: Mapping[Variable, Literal] | None = None,
    path: str | None = None,
) -> QueryResult:
    """The lazy result: read it on this thread, inside `evaluation_errors`. `path` is for messages.

    Naming any graph replaces the query's whole dataset, as the SPARQL protocol says.
    """
    text = text.removeprefix("\ufeff")
    _refuse_oversized(text, path)
    dataset_given = bool(default_graphs or named_graphs)
    try:
        with evaluation_errors(path):
            if "service" in text.lower():
                # SERVICE makes a request and has no switch. Misspelt, the word still parses wherever
                # it is only a name or text.
                Store().query(
                    _misspell_service(text),
                    base_iri=build.base_iri,
                    prefixes=PREFIXES,
                    custom_functions=own_functions(build, text),
                )
            return build.store.query(
                _with_hits(build, text, substitutions or {}),
                base_iri=build.base_iri,
                prefixes=PREFIXES,
                custom_functions=own_functions(build, text),
                default_graph=list(default_graphs) if dataset_given else None,
                named_graphs=list(named_graphs) if dataset_given else None,
                substitutions={**substitutions} if substitutions else None,
            )
    except SyntaxError as error:
        raise _explain(error, text, path) from None
    except UnicodeEncodeError:
        raise InputError("the query is not valid UTF-8", path=path) from None


def _with_hits(build: Build, text: str, substitutions: Mapping[Variable, Literal]) -> str:
    """Starts the bundled search from its hits. As it is written, it would try every requirement."""
    if _ANY_ITEM not in text or not (words := substitutions.get(Variable("text"))):
        return text
    from converter.graph.search import search

    hits = " ".join(f"<{iri}>" for iri in search(build, words.value))
    return text.replace(_ANY_ITEM, f"VALUES ?hit {{ {hits} }}")


def own_functions(build: Build, text: str) -> dict[NamedNode, Any] | None:
    """The rules that a query shares with the rest of the product, where it names one."""
    if "searchFinds" not in text and "pageKey" not in text:
        return None
    from converter.graph.search import finder

    finds = cache(partial(finder, build))

    def search_finds(item: NamedNode, language: Literal, words: Literal) -> Literal:
        return Literal(finds(words.value)(item.value, language.value))

    def page_key_of(url: NamedNode | Literal) -> Literal:
        from converter.html.urls import page_key

        return Literal(page_key(url.value))

    return {
        term("rq:searchFinds"): search_finds,
        term("rq:pageKey"): page_key_of,
    }


@contextmanager
def evaluation_errors(path: str | None = None) -> Iterator[None]:
    """Names what the engine meets while it answers: an unknown function, say, or a damaged file."""
    try:
        yield
    except RuntimeError as error:
        if str(error).startswith("Corruption"):
            raise EnvironmentFailure(f"the store is damaged; `reqs2ttl build` mends it ({error})") from None
        raise InputError(f"the query cannot be answered: {error}", path=path) from None


def _misspell_service(text: str) -> str:
    """As a word that the query does not use yet: a prefix declared under that one would make it parse."""
    unused = set(ascii_lowercase).difference(re.findall("(?<=servic)[a-z]", text.lower()))
    if not unused:
        raise SyntaxError("too many words like SERVICE")
    letter = min(unused)
    return re.sub(
        r"(?ai)(servic)(e)", lambda word: word[1] + (letter if word[2] == "e" else letter.upper()), text
    )


def _syntax_only(text: str) -> str:
    return re.sub(_INERT, " ", text)


def _refuse_oversized(text: str, path: str | None) -> None:
    if len(text.encode(errors="replace")) > MAX_QUERY_BYTES:
        raise InputError(f"the query is larger than the limit of {MAX_QUERY_BYTES:,} bytes", path=path)
    if len(text) <= MAX_OPERATORS and sum(map(text.count, "({[<")) <= MAX_NESTING:
        return
    syntax = _syntax_only(text)
    depth = 0
    for bracket in re.findall(r"<<|>>|[(){}\[\]]", syntax):
        depth += 1 if bracket in ("(", "{", "[", "<<") else -1
        if depth > MAX_NESTING:
            raise InputError(f"the query is nested deeper than the limit of {MAX_NESTING}", path=path)
    without_data = re.sub(r"(?i)\bVALUES[\s()]*+\{[^{}]*+|,\s*+[-+](?=[\d.])", "", syntax)
    if len(re.findall(r"(?i)\|\|?|&&|[-+*/!{;]|\.(?!\d)|BIND|FILTER", without_data)) > MAX_OPERATORS:
        raise InputError(
            f"the query has more than the limit of {MAX_OPERATORS:,} operators and patterns. "
            "Put a long list into VALUES or IN.",
            path=path,
        )


def _explain(error: SyntaxError, text: str, path: str | None) -> InputError:
    syntax = _syntax_only(text)
    if update := re.match(_UPDATE, syntax):
        message = f"{update[1].upper()} is an update, and the graph is read-only: only a build changes it"
        return InputError(message, path=path)
    if re.search(r"(?i)\bSERVICE", syntax):
        return InputError("SERVICE is not allowed: a query makes no request to another server", path=path)
    if not text.strip():
        return InputError("the query is empty", path=path)
    located = re.match(r"(?s)error at (\d+):(\d+): (.*)", str(error))
    if not located:
        return InputError(f"syntax error in the query: {error}", path=path)
    line, column = int(located[1]), int(located[2])
    source_line = text.split("\n")[line - 1].rstrip()
    near = source_line[max(0, column - 30) : column + 20].strip()
    message = f"syntax error at line {line}, column {column}" + (f", near `{near}`" if near else "")
    reason = _reason(located[3], text)
    return InputError(f"{message}: {reason}" if reason else message, path=path, line=line)


def _reason(expected: str, text: str) -> str | None:
    """The parser lists all that it tried last. Only the sentences among that help the user."""
    if "Prefix not found" in expected:
        names = [token.partition(":")[0] for token in re.findall(_INERT, text) if re.match(r"[\w-]*:", token)]
        declared = {*PREFIXES, *re.findall(r"(?i)PREFIX\s*([\w-]*):", text)}
        if unknown := next((f"{name}:" for name in names if name not in declared), None):
            return f"the prefix {unknown} is not declared"
    sentence = re.search(r"[A-Z][A-Za-z]+(?: [A-Za-z*]+){2,}", expected)
    return sentence[0] if sentence else None
