//! An order's sessions at the providers, and what they mean for its hold. A hold lapses only once its
//! session is closed, so a buyer who has paid, or could not, does not lose it.

use crate::{
    bill::{
        PaymentSession,
        SessionState::{self, Closed, Open, Opening, Paid, Processing, Unvisited},
        TransferState,
    },
    billing::require_details,
    change::{Change, Effect, NewSession, SessionUpdate},
    names::named_enum,
    order::{Event, Order, OrderStatus},
    refusal::Refusal,
};

const MAX_SESSIONS: usize = 20;
/// However long a provider is away, the units must come back at some time.
const LONGEST_OVERDUE_MS: i64 = 2 * 3_600_000;
const LEAST_EXTENSION_MS: i64 = 30_000;
/// A shorter wait for a session is not made up for.
const USUAL_WAIT_MS: i64 = 1_000;
/// After this long, the buyer may have left the page.
const LONG_WAIT_MS: i64 = 5_000;
const EXTRA_TIME_MS: (i64, i64) = (10_000, 300_000);
/// Whoever has asked for a session is opening it meanwhile.
const FIRST_LOOK_AFTER_MS: i64 = 5_000;
/// A call that has ended in an error may still take effect, and must get the time to show.
const RETRY_PAUSE_STEP_MS: i64 = 15_000;
const LONGEST_RETRY_PAUSE_MS: i64 = 300_000;

fn keeps_hold(session: &PaymentSession) -> bool {
    matches!(session.state, Opening | Open | Processing)
}

/// Whether the session is no longer the way to pay for the order.
pub fn must_close(order: &Order, number: usize) -> bool {
    let bill = order.bill();
    order.status != OrderStatus::Unpaid || bill.is_lapsing || number + 1 != bill.sessions.len()
}

/// For an unpaid order whose deadline has come.
pub fn at_deadline(order: &Order, now_ms: i64) -> Change {
    let overdue_ms = now_ms - order.bill().overdue_since_ms.unwrap_or(now_ms);
    let waits = order.bill().sessions.iter().any(keeps_hold) && overdue_ms < LONGEST_OVERDUE_MS;
    if waits { Change::AwaitProvider } else { Change::Expire }
}

pub(crate) fn begin(
    order: &mut Order,
    new: Option<&NewSession>,
    now_ms: i64,
) -> Result<(), Refusal> {
    require_details(order)?;
    let bill = order.bill();
    if bill.sessions.iter().any(|session| session.state == Processing) {
        return Err(Refusal::conflict("payment_pending", "a payment for the order is on its way"));
    }
    if bill.is_lapsing {
        return Err(Refusal::wrong_status("cannot pay: the time is up"));
    }
    // Only the address can change an amount.
    if new.is_some() || order.details.is_some() {
        order.bill_mut().is_fixed = true;
    }
    let Some(NewSession { provider, origin, is_mobile }) = new.cloned() else { return Ok(()) };
    let hold_left_ms = (order.pay_by_ms.unwrap_or(0) - now_ms).max(0);
    let sessions = &mut order.bill_mut().sessions;
    if sessions.last().is_some_and(|last| {
        last.provider == provider
            && keeps_hold(last)
            && last.expires_at_ms.is_none_or(|at_ms| now_ms < at_ms)
    }) {
        return Ok(());
    }
    if sessions.len() >= MAX_SESSIONS {
        let detail = format!("a payment has been begun {MAX_SESSIONS} times for this order");
        return Err(Refusal::conflict("too_many_sessions", detail));
    }
    sessions.push(PaymentSession {
        provider,
        origin,
        is_mobile,
        started_at_ms: now_ms,
        hold_left_ms,
        ..PaymentSession::default()
    });
    Ok(())
}

/// Each extension is as long as all before it, so a long outage makes few.
pub(crate) fn await_provider(order: &mut Order, now_ms: i64) {
    let bill = order.bill_mut();
    let since_ms = *bill.overdue_since_ms.get_or_insert(now_ms);
    bill.is_lapsing = bill.sessions.last().is_none_or(|last| last.state != Opening);
    let until_ms = now_ms + (now_ms - since_ms).max(LEAST_EXTENSION_MS);
    order.pay_by_ms = Some(until_ms.min(since_ms + LONGEST_OVERDUE_MS));
}

