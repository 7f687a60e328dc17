use crate::sheet::mistakes::Mistakes;

use super::{super::refusals, *};

/// `@` stands for the usual start and end.
fn file(rows: &[&str]) -> String {
    format!(
        "reference,name,variant,price,stock,starts,ends\n{}",
        rows.join("\n").replace('@', TIMES)
    )
}

#[track_caller]
fn groups(rows: &[&str]) -> Vec<Vec<usize>> {
    parse(file(rows), USUAL).unwrap().1.into_iter().map(|sale| sale.rows).collect()
}

#[test]
fn rows_with_one_reference_or_one_item_and_start_are_one_sale() {
    let expected = [vec![2, 4], vec![3]];
    assert_eq!(groups(&["a,Tee,S,1,1,@", "b,Tee,S,1,1,@", "a,,M,1,1,,"]), expected);
    let respelled = ",Tee,M,1,1,2030/11/11 8:00 PM,";
    assert_eq!(groups(&[",Tee,S,1,1,@", ",Mug,,1,1,@", respelled]), expected);
    let earlier = ",Tee,S,1,1,2030-11-10 20:00,2030-11-10 21:00";
    assert_eq!(groups(&[",Tee,S,1,1,@", earlier]), [[2], [3]]);
}

#[test]
fn merged_cells_continue_the_sale_above() {
    let rows = ["a,Tee,S,1,1,@", ",,M,2,3,,", ",Tee,L,1,1,,", ",Cap,S,1,1,@"];
    assert_eq!(groups(&rows), [vec![2, 3, 4], vec![5]]);
    let medium = serde_json::json!({ "name": "M", "price": 200, "stock": 3 });
    assert_eq!(requests(file(&rows), USUAL)[0]["variants"][1], medium);
}

#[test]
fn rows_that_contradict_their_sale_are_refused() {
    for (second, expected) in [
        ("a,Cap,M,1,1,@", "row 3, column B (name), \"Cap\": row 2 starts this sale and differs"),
        ("a,Tee,S,1,1,@", "row 3, column C (variant), \"S\": row 2 has this variant too"),
        ("a,Tee,,1,1,@", "row 3: it is the same sale as row 2"),
        ("Prices include tax", "row 3: it has no price or stock"),
        (",,M,,1,,", "row 3, column D (price): it is empty"),
    ] {
        assert_refused(file(&["a,Tee,S,1,1,@", second]), USUAL, expected);
    }
}

#[test]
fn a_file_holds_up_to_a_thousand_sales() {
    let rows: Vec<String> = (0..=1000).map(|number| format!("{number},Mug,,1,1,@")).collect();
    let rows: Vec<&str> = rows.iter().map(String::as_str).collect();
    assert_eq!(groups(&rows[1..]).len(), 1000);
    assert_refused(file(&rows), USUAL, "it has 1001 sales");
}

#[test]
fn a_refusal_is_traced_to_its_cell() {
    let (table, sales) = parse(EXAMPLE, "").unwrap();
    let sales: Vec<&Sale> = sales.iter().collect();
    for (refusal, expected) in [
        ("sales[1].variants[1].stock: no", "row 4, column H (stock), \"1500\": no"),
        ("sales[1].variants[0].name: no", "row 3, column C (variant), \"41\": no"),
        ("sales[2].item.name: no", "row 5, column B (name), \"Teapot\": no"),
        ("sales[0].pay_within_secs: no", "row 2, column M (pay within), \"10m\": no"),
        ("sales[1].variants: too many", "row 3: variants: too many"),
    ] {
        let mut mistakes = Mistakes::default();
        assert!(refusals::locate(refusal, &table, &sales, &mut mistakes).is_some());
        assert_eq!(mistakes.to_string(), format!("1 mistake\n  {expected}"));
    }
    for other in ["sales[9].stock: no", "the token is wrong"] {
        assert_eq!(refusals::locate(other, &table, &sales, &mut Mistakes::default()), None);
    }
}

#[test]
fn a_total_is_no_variant_but_a_product_may_be_called_so() {
    let rows =
        ["a,Tee,S,1,1,@", ",,Grand Total,1,1,,", "Summe:,,,1,1,,", ",Total,,1,1,@", ",,,2,2,小計,"];
    assert_eq!(groups(&rows), [[2], [5]]);
}
