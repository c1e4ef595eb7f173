"""What to tell the user when a server's failure lasts."""

from engine.models.responses import CallFailure, Trouble
from engine.models.routes import Route


def remedy_for(failure: CallFailure, route: Route) -> str:
    if route.local and failure.trouble in (Trouble.UNREACHABLE, Trouble.GONE, Trouble.SERVER):
        return "Check that 5 GB of memory are free, or name another model with --model."
    wait = f"{failure.retry_after:.0f} s" if (failure.retry_after or 0) > 60 else "a minute"
    check_server = "Check that the server is running and that its address is right."
    provider = route.name.partition(":")[0]
    return {
        Trouble.UNREACHABLE: check_server,
        Trouble.GONE: check_server,
        Trouble.TIMEOUT: "Raise --timeout, or lower --concurrency.",
        Trouble.SERVER: "Try again later, or name another model with --model.",
        Trouble.RATE: f"Wait {wait} for the rate limit, or lower --concurrency.",
        Trouble.OVER_RATE: (
            "This one request is more than the account may send in a minute. "
            "Set context_tokens (--context-tokens) below that limit."
        ),
        Trouble.NOT_AN_API: "Check that --base-url is an OpenAI-compatible API; most end in /v1.",
        Trouble.KEY: f"Set {route.key_variable} to a valid key. {route.endpoint.key_hint}".strip(),
        Trouble.HEADER: f"Set it in headers under [endpoints.{provider}] in moot.toml.",
        Trouble.QUOTA: "The account's quota is spent: add credit, or name another model with --model.",
        Trouble.UNKNOWN_MODEL: f"Check the model's name, and the address {route.endpoint.base_url}.",
        Trouble.CONTEXT: context_remedy(route),
        Trouble.REFUSED: "Check the endpoint's settings with `moot doctor`, or name another model.",
    }[failure.trouble]


def context_remedy(route: Route) -> str:
    return (
        f'Give its true size with --context-tokens, or as context_tokens under [profiles."{route.name}"] '
        "in moot.toml, or name a model with a larger context."
    )