/// As long as the hold was, within limits.
fn extra_time_ms(order: &Order) -> i64 {
    let deadline_ms = order.bill().overdue_since_ms.or(order.pay_by_ms).unwrap_or(0);
    (deadline_ms - order.created_at_ms).clamp(EXTRA_TIME_MS.0, EXTRA_TIME_MS.1)
}

/// A provider that we cannot reach may not have taken the buyer's payment either.
pub(crate) fn note_outage(order: &mut Order, now_ms: i64) {
    if order.status == OrderStatus::Unpaid && order.bill().is_lapsing {
        order.bill_mut().is_lapsing = false;
        order.pay_by_ms = Some(now_ms + extra_time_ms(order));
    }
}

fn may_follow(session: &PaymentSession, update: &SessionUpdate) -> bool {
    match (session.state, update.state) {
        (Opening, Open | Closed) => true,
        // It was given up while the provider was making it, so it has to be closed there too.
        (Closed, Open) => session.id.is_none() && session.error.is_none(),
        _ if session.id != update.id => false,
        (Open, Unvisited | Processing | Closed)
        | (Unvisited, Open | Closed)
        | (Processing, Closed) => true,
        _ => false,
    }
}

/// Updates may repeat, and come in any order.
pub(crate) fn update(order: &mut Order, update: &SessionUpdate, now_ms: i64) -> Effect {
    let extra_ms = extra_time_ms(order);
    let Some(session) = numbered(order, update.number).filter(|it| may_follow(it, update)) else {
        return Effect::default();
    };
    let waited_ms = if session.state == Opening { now_ms - session.started_at_ms } else { 0 };
    let time_left_ms =
        session.hold_left_ms.max(if waited_ms > LONG_WAIT_MS { extra_ms } else { 0 });
    if session.id.is_none() {
        let SessionUpdate { id, url, expires_at_ms, error, .. } = update.clone();
        *session = PaymentSession { id, url, expires_at_ms, error, ..session.clone() };
    }
    end_or_go_on(session, update.state);
    if order.status != OrderStatus::Unpaid {
        return Effect::default();
    }
    if update.state == Open && waited_ms > USUAL_WAIT_MS {
        order.pay_by_ms = order.pay_by_ms.max(Some(now_ms + time_left_ms));
    }
    if order.bill().is_lapsing && !order.bill().sessions.iter().any(keeps_hold) {
        order.status = OrderStatus::Expired;
        return Event::Expired.into();
    }
    Effect::default()
}

pub(crate) fn note_paid(order: &mut Order, number: i64) {
    if let Some(session) = numbered(order, number) {
        end_or_go_on(session, Paid);
    }
}

fn numbered(order: &mut Order, number: i64) -> Option<&mut PaymentSession> {
    order.bill.as_mut()?.sessions.get_mut(usize::try_from(number).ok()?)
}

fn end_or_go_on(session: &mut PaymentSession, state: SessionState) {
    session.state = state;
    session.url.take_if(|_| state != Open);
}

named_enum!(
    /// What an order needs of its providers, the most pressing first.
    TaskKind {
        /// Close a session, or send a refund.
        Act => "act",
        /// Open a session. In a rush, these wait in a long line.
        Open => "open",
        /// Ask for news, in case no notification comes.
        Watch => "watch",
        /// Nothing, until an operator deals with a failed refund.
        Failed => "failed",
    }
);

/// With how long it can wait.
pub fn task(order: &Order) -> Option<(TaskKind, i64)> {
    let watch = Some((TaskKind::Watch, FIRST_LOOK_AFTER_MS));
    let sessions = order.bill().sessions.iter().enumerate().map(|(number, it)| match it.state {
        Opening | Open if must_close(order, number) => Some((TaskKind::Act, 0)),
        Opening => Some((TaskKind::Open, FIRST_LOOK_AFTER_MS)),
        Open | Unvisited | Processing => watch,
        Paid | Closed => None,
    });
    let transfers = order.bill().transfers.iter().map(|transfer| match transfer.state {
        TransferState::Due => Some((
            TaskKind::Act,
            (transfer.attempt * RETRY_PAUSE_STEP_MS).min(LONGEST_RETRY_PAUSE_MS),
        )),
        TransferState::Pending => watch,
        TransferState::Failed => Some((TaskKind::Failed, 0)),
        TransferState::Succeeded | TransferState::Dropped => None,
    });
    let dispute = watch.filter(|_| order.bill().has_open_dispute());
    sessions.chain(transfers).chain([dispute]).flatten().min()
}
