"""Small seeded logs, one for each way of writing a conversion, with the rule sets to try on each.

They are made here rather than by the simulator, because what matters is their untidiness and not their signal.
"""

import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

PEOPLE = 300
PLAIN = ["Search", "Search", "Search", " search ", "Email", "Email", "Direct", "Direct", "(direct)", "Video", "Display"]
AWKWARD = [
    "Brand > UK",
    "O'Reilly; -- ads",
    'Say "hi", \\ <b>',
    "${env:HOME} 100%",
    "Promo x 2",
    "メール  広告",
    "[test]",
    "=1+1",
    "Start",
    "Exit",
    "Total: sale",
]
NEW_YEAR = datetime(2026, 1, 1, tzinfo=UTC)


@dataclass
class Log:
    name: str
    table: str
    # Each column's SQL type and role.
    columns: dict
    rows: list
    rule_sets: dict


def moments(draw, most):
    """Rising times, from minutes to weeks apart. None tie, since a table has no file order to settle a tie by."""
    moment = NEW_YEAR + timedelta(days=draw.randrange(30))
    for _ in range(draw.randint(1, most)):
        moment += timedelta(seconds=draw.randint(1, draw.choice([600, 86_400, 20 * 86_400])))
        yield moment


def channel(draw):
    return draw.choice(AWKWARD if draw.random() < 0.25 else PLAIN)


def price(draw):
    return round(draw.uniform(5, 200), 2)


def flagged_visits(draw):
    """A flag on the visit. It has repeat buyers, refunds, blank ids and channels, and names that need quoting."""
    rows = []
    for person in range(PEOPLE):
        user = None if person % 40 == 0 else f"u{person}"
        for moment in moments(draw, 9):
            converted = draw.random() < 0.15
            value = (-1 if draw.random() < 0.05 else 1) * price(draw) if converted else None
            name = None if draw.random() < 0.02 else channel(draw)
            features = [draw.choice(["phone", "Phone", "desktop", "it's a tablet", None]), draw.randint(18, 80)]
            rows.append([user, f"{moment:%Y-%m-%d %H:%M:%S}", name, converted, value, *features])
    columns = {
        "User ID": ("TEXT", "user"),
        "select": ("TIMESTAMP", "time"),
        'the "channel" `name`': ("TEXT", "channel"),
        "converted?": ("BOOLEAN", "conversion"),
        "amount": ("DOUBLE", "value"),
        "device": ("TEXT", "feature"),
        "age": ("INTEGER", "feature"),
    }
    names = {
        "rename": {
            "VIDEO": "Display",
            "O'Reilly; -- ads": "a\\b > 'c'",
            "${env:HOME} 100%": "Hidden",
            "[test]": "Email",
        },
        "exclude": ['Say "hi", \\ <b>', "hidden"],
    }
    thinning = {"lookback_days": 7.5, "drop_direct": True, "collapse_repeats": True}
    filters = [
        {"column": "Device", "values": ["phone", "it's a tablet", ""]},
        {"column": "age", "min": 30, "max": 40, "exclude": True},
    ]
    selection = {"timeout_days": 10, "from": "2026-01-20", "to": "2026-02-20", "filters": filters}
    rule_sets = {"no rules": {}, "names": names, "thinning": thinning, "all rules": names | thinning | selection}
    return Log("flags", "touch log", columns, rows, rule_sets)


