"""Which connections to a cluster are allowed. Without TLS, Dask runs anybody's code."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from canitorch.errors import BadInput


def scheduler_address(text: str, no_tls: bool) -> str:
    """With its scheme. Nothing is looked up or contacted."""
    address = text if "://" in text else f"tcp://{text}"
    try:
        parts = urlsplit(address)
        valid = parts.scheme in ("tcp", "tls") and parts.hostname and parts.port
        valid = valid and "@" not in parts.netloc and not parts.path.strip("/")
    except ValueError:
        valid = False
    if not valid:
        raise BadInput(f"--scheduler {address} is no address", "Write it like tls://HOST:8786.")
    if not (no_tls or is_protected(address)):
        raise BadInput(
            f"{address} is beyond loopback and has no TLS, so anyone who reaches it can run code",
            "Use a tls:// address, or --no-tls on a network that you trust.",
        )
    return f"{parts.scheme}://{parts.netloc}"


def is_protected(address: str) -> bool:
    parts = urlsplit(address)
    if parts.scheme == "tls" or parts.hostname == "localhost":
        return True
    try:
        return ip_address(parts.hostname or "").is_loopback
    except ValueError:
        return False
