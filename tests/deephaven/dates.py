"""Times and calendars."""

import datetime

import numpy as np
import pandas as pd
from deephaven import calendar, empty_table, time
from deephaven.numpy import to_np_busdaycalendar
from tables import contents, refusal


def times():
    text = "2024-03-10T06:59:59.123456789"
    for value in (f"{text} UTC", 1_700_000_000_000_000_001, np.datetime64(text), pd.Timestamp(text, tz="UTC")):
        instant = time.to_j_instant(value)
        yield f"instant from {value!r}", (instant, time.to_np_datetime64(instant), time.to_pd_timestamp(instant))
    date, duration = (
        time.to_j_local_date(datetime.date(2024, 2, 29)),
        time.to_j_duration(pd.Timedelta(days=1, seconds=1)),
    )
    yield "date", (date, time.to_date(date), date == time.to_j_local_date("2024-02-29"), date < date.plusDays(1))
    yield "duration", (duration, time.to_timedelta(duration))
    yield "zoned", time.to_j_zdt(f"{text} ET")
    yield "nonsense", refusal(time.to_j_instant, "no time")


def business_calendar():
    yield "names", sorted(calendar.calendar_names())
    exchange = calendar.calendar("USNYSE_EXAMPLE")
    yield "days", [exchange.isBusinessDay(f"2023-07-0{day}") for day in range(1, 8)]
    yield "range", exchange.businessDates("2023-12-22", "2023-12-28")
    days = to_np_busdaycalendar(exchange)
    yield "for NumPy", (days.weekmask, days.holidays)
    yield "in a query", contents(empty_table(4).update("X = exchange.plusBusinessDays('2023-06-30', i)"))
    calendar.remove_calendar("USNYSE_EXAMPLE")
    yield "removed", sorted(calendar.calendar_names())
    calendar.add_calendar(exchange)
    yield "added again", calendar.calendar("USNYSE_EXAMPLE") == exchange
    # Both refuse it, for different reasons: jpy's != lets it through Deephaven's check of the type.
    yield "not a calendar", bool(refusal(to_np_busdaycalendar, time.to_j_local_date("2024-01-01")))