def session_events(draw):
    """Events as analytics tools keep them: sessions, source and medium, microseconds, purchases sent twice."""
    sources = [("google", "cpc"), ("google", "organic"), ("news", "email"), ("(direct)", "(none)"), ("partner", None)]
    rows = []
    for person in range(PEOPLE):
        for session, start in enumerate(moments(draw, 5), 1):
            source = draw.choice([*sources, (None, None)])
            names = draw.choices(["page_view", "add_to_cart", "purchase"], [8, 2, 1], k=draw.randint(1, 4))
            for index, name in enumerate(names):
                shown = draw.choices([source, (None, None), draw.choice(sources)], [4, 4, 1])[0]
                micros = int(start.timestamp()) * 1_000_000 + index * 1000
                sale = [f"T{len(rows)}", price(draw)] if name == "purchase" else [None, None]
                row = [f"{person}.5", person * 10 + session, micros, name, *shown, *sale, draw.choice(["UK", "US"])]
                rows += [row] * (2 if name == "purchase" and draw.random() < 0.3 else 1)
    columns = {
        "user_pseudo_id": ("TEXT", "user"),
        "ga_session_id": ("BIGINT", "session"),
        "event_timestamp": ("BIGINT", "time"),
        "event_name": ("TEXT", "interaction"),
        "source": ("TEXT", "source"),
        "medium": ("TEXT", "medium"),
        "transaction_id": ("TEXT", "conversion-id"),
        "revenue": ("DOUBLE", "value"),
        "country": ("TEXT", "feature"),
    }
    rules = {"timeout_days": 5, "lookback_days": 3, "drop_direct": True, "exclude": ["partner"]}
    rule_sets = {"no rules": {}, "rules": rules | {"filters": [{"column": "country", "values": ["uk"]}]}}
    return Log("events", "events", columns, rows, rule_sets)


def conversion_types(draw):
    """Clicks and impressions, and a type of row that occurs only on conversions, which may name a channel."""
    rows = []
    for person in range(PEOPLE):
        for moment in moments(draw, 7):
            kind = draw.choices(["impression", "click", "signed"], [5, 2, 1])[0]
            name = draw.choice(["Search", "Search", "Video", "Conversion"])
            rows.append([f"c{person}", f"{moment:%Y-%m-%dT%H:%M:%SZ}", kind, name, int(kind == "signed")])
    columns = {
        "cookie": ("TEXT", "user"),
        "time": ("TEXT", "time"),
        "interaction": ("TEXT", "interaction"),
        "channel": ("TEXT", "channel"),
        "conversion": ("INTEGER", "conversion"),
    }
    return Log("types", "typed", columns, rows, {"no rules": {}})


def markers(draw):
    """Positions in place of times, and a marker in place of the channel."""
    rows = []
    for journey in range(PEOPLE):
        steps = [channel(draw) for _ in range(draw.randint(0, 12))] + ["((CONV))"] * (draw.random() < 0.3)
        rows += [[journey, position, step] for position, step in enumerate(steps, 1)]
    columns = {"id_path": ("INTEGER", "journey"), "channel_pos": ("TEXT", "position"), "channel": ("TEXT", "channel")}
    return Log("markers", "marked", columns, rows, {"collapsed": {"collapse_repeats": True}})


def repeated_flags(draw):
    """The flag and value on every row of a journey, with dates, and journeys numbered per user."""
    rows = []
    for person in range(PEOPLE):
        for journey in range(1, draw.randint(2, 3)):
            outcome = ["Yes", price(draw)] if draw.random() < 0.3 else ["No", 0]
            for day in sorted(draw.sample(range(28), draw.randint(1, 5))):
                rows.append([f"u{person}", journey, f"2026-0{journey}-{day + 1:02}", draw.choice(PLAIN), *outcome])
    columns = {
        "customer": ("TEXT", "user"),
        "journey": ("INTEGER", "journey"),
        "day": ("DATE", "time"),
        "channel": ("TEXT", "channel"),
        "bought": ("TEXT", "conversion"),
        "value": ("DECIMAL(8, 2)", "value"),
    }
    rule_sets = {"lookback": {"lookback_days": 10, "to": "2026-02-20"}}
    return Log("repeated", "repeated", columns, rows, rule_sets)


def shuffled(make):
    draw = random.Random(1)
    log = make(draw)
    draw.shuffle(log.rows)
    return log


LOGS = [shuffled(make) for make in (flagged_visits, session_events, conversion_types, markers, repeated_flags)]


def one_row(name, time, value):
    roles = {"id": "user", "day": "time", "channel": "channel", "bought": "conversion", "paid": "value"}
    return Log(
        name, name, {column: ("TEXT", role) for column, role in roles.items()}, [["a", time, "Email", 1, value]], {}
    )


# Each with the end of the reason for which its query must stop.
AMBIGUOUS = [
    (one_row("local_date", "03/04/2026", "5"), "with the year, not 03/04/2026"),
    (one_row("local_number", "2026-04-03", "1.234"), "unambiguous, not 1.234"),
]
