"""Search the web through the user's SearXNG instance, and fetch the pages that it finds."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import zip_longest
from urllib.parse import urlencode

from engine.evidence.fetch import download, fetch_source, public_name
from engine.evidence.guard import approved_addresses
from engine.evidence.limits import UnreadableError
from engine.evidence.load import Loaded, reading_warnings
from engine.language import say
from engine.records.evidence import Source

_RESULTS_PER_QUERY = 3
_MAX_PAGES = 10
_ENABLE_JSON = "Check searxng_url, and that `json` is among search.formats in the instance's settings.yml"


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
    failures = dict.fromkeys(str(error) for error in results if isinstance(error, UnreadableError))
    loaded.warnings += [say(lang, f"A web search failed. {why}", f"网页搜索失败。{why}") for why in failures]
    if not urls and not failures:
        loaded.warnings.append(say(lang, "The web search found no pages.", "网页搜索没有找到任何页面。"))
    for page in pages:
        if isinstance(page, Source):
            loaded.sources.append(page)
            loaded.warnings += reading_warnings(page, lang)
        else:
            loaded.warnings.append(
                say(lang, f"Skipped a search result. {page}", f"已跳过一条搜索结果。{page}")
            )
    return loaded


def _search(searxng_url: str, query: str) -> list[str]:
    """The user named the instance, so it may well be on a private address."""
    endpoint = searxng_url.rstrip("/").removesuffix("/search") + "/search"
    name = public_name(endpoint)
    try:
        reply = json.loads(download(f"{endpoint}?{urlencode({'q': query, 'format': 'json'})}").data)
        urls = [result.get("url") for result in reply["results"]]
    except UnreadableError as error:
        raise UnreadableError(name, error.cause, _ENABLE_JSON) from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise UnreadableError(name, "it did not answer with SearXNG's JSON", _ENABLE_JSON) from None
    return [url.partition("#")[0] for url in urls if isinstance(url, str)][:_RESULTS_PER_QUERY]
