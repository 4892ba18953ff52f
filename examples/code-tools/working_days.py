#!/usr/bin/env python3
"""An executable in Python: --info describes it, and the arguments arrive as JSON on standard input."""
import json
import sys
from datetime import date, timedelta

INFO = {
    "name": "working_days",
    "description": "Count the days from Monday to Friday between two dates, both included.",
    "parameters": {
        "start": {"type": "string", "description": "The first day, as YYYY-MM-DD"},
        "end": {"type": "string", "description": "The last day, as YYYY-MM-DD"},
        "holidays": {"type": "array", "items": {"type": "string"}, "default": []},
    },
    "required": ["start", "end"],
}


def count(arguments):
    start, end = date.fromisoformat(arguments["start"]), date.fromisoformat(arguments["end"])
    if end < start:
        raise ValueError("The end is before the start.")
    holidays = {date.fromisoformat(day) for day in arguments["holidays"]}
    days = (start + timedelta(offset) for offset in range((end - start).days + 1))
    return sum(day.weekday() < 5 and day not in holidays for day in days)


if sys.argv[1:] == ["--info"]:
    print(json.dumps(INFO))
else:
    try:
        print(f"Working days: {count(json.load(sys.stdin.buffer))}")
    except ValueError as error:
        sys.exit(str(error))
