"""`html fetch` beside Scrapy, both unthrottled, staging the same pages from a server on loopback."""

import asyncio
import multiprocessing
import random
import shutil
import socket
import tempfile
from pathlib import Path

import uvloop

from benchmarks.harness import REQS2TTL, arguments, measure, peer, report
from converter.sources.http.source import read_staged

CONCURRENCY = 32

SPIDER = f"""
import pathlib
import scrapy

class Pages(scrapy.Spider):
    name = "pages"
    custom_settings = dict(
        CONCURRENT_REQUESTS={CONCURRENCY}, CONCURRENT_REQUESTS_PER_DOMAIN={CONCURRENCY}, DOWNLOAD_DELAY=0,
        AUTOTHROTTLE_ENABLED=False, ROBOTSTXT_OBEY=False, TELNETCONSOLE_ENABLED=False, LOG_LEVEL="ERROR",
        REMOTE_CONTROL_ENABLED=False,
    )
    start_urls = pathlib.Path("urls.txt").read_text().split()

    def parse(self, response):
        pathlib.Path("scraped", response.url.rpartition("=")[2]).write_bytes(response.body)
"""


def bodies(seed):
    generator = random.Random(seed)
    sentence = "The export failed again after the update, see <a href='/post?id={}'>this post</a>."
    return [
        "".join(
            f"<p>{sentence.format(generator.randrange(10**6))}</p>\n"
            for _ in range(generator.randint(20, 300))
        ).encode()
        for _ in range(500)
    ]


def page(pool, number):
    return b"<!doctype html><title>Post %d</title>%s" % (number, pool[number % len(pool)])


def serve(listener, pool):
    """As cheap as a server can be, since it shares the cores with what is measured."""

    async def answer(reader, writer):
        try:
            while True:
                target = (await reader.readuntil(b"\r\n\r\n")).split()[1]
                body = b"" if target == b"/robots.txt" else page(pool, int(target.rpartition(b"=")[2]))
                head = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n"
                writer.write(head % len(body) + body)
        except (EOFError, OSError):
            writer.close()

    async def forever():
        await (await asyncio.start_server(answer, sock=listener)).serve_forever()

    uvloop.run(forever())


def main():
    options = arguments(__doc__, size=20_000).parse_args()
    scrapy = peer("scrapy", "scrapy") / "scrapy"
    pool = bodies(options.seed)
    listener = socket.create_server(("127.0.0.1", 0))
    server = multiprocessing.Process(target=serve, args=(listener, pool), daemon=True)
    server.start()
    urls = {f"http://127.0.0.1:{listener.getsockname()[1]}/post?id={n}": n for n in range(options.size)}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "urls.txt").write_text("\n".join(urls))
        (folder / "spider.py").write_text(SPIDER)

        def timed(command, output):
            def empty():
                shutil.rmtree(folder / output, ignore_errors=True)
                (folder / output).mkdir()

            return measure(command, runs=options.runs, before=empty, cwd=folder)

        fetch = [REQS2TTL, "html", "fetch", "--urls", "urls.txt", "--output", "staged"]
        ours = timed([*fetch, "--per-host", CONCURRENCY], "staged")
        theirs = timed([scrapy, "runspider", "spider.py"], "scraped")
        whole = sum(each.content == page(pool, urls[each.key]) for each in read_staged(folder / "staged"))
        assert whole == options.size
        assert all((folder / "scraped" / str(n)).read_bytes() == page(pool, n) for n in urls.values())
    server.terminate()
    report(f"html fetch, {options.size:,} pages", ours, "Scrapy", theirs, target=3)


if __name__ == "__main__":
    main()
