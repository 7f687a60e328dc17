//! An order keeps the names that it was bought under. They are not copied into every order: an item
//! or a variant that is renamed remembers what it was called, and until when.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FormerName {
    pub until_ms: i64,
    pub name: String,
    pub sku: Option<String>,
}

/// The name and the SKU at that time. `former` is oldest first. A SKU that was only added later counts.
pub fn as_of(
    at_ms: i64,
    former: Vec<FormerName>,
    name: String,
    sku: Option<String>,
) -> (String, Option<String>) {
    let mut since = former.into_iter().filter(|each| at_ms < each.until_ms);
    let Some(then) = since.next() else { return (name, sku) };
    let is_same = then.name == name;
    (then.name, then.sku.or(sku.filter(|_| is_same)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_order_has_the_name_of_its_time_and_a_sku_that_was_only_missing() {
        let former = |until_ms, name: &str, sku: Option<&str>| FormerName {
            until_ms,
            name: name.into(),
            sku: sku.map(Into::into),
        };
        let past =
            vec![former(10, "42", None), former(20, "43", Some("S-43")), former(30, "47", None)];
        let found = [9, 10, 25, 30]
            .map(|at_ms| as_of(at_ms, past.clone(), "47".into(), Some("S-47".into())));
        let found = found.each_ref().map(|(name, sku)| (name.as_str(), sku.as_deref()));
        assert_eq!(
            found,
            [("42", None), ("43", Some("S-43")), ("47", Some("S-47")), ("47", Some("S-47"))]
        );
    }
}
