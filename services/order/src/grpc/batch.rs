//! Calls that carry many callers' changes. One that is malformed is refused alone, so that it does
//! not cost the others theirs.

use seckill_domain::Refusal;
use seckill_proto::Malformed;

use crate::error::Error;

/// For each change of a call, in order, whether it was malformed.
pub struct Batch(Vec<Option<Malformed>>);

impl Batch {
    /// Also gives the changes that are sound.
    pub fn read<M: TryInto<C, Error = Malformed>, C>(messages: Vec<M>) -> (Self, Vec<C>) {
        let mut sound = Vec::with_capacity(messages.len());
        let read = |message: M| message.try_into().map(|change| sound.push(change)).err();
        (Self(messages.into_iter().map(read).collect()), sound)
    }

    /// Takes the outcomes of the sound changes, and gives one for each change of the call.
    pub fn answer<T>(
        self,
        outcomes: Vec<Result<T, Refusal>>,
    ) -> impl Iterator<Item = Result<T, Error>> {
        let mut outcomes = outcomes.into_iter();
        self.0.into_iter().filter_map(move |malformed| match malformed {
            Some(malformed) => Some(Err(malformed.into())),
            None => outcomes.next().map(|outcome| outcome.map_err(Error::from)),
        })
    }
}

#[cfg(test)]
mod tests {
    use seckill_domain::EntryChange;

    use super::*;

    #[test]
    fn a_malformed_change_is_refused_in_its_place() {
        let withdraw = |key| seckill_proto::EntryChange::from(EntryChange::Withdraw([key; 16]));
        let (batch, sound): (_, Vec<EntryChange>) =
            Batch::read(vec![withdraw(1), seckill_proto::EntryChange { kind: None }, withdraw(2)]);
        assert_eq!(sound, [EntryChange::Withdraw([1; 16]), EntryChange::Withdraw([2; 16])]);

        let answers = batch.answer(vec![Err(Refusal::not_found("entry")), Ok("done".to_owned())]);
        let answers: Vec<_> =
            answers.map(|each| each.unwrap_or_else(|error| error.to_string())).collect();
        assert_eq!(
            answers,
            ["there is no such entry", "kind: the message has no valid one", "done"]
        );
    }
}
