"""ISO 8601 values of dates and times. Unknown parts of a date are written X, as in ISO 8601-2: XXXX-10-21."""

import re
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from .numerals import NUMERALS, parse_number
from .text import plain

_N = f"[{NUMERALS}o]{{1,4}}"
_TO = "[至到~-]"
_DATE = re.compile(
    rf"(?:(?P<year>{_N})年|(?P<near_year>[今去前明同当次翌本该上]年))?"
    rf"(?:(?P<month>{_N})月份?|(?P<near_month>[本上下当同次该这]个?月))?"
    rf"(?:(?P<day>{_N})[日号]?)?"
    r"(?:年?[初底末中度]|[上中下]旬|[上下]半年|[春夏秋冬][季天]?)?"
)
_NUMERIC_DATE = re.compile(r"(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?))?")
_SHORT_RANGE = re.compile(rf"(.*?)({_N}){_TO}({_N})([年月日号时点].*)")  # 10月21至23日
_MINUTE_RANGE = re.compile(rf"(.+[时点])({_N})分?{_TO}({_N}分.*)")  # 9时10分至20分
_FULL_RANGE = re.compile(rf"(.+[年月日号时点分]|.*:\d\d){_TO}(.+)")
_TIME = re.compile(
    rf"(?P<period>[^{NUMERALS}]*)(?P<hour>{_N})[时点:]钟?"
    rf"(?:(?P<fraction>半|一刻|三刻)|(?P<minute>{_N})[分:时]?(?:(?P<second>{_N})秒?)?)?[^{NUMERALS}]*"
)
_TWELVE_HOUR = re.compile(r"(?!\D*(?:1[3-9]|2\d)).*[午晚夜早晨点]")
_NOISE = re.compile(r" |当地时间|北京时间|事发|事故|\(?(?:星期|周)[一二三四五六日天]\)?$")
_DAY_SHIFTS = {"当日": 0, "当天": 0, "同日": 0, "同一天": 0, "该日": 0, "前一天": -1, "前一日": -1}
_DAY_SHIFTS |= {"次日": 1, "翌日": 1, "第二天": 1, "第二日": 1, "第2天": 1, "第三天": 2}
# 今年 and 上月 count from the day of writing, which the text does not give.
_SHIFTS = {"同": 0, "当": 0, "该": 0, "次": 1, "翌": 1}
_FRACTIONS = {"半": 30, "一刻": 15, "三刻": 45}
_LEAP_YEAR, _COMMON_YEAR = 2000, 2001
_ROLLOVER = timedelta(days=7)


class Day(NamedTuple):
    year: int | None = None
    month: int | None = None
    day: int | None = None

    def as_date(self, default_year: int = _LEAP_YEAR) -> date | None:
        """A calendar date with stand-ins for the unknown parts, or None if there can be no such day."""
        try:
            return date(self.year or default_year, 1 if self.month is None else self.month, _or_one(self.day))
        except ValueError:
            return None

    def shifted(self, days: int) -> Day:
        """So many days later, or nothing where that depends on an unknown year or month."""
        guesses = [self] if self.month else [self._replace(month=month) for month in (2, 3)]
        starts = [guess.as_date(year) for guess in guesses for year in (_LEAP_YEAR, _COMMON_YEAR)]
        ends = [start + timedelta(days) for start in starts if start and self.day]
        results = {Day(self.year and end.year, self.month and end.month, end.day) for end in ends}
        return results.pop() if len(results) == 1 and (self.month or (self.day or 0) + days <= 28) else Day()

    def iso(self) -> str | None:
        parts = [f"{self.year or 'XXXX':0>4}", f"{self.month or 'XX':0>2}", f"{self.day or 'XX':0>2}"]
        return "-".join(parts[: 3 if self.day else 2 if self.month else 1]) if any(self) else None


@lru_cache(maxsize=4096)
def date_value(text: str, before: Day) -> tuple[str | None, Day]:
    """The value of a date that follows the date `before`, and the date that later ones count from."""
    text = _NOISE.sub("", plain(text))
    if ends := _range_ends(text):
        first, before = date_value(ends[0], before)
        last, before = date_value(ends[1], before)
        return first and last and f"{first}/{last}", before
    if text in _DAY_SHIFTS:
        day = before.shifted(_DAY_SHIFTS[text]) if _DAY_SHIFTS[text] else before if before.day else Day()
        return day.iso(), before if _DAY_SHIFTS[text] < 0 else day
    day = _resolve(text, before)
    return (day.iso(), day) if day.as_date() else (None, Day())


