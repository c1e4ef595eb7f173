"""Search the web through the user's SearXNG instance, and fetch the pages that it finds."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import zip_longest
from typing import NamedTuple
from urllib.parse import urlencode

from engine.evidence.fetch import download, fetch_source, public_name
from engine.evidence.guard import approved_addresses
from engine.evidence.load import Loaded, reading_warnings
from engine.evidence.unreadable import Cause, UnreadableError
from engine.language import translate
from engine.records.evidence import Source
from engine.safe import one_line

_RESULTS_PER_QUERY = 3
_MAX_PAGES = 10


class _Results(NamedTuple):
    urls: list[str]
    outages: list[str]
    """Each search engine that did not answer the instance, with the reason."""


def search_web(
    queries: Sequence[str], *, searxng_url: str, allowed_hosts: Sequence[str], lang: str = "en"
) -> Loaded:
    """Only fetched pages become sources, never a result's snippet. Every failure is a warning."""
    loaded = Loaded()
    guard = partial(approved_addresses, allowed_hosts=allowed_hosts)

    def search(query: str) -> _Results | UnreadableError:
        try:
            return _search(searxng_url, query)
        except UnreadableError as error:
            return error

    def fetch(url: str) -> Source | UnreadableError:
        try:
            return fetch_source(url, guard)
        except UnreadableError as error:
            return error

    with ThreadPoolExecutor(_MAX_PAGES) as pool:
        results = list(pool.map(search, dict.fromkeys(queries)))
        answered = [each for each in results if isinstance(each, _Results)]
        by_rank = zip_longest(*(each.urls for each in answered))
        urls = list(dict.fromkeys(url for rank in by_rank for url in rank if url))[:_MAX_PAGES]
        pages = list(pool.map(fetch, urls))
    failures = dict.fromkeys(error.cause(lang) for error in results if isinstance(error, UnreadableError))
    loaded.warnings += [_search_failed(public_name(searxng_url), cause, lang) for cause in failures]
    if outages := ", ".join(dict.fromkeys(outage for each in answered for outage in each.outages)):
        loaded.warnings.append(
            translate(
                lang,
                "The web search may have missed pages, as these engines did not answer: {engines}.",
                engines=outages,
            )
        )
    if not urls and not failures and not outages:
        loaded.warnings.append(translate(lang, "The web search found no pages."))
    for url, page in zip(urls, pages, strict=True):
        if isinstance(page, Source):
            loaded.sources.append(page)
            loaded.warnings += reading_warnings(page, lang)
        else:
            skipped = f"{public_name(url)} ({page.cause(lang)})"
            loaded.warnings.append(translate(lang, "Skipped the search result {skipped}.", skipped=skipped))
    return loaded


def _search_failed(instance: str, cause: str, lang: str) -> str:
    return translate(
        lang,
        "A web search at {instance} failed: {cause}. Check searxng_url, and that the "
        "instance's search.formats includes json.",
        instance=instance,
        cause=cause,
    )


def _search(searxng_url: str, query: str) -> _Results:
    """The user named the instance, so it may well be on a private address."""
    endpoint = searxng_url.rstrip("/").removesuffix("/search") + "/search"
    name = public_name(endpoint)
    try:
        reply = json.loads(download(f"{endpoint}?{urlencode({'q': query, 'format': 'json'})}").data)
        urls = [result.get("url") for result in reply["results"]]
        outages = [
            one_line(f"{engine} ({why})") for engine, why, *_ in reply.get("unresponsive_engines") or []
        ]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise UnreadableError(name, Cause.NOT_SEARXNG) from None
    return _Results(
        [url.partition("#")[0] for url in urls if isinstance(url, str)][:_RESULTS_PER_QUERY], outages
    )
