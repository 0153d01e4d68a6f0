"""The most that one file may hold."""

from ..errors import InputError

MEGABYTE = 1_000_000
MAX_MEGABYTES = 200
MAX_UNPACKED_MEGABYTES = 500
MAX_CELLS = 20_000_000  # in the rectangle from A1 to a sheet's last cell
MAX_PAGES = 5_000


def check_limit(source: str, amount: float, limit: int, unit: str) -> None:
    if amount > limit:
        raise InputError(f"{source} is over the limit of {limit:,} {unit}. Split it into smaller files.")
