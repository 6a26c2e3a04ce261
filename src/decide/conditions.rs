//! Whether a condition of a policy is met: a test of the request's context, or a window of time.

use crate::model::{Condition, ContextKey, Day, Request, Time, Zone};
use jiff::civil::Weekday;

/// Whether the request, made at `now`, meets the condition. One that cannot be checked is not met.
pub fn is_met(condition: &Condition, request: &Request, now: Time) -> bool {
    match &condition.key {
        Some(key) => {
            let allowed = condition.one_of.as_deref().unwrap_or_default();
            context_is_one_of(request, key, allowed)
        }
        None => is_in_window(condition, now),
    }
}

fn context_is_one_of(request: &Request, key: &ContextKey, allowed: &[String]) -> bool {
    let Some(value) = request.context.get(key) else {
        return false;
    };
    allowed.iter().any(|one| **one == **value)
}

fn is_in_window(window: &Condition, now: Time) -> bool {
    let Some(zone) = Zone::rules_of(window.zone.as_deref().unwrap_or("UTC")) else {
        return false;
    };
    let local = now.timestamp().to_zoned_datetime(zone);
    // Times of day are written at a fixed width, so text order is time order.
    let time = format!("{:02}:{:02}", local.hour(), local.minute());
    let from = window.from.as_deref().unwrap_or("00:00");
    let to = window.to.as_deref().unwrap_or("24:00");

    let has_opened_today = time.as_str() >= from;
    let has_closed_today = time.as_str() >= to;
    let passes_midnight = from >= to;
    // A window that runs past midnight belongs to the day on which it opened.
    let opened_on = if has_opened_today && (passes_midnight || !has_closed_today) {
        local.weekday()
    } else if passes_midnight && !has_closed_today {
        local.weekday().previous()
    } else {
        return false;
    };
    match &window.days {
        Some(days) => days.contains(&day_of(opened_on)),
        None => true,
    }
}

fn day_of(weekday: Weekday) -> Day {
    match weekday {
        Weekday::Monday => Day::Mon,
        Weekday::Tuesday => Day::Tue,
        Weekday::Wednesday => Day::Wed,
        Weekday::Thursday => Day::Thu,
        Weekday::Friday => Day::Fri,
        Weekday::Saturday => Day::Sat,
        Weekday::Sunday => Day::Sun,
    }
}
