"""The server's own paths. Any other path is looked up in the graph."""

ENDPOINT = ("sparql", "sparql/")
HEALTH = "health"
WHOLE_OVERVIEW = "overview"  # the start page with all its figures, however long they take
ASSETS = {
    "static/style.css": "text/css; charset=utf-8",
    "static/print.css": "text/css; charset=utf-8",
    "static/search.js": "text/javascript; charset=utf-8",
    "static/pages.js": "text/javascript; charset=utf-8",
    "static/icon.svg": "image/svg+xml",
}

# Path to module.
PAGES = {
    "": "overview",
    WHOLE_OVERVIEW: "overview",
    "findings": "findings",
    "requirements": "requirements",
    "documents": "listings",
    "pages": "listings",
    "records": "records",
    "translate": "translate",
    "trace": "trace",
    "query": "query",
    "vocab": "vocabulary",
    "resource": "resource",
}

# Only a static site has these.
SEARCH, SEARCH_INDEX = "search", "static/search-index.js"

RESERVED = {*ENDPOINT, HEALTH, *ASSETS, *PAGES, SEARCH, SEARCH_INDEX}
