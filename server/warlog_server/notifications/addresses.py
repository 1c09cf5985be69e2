"""The addresses that an operator gives, and those that a push may go to."""

import re

from warlog_engine.text.strings import quoted

_HOST = r"(?:[A-Za-z0-9._-]+|\[[0-9A-Fa-f:]+\])(?::[0-9]{1,5})?"
_PUSH_SERVICES = re.compile(
    r"https://(fcm\.googleapis\.com|jmt17\.google\.com|updates\.push\.services\.mozilla\.com"
    r"|[a-z0-9-]+\.notify\.windows\.com|[a-z0-9-]+\.push\.apple\.com)"
)
"""Chrome's, Chromium's, Firefox's, Edge's and Safari's."""


def push_origin(endpoint: str, others: tuple[str, ...]) -> str | None:
    """None unless it is at a browser maker's push service, or at one of `others`."""
    origin = found[1] if (found := re.fullmatch(rf"(https?://{_HOST})/[!-~]*", endpoint)) else ""
    return origin if origin in others or _PUSH_SERVICES.fullmatch(origin) else None


def push_service(typed: str) -> str:
    """Raises ValueError, as the rest do."""
    if not re.fullmatch(rf"https?://{_HOST}/?", typed):
        raise ValueError(f"A push service is like https://push.club.example, not {quoted(typed)}")
    return typed.lower().rstrip("/")


def contact(typed: str) -> str:
    address = typed.strip().removeprefix("mailto:")
    if not re.fullmatch(r"[\w.+'-]+@[\w-]+(\.[\w-]+)+", address):
        raise ValueError(
            f"--web-push takes an email address at which push services can reach you, "
            f"not {quoted(typed)}"
        )
    return f"mailto:{address}"


def webhooks(typed: list[str]) -> tuple[str, ...]:
    """A comma may part two of them, or be part of one."""
    typed = re.sub(r",(?=\s|$|https?://)", " ", " ".join(typed)).split()
    for number, url in enumerate(typed, 1):
        if not re.fullmatch(rf"https?://([^/@\s]+@)?{_HOST}([/?][!-~]*)?", url):
            # It may be nearly right, and so is a secret.
            raise ValueError(f"Webhook {number} is not a URL like https://chat.example/hook")
    return tuple(dict.fromkeys(typed))