def _resolve(text: str, before: Day) -> Day:
    if numeric := _NUMERIC_DATE.fullmatch(text):
        return Day(*map(_integer, numeric.groups()))
    parts = _DATE.fullmatch(text)
    if not parts:
        return Day()
    year, month, day = map(_integer, parts.group("year", "month", "day"))
    if parts["year"]:
        return Day(year if year and year > 999 else None, month, day)
    if parts["near_year"]:
        shift = _SHIFTS.get(parts["near_year"][0])
        return Day(before.year + shift if before.year and shift is not None else None, month, day)
    if parts["near_month"]:
        shift = _SHIFTS.get(parts["near_month"][0])
        if shift is None or not before.month:
            return Day(day=day)
        years, month = divmod(before.month - 1 + shift, 12)
        return Day(before.year and before.year + years, month + 1, day)
    if month is None and day is None:
        return Day()
    # Just after 12月30日, both 2日 and 1月2日 are in the new year.
    if before.month and before.day and day and day < before.day and (start := before.as_date()):
        soon = start + _ROLLOVER
        if soon.month != start.month and day <= soon.day and month in (None, soon.month):
            return Day(before.year and soon.year, soon.month, day)
    if month is None:
        return Day(before.year, before.month, day) if before.month else Day(day=day)
    return Day(before.year, month, day)


@lru_cache(maxsize=4096)
def time_value(text: str, range_start: str | None = None) -> str | None:
    """The value of a time of day. `range_start` is the time before it, where 至 joins the two."""
    text = _NOISE.sub("", plain(text))
    if ends := _range_ends(text):
        first, last = time_value(ends[0]), time_value(ends[1], ends[0])
        return first and last and f"{first}/{last}"
    parts = _TIME.fullmatch(text)
    if not parts:
        return None
    hour, minute, second = map(_integer, parts.group("hour", "minute", "second"))
    minute = _FRACTIONS.get(parts["fraction"], minute or 0)
    if hour is None or not (hour >= 0 and 0 <= minute < 60 and 0 <= (second or 0) < 60) or (hour, minute) > (24, 0):
        return None
    hour = _on_24_hour_clock(hour, parts["period"])
    if range_start and hour < 12 and not parts["period"] and _TWELVE_HOUR.match(plain(range_start)):
        start = time_value(range_start) or ""
        if f"{hour:02}:{minute:02}" < start < f"{hour + 12}:{minute:02}":  # 下午2时至5时 ends at 17:00
            hour += 12
    return f"{hour:02}:{minute:02}" + ("" if second is None else f":{second:02}")


def _on_24_hour_clock(hour: int, period: str) -> int:
    if "傍晚" in period or "下午" in period or "午后" in period or "黄昏" in period:
        return hour + 12 if 0 < hour < 12 else hour
    if "晚" in period or "夜" in period:
        return 0 if hour == 12 else hour + 12 if 5 <= hour < 12 else hour
    if "凌晨" in period:
        return 0 if hour == 12 else hour
    return hour + 12 if "午" in period and "上午" not in period and 0 < hour <= 3 else hour


def _range_ends(text: str) -> tuple[str, str] | None:
    if short := _SHORT_RANGE.fullmatch(text):
        prefix, first, last, unit = short.groups()
        return prefix + first + unit[0], last + unit
    if minutes := _MINUTE_RANGE.fullmatch(text):
        return minutes[1] + minutes[2], minutes[1] + minutes[3]
    full = _FULL_RANGE.fullmatch(text)
    return (full[1], full[2]) if full else None


def _integer(numeral: str | None) -> int | None:
    """None for a missing part, and -1, which no date allows, for a misspelt one."""
    if numeral is None:
        return None
    number = parse_number(numeral.replace("o", "0"))
    return -1 if number is None else int(number)


def _or_one(number: int | None) -> int:
    return 1 if number is None else number
