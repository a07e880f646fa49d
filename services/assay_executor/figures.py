"""How readings write their figures."""


def size(count: float) -> str:
    """Bytes, for people."""
    units = ["bytes", "kB", "MB", "GB", "TB"]
    while count >= 10 * 1024 and len(units) > 1:
        count, units = count / 1024, units[1:]
    return f"{count:.0f} {units[0]}"


def percent(used: float, allowed: float) -> float | None:
    return round(100 * used / allowed, 1) if allowed else None
