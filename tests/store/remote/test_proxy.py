import base64

import pytest

import converter
from tests.sites import running_site

GRAPH = "https://reqs.example.org/graph"


@pytest.fixture
def data(build, site, monkeypatch):
    monkeypatch.setenv("no_proxy", "")
    for name in ("http_proxy", "https_proxy"):
        monkeypatch.setenv(name, site.url.replace("//", "//me:p%40ss@"))
    return build("One", base_iri="https://reqs.example.org/")


def test_an_upload_goes_through_the_proxy(data, site):
    converter.publish("http://store.invalid/data", GRAPH, data=data)
    (request,) = site.requests
    assert request.path.startswith("http://store.invalid/data?graph=") and b"One" in request.body
    assert request.headers["Proxy-Authorization"] == "Basic " + base64.b64encode(b"me:p@ss").decode()


def test_https_asks_the_proxy_for_a_tunnel(data):
    with pytest.raises(converter.EnvironmentFailure, match=r"Tunnel connection failed: 501 .*CONNECT"):
        converter.publish("https://store.invalid/data", GRAPH, data=data)


def test_a_store_on_loopback_is_reached_directly(data, site):
    with running_site() as store:
        store.otherwise = site.otherwise
        converter.publish(store.url, GRAPH, data=data)
    assert (len(store.requests), site.requests) == (1, [])
