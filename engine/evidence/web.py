"""Search the web through the user's SearXNG instance, and fetch the pages that it finds."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import zip_longest
from urllib.parse import urlencode

from engine.evidence.fetch import download, fetch_source, public_name
from engine.evidence.guard import approved_addresses
from engine.evidence.load import Loaded, reading_warnings
from engine.evidence.unreadable import Cause, UnreadableError
from engine.language import translate
from engine.records.evidence import Source

_RESULTS_PER_QUERY = 3
_MAX_PAGES = 10


def search_web(
    queries: Sequence[str], *, searxng_url: str, allowed_hosts: Sequence[str], lang: str = "en"
) -> Loaded:
    """Only fetched pages become sources, never a result's snippet. Every failure is a warning."""
    loaded = Loaded()
    guard = partial(approved_addresses, allowed_hosts=allowed_hosts)

    def search(query: str) -> list[str] | UnreadableError:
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
        by_rank = zip_longest(*(urls for urls in results if isinstance(urls, list)))
        urls = list(dict.fromkeys(url for rank in by_rank for url in rank if url))[:_MAX_PAGES]
        pages = list(pool.map(fetch, urls))
    failures = dict.fromkeys(error.cause(lang) for error in results if isinstance(error, UnreadableError))
    loaded.warnings += [_search_failed(public_name(searxng_url), cause, lang) for cause in failures]
    if not urls and not failures:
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


def _search(searxng_url: str, query: str) -> list[str]:
    """The user named the instance, so it may well be on a private address."""
    endpoint = searxng_url.rstrip("/").removesuffix("/search") + "/search"
    name = public_name(endpoint)
    try:
        reply = json.loads(download(f"{endpoint}?{urlencode({'q': query, 'format': 'json'})}").data)
        urls = [result.get("url") for result in reply["results"]]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise UnreadableError(name, Cause.NOT_SEARXNG) from None
    return [url.partition("#")[0] for url in urls if isinstance(url, str)][:_RESULTS_PER_QUERY]
